// Text always enters the page as text nodes or properties, never as markup.

/**
 * @template {HTMLElement} T
 * @param {string} id @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} called ${id}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag @param {Partial<HTMLElementTagNameMap[T]>} properties
 * @param {(Node | string)[]} children
 */
export function make(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {HTMLCanvasElement} canvas @param {ImageData} picture */
export function paint(canvas, picture) {
  if (canvas.width !== picture.width) canvas.width = picture.width;
  if (canvas.height !== picture.height) canvas.height = picture.height;
  canvas.getContext("2d")?.putImageData(picture, 0, 0);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

let toastTimer = 0;

/** A passing message. An error stays until it is clicked. @param {string} text */
export function toast(text, isError = false) {
  const box = find("toast", HTMLElement);
  box.textContent = text;
  box.classList.toggle("bad", isError);
  box.onclick = () => toast("");
  clearTimeout(toastTimer);
  if (text && !isError) toastTimer = setTimeout(() => toast(""), 3500);
}
