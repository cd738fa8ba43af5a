// The library's recipes, as JavaScript objects. Every call blocks, so this belongs in a worker.
// A call that fails throws an Error with the library's message.

/** In the order of trispawn_fit_shape's bits. */
const FIT_SHAPES = ["triangle", "disc", "box"];

export class Library {
  /** @param {Module} module */
  static async start({ way, code }) {
    const { default: start } = await import(`./trispawn-${way}.js`);
    /** @type {(imports: WebAssembly.Imports, done: (made: WebAssembly.Instance) => void) => void} */
    const instantiateWasm = (imports, done) => done(new WebAssembly.Instance(code, imports));
    return new Library(await start({ instantiateWasm }));
  }

  /** Gives the pixels of a file that a recipe names. @type {(name: string) => ImageData | undefined} */
  decode = () => undefined;
  /** @type {(done: number) => void} */
  #onProgress = () => {};
  /** A context for fitting, which leaves the other free to draw the shapes so far. */
  #fitter;
  /** The pieces of the file being written. @type {Uint8Array<ArrayBuffer>[]} */
  #pieces = [];
  #writer;

  /** @param {Runtime} runtime */
  constructor(runtime) {
    this.runtime = runtime;
    runtime.FS.mkdir("/files");
    runtime.FS.chdir("/files");
    /** Room for the results of a call. */
    this.results = this.call("malloc", 32);
    this.call("trispawn_context_create", 0, this.results);
    this.context = this.word(this.results);
    this.call("trispawn_context_create", 0, this.results);
    this.#fitter = this.word(this.results);
    this.#writer = runtime.addFunction((_user, data, bytes) => {
      this.#pieces.push(runtime.HEAPU8.slice(data, data + bytes));
      return 0;
    }, "iiii");
    const progress = runtime.addFunction((_user, done) => {
      this.#onProgress(done);
      return 0;
    }, "iid");
    this.call("trispawn_set_progress", this.#fitter, progress, 0);
    this.call("web_set_decoder", runtime.addFunction(this.#givePixels.bind(this), "iii"));
  }

  /** @param {number} path @param {number} size */
  #givePixels(path, size) {
    const picture = this.decode(this.text(path).replace(/.*\//, ""));
    if (!picture) return 0;
    this.runtime.HEAPU32.set([picture.width, picture.height], size / 4);
    return this.copyIn(picture.data);
  }

  /** The caller frees it. @param {Uint8ClampedArray} bytes */
  copyIn(bytes) {
    const address = this.call("malloc", bytes.length);
    if (!address) throw new Error("out of memory for a picture");
    this.runtime.HEAPU8.set(bytes, address);
    return address;
  }

  /** Calls a C function. @param {string} name @param {(number | string)[]} values */
  call(name, ...values) {
    const { runtime } = this;
    const numbers = values.map((one) =>
      typeof one === "string" ? runtime.stringToNewUTF8(one) : one,
    );
    const result = runtime[`_${name}`](...numbers);
    for (const [i, one] of values.entries()) if (typeof one === "string") runtime._free(numbers[i]);
    return result;
  }

  /** The same for one that takes the context first, and gives a status.
   * @param {string} name @param {(number | string)[]} values */
  run(name, ...values) {
    this.#check(this.context, this.call(name, this.context, ...values));
  }

  /** @param {number} context @param {number} status */
  #check(context, status) {
    if (status !== 0) throw new Error(this.text(this.call("trispawn_last_error", context)));
  }

  /** @param {number} address */
  word(address, index = 0) {
    return this.runtime.HEAPU32[address / 4 + index];
  }

  /** @param {number} address */
  text(address) {
    return this.runtime.UTF8ToString(address);
  }

  /** The rows of a table, each as a function that gives its fields of text. @param {string} name */
  *#rows(name) {
    for (let index = 0; this.call(name, index); index++)
      yield (/** @type {number} */ field) => this.text(this.word(this.call(name, index), field));
  }

  /** @returns {Tables} */
  tables() {
    const builtins = (/** @type {string} */ name) =>
      Array.from(this.#rows(name), (field) => ({ name: field(0), text: field(1) }));
    return {
      version: this.text(this.call("trispawn_version")),
      options: Array.from(this.#rows("trispawn_option_at"), (field) => ({
        name: field(0),
        syntax: field(1),
        initial: field(2),
        help: field(3),
        topic: field(5),
      })),
      presets: builtins("trispawn_preset_at"),
      palettes: builtins("trispawn_palette_at"),
    };
  }

  /** Lets recipes name a file. @param {string} name @param {Uint8Array} bytes */
  addFile(name, bytes) {
    this.runtime.FS.writeFile(name, bytes);
  }

  /** A recipe with every option at its default. */
  createRecipe() {
    this.run("trispawn_recipe_create", this.results);
    return new Recipe(this, this.word(this.results));
  }

  /**
   * Recipe.carryFitted gives the shapes, afterwards or during a report of progress.
   * @param {ImageData} picture @param {FitSettings} settings @param {(done: number) => void} report
   */
  fit({ data, width, height }, { style, count, effort }, report) {
    const lowPoly = style === "low-poly";
    const kinds = lowPoly ? ["triangle"] : style.split("+");
    const shapes = kinds.reduce((bits, kind) => bits | (1 << FIT_SHAPES.indexOf(kind)), 0);
    const pixels = this.copyIn(data);
    this.#onProgress = report;
    const request = [pixels, width, height, count, shapes, Number(lowPoly), effort];
    const status = this.call("web_fit", this.#fitter, ...request);
    this.call("free", pixels);
    this.#check(this.#fitter, status);
  }

  /** @param {Recipe} recipe @param {"png" | "svg"} format */
  encode(recipe, format) {
    this.#pieces = [];
    this.run(`web_write_${format}`, recipe.address, recipe.write(), this.#writer);
    const type = format === "png" ? "image/png" : "image/svg+xml";
    return new Blob(this.#pieces.splice(0), { type });
  }
}

/** A trispawn_recipe, whose methods are the calls of <trispawn/recipe.h>. It must be destroyed. */
export class Recipe {
  /** @param {Library} library @param {number} address */
  constructor(library, address) {
    this.library = library;
    this.address = address;
  }

  destroy() {
    this.library.call("trispawn_recipe_destroy", this.address);
  }

  /** Gives it to `work`, and then destroys it. @template T @param {(recipe: Recipe) => T} work */
  use(work) {
    try {
      return work(this);
    } finally {
      this.destroy();
    }
  }

  clone() {
    const { library } = this;
    library.run("trispawn_recipe_clone", this.address, library.results);
    return new Recipe(library, library.word(library.results));
  }

  /** @param {string} name @param {string} value */
  set(name, value) {
    this.library.run("trispawn_recipe_set", this.address, name, value);
    return this;
  }

  /** @param {string} name */
  get(name) {
    return this.library.text(this.library.call("trispawn_recipe_get", this.address, name));
  }

  /** @param {string} name */
  preset(name) {
    this.library.run("trispawn_recipe_preset", this.address, name);
    return this;
  }

  /** @param {string} name of a file that was added */
  load(name) {
    this.library.run("trispawn_recipe_load", this.address, name);
    return this;
  }

  /** @param {string} text */
  read(text) {
    const bytes = new TextEncoder().encode(text).length;
    this.library.run("trispawn_recipe_read", this.address, text, bytes);
    return this;
  }

  carryFitted() {
    this.library.run("web_carry_fitted", this.address);
    return this;
  }

  write() {
    const { library } = this;
    const capacity = library.call("trispawn_recipe_write", this.address, 0, 0) + 1;
    const address = library.call("malloc", capacity);
    library.call("trispawn_recipe_write", this.address, address, capacity);
    const text = library.text(address);
    library.call("free", address);
    return text;
  }

  /** From the bottom. It is empty if the recipe names no layer. */
  layerNames() {
    const { library } = this;
    const names = [];
    for (;;) {
      const name = library.call("web_layer_name", library.context, this.address, names.length);
      if (!name) return names;
      names.push(library.text(name));
    }
  }

  /** Checks the options together. */
  measure() {
    const { library } = this;
    library.run("web_measure", this.address, library.results);
    const [width, height, scale, duration] = library.runtime.HEAPF64.subarray(library.results / 8);
    return { width, height, scale, duration };
  }

  draw() {
    const { library } = this;
    library.run("web_draw", this.address, library.results);
    const [width, height, pixels] = library.runtime.HEAPU32.subarray(library.results / 4);
    const { buffer } = library.runtime.HEAPU8.slice(pixels, pixels + 4 * width * height);
    return new ImageData(new Uint8ClampedArray(buffer), width, height);
  }
}
