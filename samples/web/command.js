// Finds flags that give a recipe on the command line, starting from the nearest preset.
/** @import { Library, Recipe } from "./library.js" */

/** As a POSIX shell reads it back. @param {string} word */
export function quote(word) {
  return /^[\w@%+=:,./-][\w@%+=:,./#-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * Sets on `recipe` whatever differs from `goal`, and gives the same as flags.
 * @param {Recipe} recipe @param {Recipe} goal @param {Option[]} options
 */
function setDifferences(recipe, goal, options) {
  const flags = [];
  // Twice, since an option may give others a value.
  for (const { name, syntax } of [...options, ...options]) {
    const value = goal.get(name);
    if (name === "layer" || recipe.get(name) === value) continue;
    recipe.set(name, value);
    flags.push(`--${name}${syntax === "yes|no" ? "=" : " "}${quote(value)}`);
  }
  return flags;
}

/** @param {Recipe} recipe @param {Recipe} goal @param {Option[]} options */
function flagsFrom(recipe, goal, options) {
  const layers = goal.layerNames();
  const shared = options.filter(({ topic }) => topic === "Picture" || layers.length === 0);
  const flags = setDifferences(recipe, goal, shared);
  const known = recipe.layerNames();
  for (const layer of layers) {
    const own = setDifferences(recipe.set("layer", layer), goal.set("layer", layer), options);
    if (own.length > 0 || !known.includes(layer)) flags.push(`--layer ${quote(layer)}`, ...own);
  }
  return flags;
}

/**
 * They are tried out in the library. It gives undefined if only a file can hold the recipe.
 * @param {Library} library @param {Recipe} goal
 */
export function flagsFor(library, goal) {
  const { options, presets } = library.tables();
  const text = goal.write();
  const start = (/** @type {string} */ preset) =>
    preset ? library.createRecipe().preset(preset) : library.createRecipe();
  const lines = text.split("\n");
  const ranked = ["", ...presets.map(({ name }) => name)].map((preset) => {
    const own = new Set(start(preset).use((recipe) => recipe.write().split("\n")));
    return { preset, distance: lines.filter((line) => !own.has(line)).length + (preset ? 1 : 0) };
  });
  for (const { preset } of ranked.sort((a, b) => a.distance - b.distance)) {
    const recipe = start(preset);
    try {
      const flags = flagsFrom(recipe, goal, options);
      if (recipe.write() === text) return preset ? [`--preset ${preset}`, ...flags] : flags;
    } catch {
      // This start has an option that rules out one of the goal's.
    } finally {
      recipe.destroy();
    }
  }
  return undefined;
}
