// Fits a photograph while the user watches, and offers ways to set the shapes moving.
/** @import { Player } from "./player.js" */
/** @import { Studio } from "./studio.js" */
import { quote } from "./command.js";
import { find, make, messageOf, toast } from "./dom.js";
import { Engine, Stopped } from "./engine.js";
import { showCommand } from "./sharing.js";
import { NEW } from "./studio.js";

const SCATTER = { loop: "120", birth: "0", life: "120", velocity: "-3..3" };
/** @type {Record<string, Record<string, string>>} */
const MOTIONS = {
  Still: { time: "none" },
  Assemble: { ...SCATTER, speed: "0.5%..1.4%", "path-over-life": "1,0.35,0.08,0,0,0,0.08,0.35,1" },
  Shatter: {
    ...SCATTER,
    speed: "0.1%..0.8%",
    direction: "outward:-40..40",
    gravity: "0,0.02%",
    "path-over-life": "0,0,0.15,0.5,1",
  },
  Swirl: { ...SCATTER, velocity: "0", orbit: "6,25%", "path-over-life": "0,0,0.3,0.5,0.3,0" },
};
/** The parts of the page that would act on the scene that a fit is replacing. */
const SUSPENDED = ["exports", "motions", "picture-options", "layer-options", "recipe-panel"];

export class Fitting {
  #studio;
  #player;
  #engine;
  #style = find("fit-style", HTMLSelectElement);
  #count = find("fit-count", HTMLSelectElement);
  #effort = find("fit-effort", HTMLSelectElement);
  /** The name of the file that was fitted last, or "". */
  photo = "";
  /** @type {(scene: Scene) => void} */
  onMove = () => {};

  /** @param {Module} module @param {Studio} studio @param {Player} player @param {Option[]} options */
  constructor(module, studio, player, options) {
    this.#studio = studio;
    this.#player = player;
    this.#engine = new Engine(module);
    const report = (/** @type {unknown} */ error) => toast(messageOf(error), true);
    for (const setting of [this.#style, this.#count, this.#effort])
      setting.onchange = () => this.fit(this.photo).catch(report);
    find("fit-stop", HTMLButtonElement).onclick = () => this.#engine.stop();

    const moving = options.filter(({ name, topic }) => topic === "Motion" && name !== "spin");
    const rest = Object.fromEntries(moving.map(({ name, initial }) => [name, initial]));
    for (const [name, motion] of Object.entries(MOTIONS)) {
      const settings = { ...rest, velocity: "0", loop: "none", time: "0", ...motion };
      const onclick = () => studio.setAll(settings).then(this.onMove, report);
      find("motions", HTMLElement).append(make("button", { id: `motion-${name}`, onclick }, name));
    }
  }

  /** Another scene has come, which ends any fit. @param {Scene} scene */
  show(scene) {
    if (this.#engine.busy) this.#engine.stop();
    this.#showPanel(scene.fitted);
  }

  /** @param {boolean} fitted */
  #showPanel(fitted) {
    const { busy } = this.#engine;
    find("fit", HTMLElement).hidden = !fitted && !busy;
    find("fit-settings", HTMLElement).hidden = !this.photo;
    find("fit-section", HTMLElement).hidden = !this.photo || !fitted;
    find("fit-name", HTMLElement).textContent = this.photo || "Fitted shapes";
    find("fit-running", HTMLElement).hidden = !busy;
    find("playback", HTMLElement).hidden = busy;
    for (const id of SUSPENDED) find(id, HTMLElement).inert = busy;
  }

  /** Fitting the same photograph again keeps the motion. @param {string} name of a file */
  async fit(name) {
    const studio = this.#studio;
    const [style, count, effort] = [this.#style.value, this.#count.value, this.#effort.value];
    const base = name === this.photo && studio.scene?.fitted ? studio.scene.text : "";
    const progress = find("fit-progress", HTMLProgressElement);
    progress.value = 0;
    this.#engine.onProgress = ({ done, picture }) => {
      progress.value = done;
      if (picture) this.#player.display(picture, picture);
    };
    const settings = { style, count: Number(count), effort: Number(effort) };
    const fitting = this.#engine.run("fit", name, settings, base, this.#player.room);
    const before = this.photo;
    this.photo = name;
    this.#player.show();
    this.#showPanel(true);
    try {
      const scene = await fitting;
      const kind = style === "low-poly" ? "--low-poly" : `--shape ${style}`;
      const flags = [kind, `--count ${count}`, `--effort ${effort}`, "-o fitted.png"];
      showCommand("fit-command", ["trispawn fit", quote(name.replace(/^-/, "./-")), ...flags]);
      this.onMove(await studio.apply(NEW, async () => scene));
    } catch (error) {
      if (this.#engine.busy) return; // A later fit has taken over.
      if (this.photo === name) this.photo = before;
      this.#player.show(studio.scene);
      this.#showPanel(studio.scene?.fitted ?? false);
      if (!(error instanceof Stopped)) throw error;
    }
  }
}
