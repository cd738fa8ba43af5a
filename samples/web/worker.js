// Runs the tasks that an Engine sends, one at a time.
/** @import { Request, Reply } from "./engine.js" */
import { decodePicture } from "./decode.js";
import { Library } from "./library.js";
import { Tasks } from "./tasks.js";

/** @type {Library} */
let library;
/** @type {Tasks} */
let tasks;
/** @type {Map<string, { file: File, pixels?: ImageData }>} */
const files = new Map();
/** The files whose pixels the library asked for in vain. @type {Set<{ file: File, pixels?: ImageData }>} */
const wanted = new Set();

/** @param {Reply} reply */
function send(reply) {
  const { value } = reply;
  self.postMessage(reply, { transfer: value instanceof ImageData ? [value.data.buffer] : [] });
}

/** @param {Module} module */
async function start(module) {
  library = await Library.start(module);
  library.decode = (name) => {
    const held = files.get(name);
    if (held && !held.pixels) wanted.add(held);
    return held?.pixels;
  };
  tasks = new Tasks(library, (value) => send({ kind: "progress", value }));
}

/** @param {Request} request @returns {Reply} */
function attempt({ task, values }) {
  try {
    return { kind: "result", value: Reflect.apply(tasks[task], tasks, values) };
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) throw error;
    return { kind: "error", value: /** @type {Error} */ (error).message };
  }
}

/** Decoding cannot be waited for inside the library, so a task that lacked a picture runs again.
 * @param {Request} request */
async function answer(request) {
  if (!library) await start(request.module);
  for (const file of request.files) {
    library.addFile(file.name, new Uint8Array(await file.arrayBuffer()));
    files.set(file.name, { file });
    tasks.forget();
  }
  for (;;) {
    wanted.clear();
    const reply = attempt(request);
    if (wanted.size === 0) return reply;
    tasks.forget();
    for (const held of wanted) held.pixels = await decodePicture(held.file);
  }
}

self.onmessage = ({ data }) =>
  answer(data).then(send, (error) => send({ kind: "failure", value: error.message }));
