// The control of one option, made from its row in the library's table.
import { make, messageOf } from "./dom.js";
import { addFile, chooseFiles, files } from "./files.js";
import { slidersFor } from "./sliders.js";

const COLOR = /#[0-9a-f]{6}\b/g;

/** Values worth trying, besides those in the presets. @type {Record<string, string[]>} */
const SUGGESTIONS = {
  size: ["1920x1080", "3840x2160", "1080x1080", "1080x1920", "1200x630", "2480x3508"],
  shape: ["square", "box", "disc", "polygon:6", "star:5,0.5", "triangle+square+disc"],
  emit: ["disc:50%,50%,40%", "line:10%,50%,90%,50%"],
  outline: ["#ffffff", "#000000"],
};
/** What may come before a picture's name. @type {Record<string, string[]>} */
const PICTURE_USES = {
  background: [""],
  color: ["image:"],
  emit: ["image:", "alpha:", "dark:"],
  fill: ["image:"],
};

/** @param {Option} option @param {Builtin[]} presets */
function examplesOf({ name, initial }, presets) {
  const lines = presets.flatMap(({ text }) => text.split("\n"));
  const values = lines.filter((line) => line.startsWith(`${name} = `));
  return [initial, ...values.map((line) => line.slice(name.length + 3))];
}

/** @param {string} value @param {(value: string) => void} change */
function swatchesFor(value, change) {
  const colors = [...(value.match(COLOR) ?? [])];
  const swatches = colors.map((color, index) => {
    const swatch = make("input", { type: "color", value: color, ariaLabel: `colour ${index + 1}` });
    swatch.oninput = () => {
      colors[index] = swatch.value;
      let next = 0;
      change(value.replace(COLOR, () => colors[next++]));
    };
    return swatch;
  });
  return swatches.length > 0 ? [make("div", { className: "swatches" }, ...swatches)] : [];
}

export class Field {
  #examples;
  #words;
  #extras = make("div", { className: "extras" });
  #menu = make("select", { className: "menu" });
  #error = make("p", { className: "error", role: "alert" });
  /** @type {HTMLInputElement | HTMLSelectElement} */
  #input;
  #value = "";
  /** Its own sliders and swatches are not made again while they are in use. */
  #adjusting = false;

  /** @param {Option} option @param {Tables} tables @param {(value: string) => void} change */
  constructor(option, tables, change) {
    const { name, syntax, help } = option;
    this.option = option;
    this.change = change;
    this.#examples = examplesOf(option, tables.presets);
    this.#words = syntax.split("|").filter((word) => /^[a-z][a-z0-9.-]*$/.test(word));
    const isChoice = this.#words.join("|") === syntax;
    this.#input = isChoice
      ? make("select", {}, ...this.#words.map((word) => make("option", {}, word)))
      : make("input", { spellcheck: false, autocapitalize: "off", placeholder: syntax });
    this.#input.id = `option-${name}`;
    this.#error.id = `error-${name}`;
    this.#input.setAttribute("aria-describedby", this.#error.id);
    this.#input.onchange = () => this.#enter(this.#input.value.trim() || option.initial);
    this.#menu.ariaLabel = `Suggestions for ${name}`;
    this.#menu.onchange = () => {
      const { value } = this.#menu;
      this.#menu.selectedIndex = -1;
      if (value) this.#enter(value);
      else this.#choosePicture().catch((error) => this.complain(messageOf(error)));
    };

    const label = make("label", { htmlFor: this.#input.id }, name.replaceAll("-", " "));
    const beside = name === "seed" ? [this.#shuffler()] : isChoice ? [] : [this.#menu];
    this.element = make(
      "div",
      { className: "field", title: `--${name} ${syntax}\n${help}` },
      label,
      make("div", { className: "entry" }, this.#input, ...beside),
      this.#extras,
      ...(syntax === "COLORING" ? [this.#palettes(tables.palettes)] : []),
      make("p", { className: "help" }, help),
      this.#error,
    );
  }

  /** @param {string} value */
  #enter(value) {
    this.#adjusting = false;
    this.#value = "";
    this.#input.value = value;
    this.change(value);
  }

  async #choosePicture() {
    const [file] = await chooseFiles("image/*");
    if (!file) return;
    await addFile(file);
    this.#enter(PICTURE_USES[this.option.name][0] + file.name);
  }

  #shuffler() {
    const onclick = () => this.#enter(String(Math.floor(Math.random() * 1e6)));
    return make("button", { id: "shuffle", onclick }, "Shuffle");
  }

  /** Each keeps the way in which the colours are used. @param {Builtin[]} palettes */
  #palettes(palettes) {
    const buttons = palettes.map(({ name, text }) => {
      const button = make("button", { title: name, ariaLabel: `palette ${name}` });
      button.style.background = `linear-gradient(90deg, ${text})`;
      button.onclick = () => {
        const { value } = this.#input;
        const along = /@[a-z]+$/.exec(value)?.[0] ?? "";
        this.#enter(`${value.startsWith("ramp:") ? "ramp" : "palette"}:${name}${along}`);
      };
      return button;
    });
    return make("div", { className: "palettes" }, ...buttons);
  }

  #suggest() {
    const { name } = this.option;
    const pictures = [...files.values()].filter(({ type }) => type.startsWith("image/"));
    const uses = pictures.flatMap(
      (file) => PICTURE_USES[name]?.map((use) => use + file.name) ?? [],
    );
    const brief = this.#examples.filter((one) => one.length < 32);
    const all = [
      this.option.initial,
      ...this.#words,
      ...uses,
      ...(SUGGESTIONS[name] ?? []),
      ...brief,
    ];
    const values = [...new Set(all)].slice(0, 12 + uses.length);
    this.#menu.replaceChildren(...values.map((value) => make("option", { value }, value)));
    if (name in PICTURE_USES) this.#menu.prepend(make("option", { value: "" }, "A picture…"));
    this.#menu.selectedIndex = -1;
  }

  /** @param {string} value @param {boolean} caused by this field */
  show(value, caused) {
    this.#suggest();
    this.element.classList.toggle("set", value !== this.option.initial);
    const typing = document.activeElement === this.#input && !caused && value === this.#value;
    if (!typing) this.#input.value = value;
    const stays = value === this.#value || (caused && this.#adjusting);
    this.#value = value;
    if (stays) return;
    const adjust = (/** @type {string} */ next) => {
      this.#adjusting = true;
      this.#input.value = next;
      this.change(next);
    };
    this.#extras.replaceChildren(
      ...swatchesFor(value, adjust),
      ...slidersFor(this.option, value, this.#examples, adjust),
    );
  }

  /** @param {string} message */
  complain(message) {
    this.#error.textContent = message;
    this.#input.ariaInvalid = String(message !== "");
  }
}
