// The recipe in hand, and its history. Every change goes through the library, in order.
/** @import { Player } from "./player.js" */
import { Engine } from "./engine.js";

const MAX_UNDO = 100;

/** What made a change: an option's name, or one of these. */
export const EDITOR = "(editor)";
export const PLAYHEAD = "time";
export const NEW = "";

export class Studio {
  #engine;
  #player;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {string[]} */
  #history = [];
  /** @type {Scene | undefined} */
  scene;
  cause = NEW;
  /** @type {(scene: Scene, cause: string) => void} */
  onChange = () => {};

  /** @param {Module} module @param {Player} player */
  constructor(module, player) {
    this.#engine = new Engine(module);
    this.#player = player;
  }

  /** What shows now. @returns {Moment} */
  get moment() {
    const { playing, time } = this.#player;
    return { text: this.scene?.text ?? "", time: playing ? Math.floor(time) : time };
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /** Runs a quick task after those before it. @template T @param {(engine: Engine) => Promise<T>} task */
  ask(task) {
    const result = this.#queue.then(() => task(this.#engine));
    this.#queue = result.catch(() => {});
    return result;
  }

  /** If the task fails, the recipe stays as it was.
   * @param {string} cause @param {(engine: Engine) => Promise<Scene>} task */
  apply(cause, task, remember = true) {
    return this.ask(async (engine) => {
      const scene = await task(engine);
      const before = this.scene;
      const isStep = cause === NEW || (cause !== this.cause && cause !== PLAYHEAD);
      if (before && remember && isStep && before.text !== scene.text)
        this.#history = [...this.#history, before.text].slice(-MAX_UNDO);
      if (cause === NEW || (cause === EDITOR && scene.time !== before?.time))
        this.#player.time = scene.time;
      this.scene = scene;
      this.cause = cause;
      this.onChange(scene, cause);
      return scene;
    });
  }

  /** @param {string} cause @param {string} text */
  read(cause, text) {
    return this.apply(cause, (engine) => engine.run("read", text));
  }

  /** @param {string} layer @param {string} name @param {string} value */
  set(layer, name, value) {
    return this.apply(name, (engine) => {
      const { text = "", time = 0 } = this.scene ?? {};
      return engine.run("change", { text, time }, [
        ["layer", layer || "all"],
        [name, value],
      ]);
    });
  }

  /** As one step, with the playhead at the start. @param {Record<string, string>} settings */
  setAll(settings) {
    const { time = "0", ...others } = settings;
    return this.apply(NEW, (engine) =>
      engine.run("change", this.moment, [...Object.entries(others), ["time", time]]),
    );
  }

  /** Writes the playhead's time in the recipe. */
  settle() {
    return this.apply(PLAYHEAD, (engine) => engine.run("change", this.moment, []));
  }

  async undo() {
    const text = this.#history.pop();
    if (text) await this.apply(NEW, (engine) => engine.run("read", text), false);
  }
}
