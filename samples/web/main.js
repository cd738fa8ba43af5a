// Joins the parts of the page.
import { Controls } from "./controls.js";
import { find, messageOf, toast } from "./dom.js";
import { addFile, chooseFiles } from "./files.js";
import { Fitting } from "./fitting.js";
import { showGallery } from "./gallery.js";
import { holdsRecipe, recipeIn } from "./link.js";
import { compileModule } from "./module.js";
import { Player } from "./player.js";
import { Sharing } from "./sharing.js";
import { EDITOR, NEW, Studio } from "./studio.js";

const FIRST_PRESET = "fireworks";
const FIRST_SIZE = "1920x1080";
const TABS = ["controls", "recipe", "command"];

const problem = find("problem", HTMLElement);
const editor = find("editor", HTMLTextAreaElement);
const editorError = find("editor-error", HTMLElement);
const report = (/** @type {unknown} */ error) => toast(messageOf(error), true);

const module = await compileModule().catch((error) => {
  problem.textContent = `The library cannot start: ${messageOf(error)}`;
  throw error;
});
const player = new Player(module);
const studio = new Studio(module, player);
const sharing = new Sharing(module, studio);
const tables = await studio.ask((engine) => engine.run("tables"));
const fitting = new Fitting(module, studio, player, tables.options);
const controls = new Controls(tables, (layer, name, value) =>
  studio.set(layer, name, value).catch((error) => controls.complain(name, messageOf(error))),
);

/** Options that do not go together are blamed on the last one changed. @param {string} message */
function showProblem(message) {
  problem.textContent = message;
  editorError.textContent = message;
  if (message) controls.complain(studio.cause, message);
}

/** @param {Scene} scene @param {string} cause */
function showScene(scene, cause) {
  if (cause !== EDITOR) editor.value = scene.text;
  controls.show(scene, cause === EDITOR ? NEW : cause);
  showProblem(scene.problem);
  fitting.show(scene);
  player.show(scene);
  sharing.show(scene);
  find("undo", HTMLButtonElement).disabled = !studio.canUndo;
}

studio.onChange = showScene;
fitting.onMove = begin;
player.onProblem = showProblem;
player.onSettle = () => studio.settle().catch(report);

/** @param {Scene} scene */
function begin(scene) {
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  player.play(scene.duration > 0 && !calm);
}

/** It keeps the size. @param {string} name */
async function pickPreset(name) {
  const { scene } = studio;
  const size = scene && !scene.fitted ? scene.layers[0].values.size : FIRST_SIZE;
  begin(await studio.read(NEW, `preset = ${name}\nsize = ${size}`));
}

async function openLink() {
  if (!holdsRecipe(location.hash)) return;
  fitting.photo = "";
  begin(await studio.read(NEW, await recipeIn(location.hash)));
}

/** It is undefined for a picture that carries no recipe. @param {File} file */
async function recipeInFile({ name, type }) {
  const isPicture = type.startsWith("image/");
  if (isPicture && !/png|svg/.test(type)) return undefined;
  return await studio
    .ask((engine) => engine.run("load", name))
    .catch((error) => {
      if (!isPicture || !/ no recipe/.test(messageOf(error))) throw error;
    });
}

/** A picture that the recipe lacks completes it, a recipe is opened, and anything else is fitted.
 * @param {File[]} given */
async function openFiles(given) {
  for (const file of given) await addFile(file);
  const { text = "", problem: lack = "" } = studio.scene ?? {};
  if (given.some(({ name }) => lack.includes(name))) return begin(await studio.read(NEW, text));
  for (const file of given) {
    const scene = await recipeInFile(file);
    if (!scene) continue;
    fitting.photo = "";
    return begin(await studio.apply(NEW, async () => scene));
  }
  if (given.length === 0) return;
  showTab("controls");
  await fitting.fit(given[0].name);
}

/** @param {string} chosen */
function showTab(chosen) {
  for (const tab of TABS) {
    find(`${tab}-tab`, HTMLButtonElement).ariaPressed = String(tab === chosen);
    find(`${tab}-panel`, HTMLElement).hidden = tab !== chosen;
  }
  if (chosen === "command") sharing.showCommands().catch(report);
}

for (const tab of TABS) find(`${tab}-tab`, HTMLButtonElement).onclick = () => showTab(tab);

let typingTimer = 0;
editor.oninput = () => {
  clearTimeout(typingTimer);
  const complain = (/** @type {unknown} */ error) => {
    editorError.textContent = messageOf(error);
  };
  typingTimer = setTimeout(() => studio.read(EDITOR, editor.value).catch(complain), 200);
};

find("open", HTMLButtonElement).onclick = () => chooseFiles().then(openFiles).catch(report);
document.ondragover = (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = (event) => {
  if (!event.relatedTarget) document.body.classList.remove("dropping");
};
/** @param {Event} event @param {DataTransfer | null} transfer */
function receive(event, transfer) {
  document.body.classList.remove("dropping");
  if (!transfer?.files.length) return;
  event.preventDefault();
  openFiles([...transfer.files]).catch(report);
}
document.ondrop = (event) => receive(event, event.dataTransfer);
document.onpaste = (event) => receive(event, event.clipboardData);

find("undo", HTMLButtonElement).onclick = () => studio.undo().catch(report);
document.onkeydown = (event) => {
  const { target, key } = event;
  if (target instanceof Element && target.matches("textarea, input:not([type])")) return;
  if (key === "z" && (event.ctrlKey || event.metaKey)) studio.undo().catch(report);
  else if (key === " " && target === document.body) player.toggle();
  else return;
  event.preventDefault();
};
window.onhashchange = () => openLink().catch(report);

find("version", HTMLElement).textContent = tables.version;
find("version", HTMLElement).title = `FMA: ${module.way}`;
await openLink().catch(report);
if (!studio.scene) await pickPreset(FIRST_PRESET);
await showGallery(module, tables.presets, (name) => pickPreset(name).catch(report));
