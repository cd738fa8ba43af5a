// What a worker can do for the page. Recipes come and go as text.
/** @import { Library, Recipe } from "./library.js" */
import { flagsFor } from "./command.js";

/** A table that stands still has the time "none". @param {Recipe} recipe */
const timeOf = (recipe) => Number(recipe.get("time")) || 0;

/** @param {Recipe} recipe @param {Size} room */
function drawWithin(recipe, room) {
  const { width, height, scale } = recipe.measure();
  const fits = Math.min(room.width / width, room.height / height);
  if (fits < 1) recipe.set("scale", String(scale * Math.max(fits, 1 / Math.min(width, height))));
  return recipe.draw();
}

export class Tasks {
  #library;
  #options;
  /** The recipe that was read last, which keeps its pictures for the next. */
  #recent;
  #recentText = "";

  #report;

  /** @param {Library} library @param {(progress: Progress) => void} report */
  constructor(library, report) {
    this.#report = report;
    this.#library = library;
    this.#options = library.tables().options;
    this.#recent = library.createRecipe();
  }

  /** For when a file has changed. */
  forget() {
    this.#recent.destroy();
    this.#recent = this.#library.createRecipe();
    this.#recentText = "";
  }

  /** @param {Moment} moment */
  #recipeAt({ text, time }) {
    if (text !== this.#recentText) this.#recent.read(text);
    this.#recentText = text;
    const recipe = this.#recent.clone();
    return time === timeOf(recipe) ? recipe : recipe.set("time", String(time));
  }

  /** @param {Recipe} recipe @returns {Scene} */
  #describe(recipe) {
    const names = recipe.layerNames();
    const layers = (names.length > 0 ? names : [""]).map((name) => {
      recipe.set("layer", name || "all");
      const values = this.#options.map((option) => [option.name, recipe.get(option.name)]);
      return { name, values: Object.fromEntries(values) };
    });
    const fitted = recipe.get("csv") === "-";
    const scene = { text: recipe.write(), layers, fitted, time: timeOf(recipe) };
    try {
      if (scene.time !== 0) recipe.set("time", "0"); // A duration counts from the time.
      const { width, height, duration } = recipe.measure();
      return { ...scene, width, height, duration, problem: "" };
    } catch (error) {
      const problem = /** @type {Error} */ (error).message;
      return { ...scene, width: 0, height: 0, duration: 0, problem };
    }
  }

  tables() {
    return this.#library.tables();
  }

  /** @param {string} text */
  read(text) {
    return this.#library.createRecipe().use((recipe) => this.#describe(recipe.read(text)));
  }

  /** @param {string} name of an INI file, or a PNG or SVG that carries a recipe */
  load(name) {
    return this.#library.createRecipe().use((recipe) => this.#describe(recipe.load(name)));
  }

  /** @param {Moment} moment @param {[name: string, value: string][]} settings */
  change(moment, settings) {
    return this.#recipeAt(moment).use((recipe) => {
      for (const [name, value] of settings) recipe.set(name, value);
      return this.#describe(recipe);
    });
  }

  /** @param {Moment} moment @param {Size} room */
  draw(moment, room) {
    return this.#recipeAt(moment).use((recipe) => drawWithin(recipe, room));
  }

  /** @param {string} name @param {Size} room */
  thumbnail(name, room) {
    return this.#library
      .createRecipe()
      .use((recipe) => drawWithin(recipe.preset(name).set("size", "960x540"), room));
  }

  /**
   * @param {string} name of a picture @param {FitSettings} settings
   * @param {string} base a recipe that is to carry the shapes, or "" @param {Size} room
   */
  fit(name, settings, base, room) {
    const library = this.#library;
    const picture = library.decode(name);
    if (!picture) throw new Error(`${name} is missing`);
    const soFar = () => library.createRecipe().use((own) => drawWithin(own.carryFitted(), room));
    // A mesh has no shapes until its end, so quick, coarse ones go before it.
    const isMesh = settings.style === "low-poly";
    for (let count = 30; isMesh && 3 * count < settings.count; count *= 3) {
      library.fit(picture, { ...settings, count, effort: 1 }, () => {});
      this.#report({ done: 0, picture: soFar() });
    }
    let next = 0;
    library.fit(picture, settings, (done) => {
      const start = performance.now();
      if (start < next) return;
      this.#report({ done, picture: isMesh ? undefined : soFar() });
      next = start + Math.max(8 * (performance.now() - start), 50); // Most time is the search's.
    });
    return library
      .createRecipe()
      .use((recipe) => this.#describe((base ? recipe.read(base) : recipe).carryFitted()));
  }

  /** @param {Moment} moment @param {"png" | "svg" | "ini"} format */
  save(moment, format) {
    return this.#recipeAt(moment).use((recipe) =>
      format === "ini" ? new Blob([recipe.write()]) : this.#library.encode(recipe, format),
    );
  }

  /** @param {Moment} moment */
  flags(moment) {
    return this.#recipeAt(moment).use((recipe) => flagsFor(this.#library, recipe));
  }
}
