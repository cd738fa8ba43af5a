// The ways out of the page: files, the command line and links.
/** @import { Studio } from "./studio.js" */
import { find, make, messageOf, toast } from "./dom.js";
import { Engine, Stopped } from "./engine.js";
import { fragmentOf } from "./link.js";

const FORMATS = /** @type {const} */ (["png", "svg", "ini"]);

/** @param {Blob} blob @param {string} name */
function download(blob, name) {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Safari allows it only during the click, so the text may be a promise.
 * @param {string | Promise<string>} text @param {string} what */
async function copy(text, what) {
  const blob = Promise.resolve(text).then((own) => new Blob([own], { type: "text/plain" }));
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    toast(`Copied ${what}`);
  } catch {
    const own = await text;
    prompt(`This browser does not let the page copy ${what}. Copy it from here:`, own);
  }
}

/** Lines break between its parts. @param {string} id @param {string[]} parts */
export function showCommand(id, parts) {
  find(id, HTMLElement).replaceChildren(
    ...parts.flatMap((part) => [" ", make("span", {}, part)]).slice(1),
  );
}

export class Sharing {
  #studio;
  #saver;
  #timer = 0;
  #changed = false;

  /** @param {Module} module @param {Studio} studio */
  constructor(module, studio) {
    this.#studio = studio;
    this.#saver = new Engine(module);
    for (const format of FORMATS)
      find(`save-${format}`, HTMLButtonElement).onclick = () => this.#save(format);
    find("share", HTMLButtonElement).onclick = () =>
      copy(this.#link(), "the link").catch((error) => toast(messageOf(error), true));
    for (const id of ["render", "animate", "fit-command"])
      find(`copy-${id}`, HTMLButtonElement).onclick = () =>
        copy(find(id, HTMLElement).textContent, "the command");
  }

  /** A second click gives up. @param {(typeof FORMATS)[number]} format */
  async #save(format) {
    const button = find(`save-${format}`, HTMLButtonElement);
    if (button.ariaBusy === "true") return this.#saver.stop();
    button.ariaBusy = "true";
    try {
      const moment = await this.#studio.ask(async () => this.#studio.moment);
      download(await this.#saver.run("save", moment, format), `trispawn.${format}`);
      this.#saver.stop();
    } catch (error) {
      toast(error instanceof Stopped ? "Not saved" : messageOf(error), !(error instanceof Stopped));
    }
    button.ariaBusy = "false";
  }

  async #link() {
    const studio = this.#studio;
    const recipe = await studio.ask((engine) => engine.run("save", studio.moment, "ini"));
    return new URL(await fragmentOf(await recipe.text()), location.href).href;
  }

  /** Keeps the commands up to date, and the address, so that reloading loses nothing.
   * @param {Scene} scene */
  show(scene) {
    this.#changed ||= this.#studio.canUndo;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const fragment = await fragmentOf(scene.text).catch(() => "#");
      if (this.#changed) history.replaceState(null, "", fragment);
    }, 400);
    if (!find("command-panel", HTMLElement).hidden) this.showCommands();
  }

  async showCommands() {
    const studio = this.#studio;
    const { text = "", time = 0 } = studio.scene ?? {};
    const flags = studio.scene?.fitted
      ? undefined
      : await studio.ask((engine) => engine.run("flags", { text, time }));
    const words = flags ?? ["--recipe trispawn.ini"];
    find("needs-file", HTMLElement).hidden = flags !== undefined;
    showCommand("render", ["trispawn render", ...words, "-o picture.png"]);
    const frames = studio.scene?.duration ? [] : ["--frames 150"];
    find("animate-section", HTMLElement).hidden = studio.scene?.layers[0].values.time === "none";
    showCommand("animate", ["trispawn animate", ...words, ...frames, "-o animation.mp4"]);
  }
}
