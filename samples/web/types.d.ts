// The types that the page's modules share. TypeScript only checks them; nothing is compiled.

/** A row of the library's table of options. */
interface Option {
  name: string;
  syntax: string;
  initial: string;
  help: string;
  topic: string;
}

/** A preset with its INI text, or a palette with its colours. */
interface Builtin {
  name: string;
  text: string;
}

interface Tables {
  version: string;
  options: Option[];
  presets: Builtin[];
  palettes: Builtin[];
}

/** A recipe, as the page shows it. */
interface Scene {
  /** The full recipe. */
  text: string;
  /** One, whose name is "", if the recipe names none. */
  layers: { name: string; values: Record<string, string> }[];
  width: number;
  height: number;
  time: number;
  /** In frames; 0 if it has no end. */
  duration: number;
  /** It carries fitted shapes. */
  fitted: boolean;
  /** Why it cannot be drawn, or "". */
  problem: string;
}

interface Size {
  width: number;
  height: number;
}

/** A scene at a time, which may differ from its recipe's. */
interface Moment {
  text: string;
  time: number;
}

interface FitSettings {
  /** "low-poly", or what the command's --shape takes. */
  style: string;
  count: number;
  effort: number;
}

interface Progress {
  /** From 0 to 1. */
  done: number;
  picture?: ImageData;
}

interface Module {
  way: "fused" | "exact";
  code: WebAssembly.Module;
}

/** What Emscripten makes, with the exports that mk/web.mk names. */
interface Runtime {
  [exported: `_${string}`]: (...numbers: number[]) => number;
  HEAPU8: Uint8Array<ArrayBuffer>;
  HEAPU32: Uint32Array;
  HEAPF64: Float64Array;
  FS: {
    mkdir(path: string): void;
    chdir(path: string): void;
    writeFile(path: string, bytes: Uint8Array): void;
  };
  UTF8ToString(address: number): string;
  stringToNewUTF8(text: string): number;
  addFunction(callback: (...numbers: number[]) => number, signature: string): number;
}
