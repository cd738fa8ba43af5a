// A link holds a recipe in its fragment, which no server sees: deflated, in base64url.

const PREFIX = "#recipe=";
const MAX_LINK_CHARACTERS = 65536;
const MAX_RECIPE_BYTES = 1048576;

/** @param {string} fragment */
export const holdsRecipe = (fragment) => fragment.startsWith(PREFIX);

/** @param {string} text */
export async function fragmentOf(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (code.length > MAX_LINK_CHARACTERS || new Blob([text]).size > MAX_RECIPE_BYTES)
    throw new Error("This recipe is too large for a link. Save it, and share the file.");
  return PREFIX + code.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** It stops inflating at the limit, and then gives undefined. @param {string} code */
async function inflate(code) {
  const binary = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (one) => one.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const pieces = [];
  for (let bytes = 0; bytes <= MAX_RECIPE_BYTES; ) {
    const { done, value } = await reader.read();
    if (done) return new Blob(pieces).text();
    pieces.push(value);
    bytes += value.length;
  }
  await reader.cancel();
  return undefined;
}

/** @param {string} fragment */
export async function recipeIn(fragment) {
  const code = fragment.slice(PREFIX.length);
  if (code.length > MAX_LINK_CHARACTERS)
    throw new Error(`This link is past the limit of ${MAX_LINK_CHARACTERS} characters.`);
  const text = await inflate(code).catch(() => {
    throw new Error("This link is damaged or cut off. Ask for all of it.");
  });
  if (text === undefined)
    throw new Error(`This link's recipe is past the limit of ${MAX_RECIPE_BYTES} bytes.`);
  return text;
}
