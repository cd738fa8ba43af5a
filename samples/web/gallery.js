// The presets, each with a picture that is drawn here.
import { find, make, paint } from "./dom.js";
import { Engine } from "./engine.js";

const THUMBNAIL = { width: 240, height: 135 };

/** Those that move come first. @param {Module} module @param {Builtin[]} presets
 * @param {(name: string) => void} pick */
export async function showGallery(module, presets, pick) {
  const loops = (/** @type {Builtin} */ { text }) => Number(/^loop = /m.test(text));
  const tiles = [...presets]
    .sort((a, b) => loops(b) - loops(a))
    .map(({ name, text }) => {
      const canvas = make("canvas", THUMBNAIL);
      const title = text.slice(0, text.indexOf("\n")).replace(/^# */, "");
      const button = make(
        "button",
        { id: `preset-${name}`, title, onclick: () => pick(name) },
        canvas,
        name,
      );
      return { name, canvas, button };
    });
  find("gallery", HTMLElement).append(...tiles.map(({ button }) => button));
  const engine = new Engine(module);
  for (const { name, canvas } of tiles)
    paint(canvas, await engine.run("thumbnail", name, THUMBNAIL));
  engine.stop();
}
