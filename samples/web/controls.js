// The panel of controls: the layers, and a field for each option, under its topic.
import { find, make } from "./dom.js";
import { Field } from "./field.js";

/** The page has other ways to set these, or no use for them. */
const LEFT_OUT = ["csv", "layer", "spin", "time"];
const FIRST_TOPICS = ["Particles", "Paint", "Shapes"];
/** These always show. Others show if the recipe sets them, or on request. */
const FOREMOST = [
  "size",
  "seed",
  "background",
  "count",
  "radius",
  "color",
  "opacity",
  "shape",
  "speed",
];

/** Fitted shapes have their own places, forms and colours. Motion and these still apply. */
const FOR_FITTED = [
  "seed",
  "background",
  "scale",
  "rule",
  "loop",
  "shutter",
  "outline",
  "outline-width",
  "blend",
  "fill",
];

export class Controls {
  #layers = find("layers", HTMLElement);
  /** @type {Field[]} */
  #fields = [];
  /** @type {Scene | undefined} */
  #scene;
  #layer = "";

  /**
   * @param {Tables} tables
   * @param {(layer: string, name: string, value: string) => void} change
   */
  constructor(tables, change) {
    const options = tables.options.filter(({ name }) => !LEFT_OUT.includes(name));
    for (const topic of new Set([...FIRST_TOPICS, ...options.map((option) => option.topic)])) {
      const fields = options
        .filter((option) => option.topic === topic)
        .map(
          (option) => new Field(option, tables, (value) => change(this.#layer, option.name, value)),
        );
      const more = make("button", { className: "more", ariaExpanded: "false" }, "All options");
      more.onclick = () => {
        more.ariaExpanded = String(section.classList.toggle("whole"));
      };
      const heading = make("header", {}, make("h2", {}, topic), more);
      const section = make("section", {}, heading, ...fields.map(({ element }) => element));
      find(topic === "Picture" ? "picture-options" : "layer-options", HTMLElement).append(section);
      this.#fields.push(...fields);
    }
  }

  /** @param {Scene} scene @param {string} cause the option that was changed, or "" */
  show(scene, cause) {
    this.#scene = scene;
    const count = (/** @type {Scene["layers"][0]} */ { values }) =>
      Number.parseInt(values.count, 10);
    const fullest = scene.layers.reduce((a, b) => (count(b) > count(a) ? b : a));
    const layer = scene.layers.find(({ name }) => name === this.#layer) ?? fullest;
    this.#layer = layer.name;
    const names = layer.name ? scene.layers.map(({ name }) => name) : [];
    if (!cause) this.#layers.replaceChildren(...names.map((name) => this.#layerButton(name)));
    for (const field of this.#fields) {
      const { name, initial, topic } = field.option;
      field.element.hidden = scene.fitted && topic !== "Motion" && !FOR_FITTED.includes(name);
      field.show(layer.values[name], name === cause);
      field.complain("");
      // A field that is in use does not vanish when it reaches its default.
      const foremost = scene.fitted ? ["background", "scale", "outline", "speed"] : FOREMOST;
      if (layer.values[name] !== initial || foremost.includes(name))
        field.element.classList.remove("spare");
      else if (!cause) field.element.classList.add("spare");
    }
  }

  /** @param {string} name */
  #layerButton(name) {
    const onclick = () => {
      this.#layer = name;
      if (this.#scene) this.show(this.#scene, "");
      this.#layers.querySelector("button[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
    };
    return make("button", { ariaPressed: String(name === this.#layer), onclick }, name);
  }

  /** @param {string} name @param {string} message */
  complain(name, message) {
    const field = this.#fields.find(({ option }) => option.name === name);
    field?.complain(message);
    field?.element.classList.remove("spare");
  }
}
