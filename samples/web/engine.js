// A worker with the library in it. All work is done in these, so none can freeze the page.
/** @import { Tasks } from "./tasks.js" */
import { files } from "./files.js";

/** @typedef {{ module: Module, files: File[], task: keyof Tasks, values: unknown[] }} Request */
/** After a failure the worker is not to be trusted.
 * @typedef {{ kind: "result" | "error" | "failure" | "progress", value: unknown }} Reply */

/** What a task that was stopped rejects with. */
export class Stopped extends Error {}

export class Engine {
  #module;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {WeakSet<File>} */
  #sent = new WeakSet();
  /** @type {((error: Error) => void) | undefined} */
  #reject;
  /** @type {(progress: Progress) => void} */
  onProgress = () => {};

  /** @param {Module} module */
  constructor(module) {
    this.#module = module;
  }

  get busy() {
    return this.#reject !== undefined;
  }

  /** Ends the task in hand, and frees the worker's memory. The next task starts another. */
  stop() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#sent = new WeakSet();
    this.#reject?.(new Stopped());
    this.#reject = undefined;
  }

  /**
   * It takes the place of any task in hand.
   * @template {keyof Tasks} T
   * @param {T} task @param {Parameters<Tasks[T]>} values
   * @returns {Promise<ReturnType<Tasks[T]>>}
   */
  run(task, ...values) {
    if (this.busy) this.stop();
    this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    const worker = this.#worker;
    const fresh = [...files.values()].filter((file) => !this.#sent.has(file));
    for (const file of fresh) this.#sent.add(file);
    worker.postMessage({ module: this.#module, files: fresh, task, values });
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      const receive = (/** @type {Reply} */ { kind, value }) => {
        if (worker !== this.#worker) return;
        if (kind === "progress") return this.onProgress(/** @type {Progress} */ (value));
        this.#reject = undefined;
        if (kind === "failure") this.stop();
        if (kind === "result") resolve(/** @type {ReturnType<Tasks[T]>} */ (value));
        else reject(new Error(String(value)));
      };
      worker.onmessage = ({ data }) => receive(data);
      worker.onerror = () => receive({ kind: "failure", value: "a worker could not start" });
    });
  }
}
