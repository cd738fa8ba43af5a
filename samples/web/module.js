// Chooses the WebAssembly module that gives exact results in this browser, and compiles it.

// A module whose one function gives relaxed SIMD's madd of three floats.
// biome-ignore format: a section to a line
const MADD = new Uint8Array([
  0, 0x61, 0x73, 0x6d, 1, 0, 0, 0,
  1, 8, 1, 0x60, 3, 0x7d, 0x7d, 0x7d, 1, 0x7d, // its type
  3, 2, 1, 0, // the function
  7, 5, 1, 1, 0x66, 0, 0, // exported as "f"
  10, 22, 1, 20, 0, // its code:
  0x20, 0, 0xfd, 0x13, 0x20, 1, 0xfd, 0x13, 0x20, 2, 0xfd, 0x13, // splat each,
  0xfd, 0x85, 0x02, 0xfd, 0x1f, 0, 0x0b, // madd, and take lane 0
]);

/** Relaxed madd may round once or twice, as the processor prefers. The library needs once. */
function maddFuses() {
  if (!WebAssembly.validate(MADD)) return false;
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(MADD));
  const madd = /** @type {(...terms: number[]) => number} */ (exports.f);
  return madd(1 + 2 ** -12, 1 + 2 ** -12, -1 - 2 ** -11) === 2 ** -24;
}

/** @returns {Promise<Module>} */
export async function compileModule() {
  const way = maddFuses() ? "fused" : "exact";
  const response = await fetch(new URL(`trispawn-${way}.wasm`, import.meta.url));
  if (!response.ok) throw new Error(`${response.url} gave the status ${response.status}`);
  return { way, code: await WebAssembly.compile(await response.arrayBuffer()) };
}
