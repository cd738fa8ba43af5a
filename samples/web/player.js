// Shows a scene, and plays it. A frame depends on no other, so several workers draw at once.
import { find, messageOf, paint } from "./dom.js";
import { Engine, Stopped } from "./engine.js";

const FRAMES_A_SECOND = 30;
/** How far the scrubber reaches in a scene that has no end. */
const ENDLESS_FRAMES = 300;
const PLAYING_PIXELS = 960 * 540;
/** Milliseconds for which a worker may go on drawing a picture that is out of date. */
const PATIENCE = 500;

export class Player {
  #stage = find("stage", HTMLElement);
  #canvas = find("picture", HTMLCanvasElement);
  #button = find("play", HTMLButtonElement);
  #scrubber = find("scrubber", HTMLInputElement);
  #painters;
  /** @type {Scene | undefined} */
  #scene;
  /** It counts the changes that make a picture out of date. */
  #edition = 0;
  #requested = { number: 0, edition: 0, at: 0 };
  #shown = 0;
  #lastTick = 0;
  #waiting = false;
  /** How long the last frame took, in milliseconds. */
  #latency = 0;
  /** When the last second's frames were shown. @type {number[]} */
  #showings = [];
  playing = false;
  time = 0;
  /** The user has paused or scrubbed. */
  onSettle = () => {};
  /** @type {(problem: string) => void} */
  onProblem = () => {};

  /** @param {Module} module */
  constructor(module) {
    const count = Math.min(navigator.hardwareConcurrency || 2, 6);
    this.#painters = Array.from({ length: count }, () => ({
      engine: new Engine(module),
      edition: 0,
      at: 0,
    }));
    this.#button.onclick = () => this.toggle();
    this.#scrubber.oninput = () => {
      this.time = this.#scrubber.valueAsNumber;
      this.play(false);
    };
    this.#scrubber.onchange = () => this.onSettle();
    new ResizeObserver(() => this.#refresh()).observe(this.#stage);
  }

  get #span() {
    return Math.ceil(this.#scene?.duration || ENDLESS_FRAMES);
  }

  /** Without a scene, the canvas is another's. @param {Scene} [scene] */
  show(scene) {
    this.#scene = scene?.problem ? undefined : scene;
    const stands = scene?.layers[0].values.time === "none";
    if (stands) this.play(false);
    this.#button.disabled = this.#scrubber.disabled = !this.#scene || stands;
    if (!this.#scene) {
      this.#shown = this.#requested.number;
      for (const { engine } of this.#painters) if (engine.busy) engine.stop();
    }
    this.#refresh();
  }

  /** @param {boolean} playing */
  play(playing) {
    if (this.playing && !playing) this.time = Math.floor(this.time);
    this.playing = playing;
    this.#lastTick = 0;
    this.#showings = [];
    this.#button.ariaLabel = playing ? "Pause" : "Play";
    this.#refresh();
  }

  toggle() {
    if (this.#button.disabled) return;
    this.play(!this.playing);
    if (!this.playing) this.onSettle();
  }

  /** The canvas's room, in the screen's own pixels. */
  get room() {
    const { clientWidth, clientHeight } = this.#stage;
    return { width: clientWidth * devicePixelRatio, height: clientHeight * devicePixelRatio };
  }

  /** @param {ImageData} picture @param {Size} size of the whole picture */
  display(picture, size) {
    paint(this.#canvas, picture);
    this.#canvas.style.setProperty("--shape", String(size.width / size.height));
  }

  #refresh() {
    this.#edition++;
    this.#wake();
  }

  #wake() {
    if (!this.#waiting) requestAnimationFrame((now) => this.#tick(now));
    this.#waiting = true;
  }

  /** @param {number} now */
  #tick(now) {
    this.#waiting = false;
    const scene = this.#scene;
    this.#stage.ariaBusy = String(scene !== undefined);
    if (!scene) return;
    if (this.playing) {
      const seconds = Math.min(now - (this.#lastTick || now), 1000) / 1000;
      this.time += seconds * FRAMES_A_SECOND;
      if (scene.duration > 0) this.time %= this.#span;
    }
    this.#lastTick = now;
    this.#showTime(scene, now);

    for (const { engine, edition, at } of this.#painters)
      if (engine.busy && edition !== this.#edition && now - at > PATIENCE) engine.stop();
    const spacing = Math.max(this.#latency / this.#painters.length, 1000 / 60) - 8;
    const due = this.playing && now - this.#requested.at >= spacing;
    if (due || this.#requested.edition !== this.#edition) this.#request(scene, now);
    const unfinished = this.#requested.edition !== this.#edition;
    const drawing = this.#shown < this.#requested.number;
    this.#stage.ariaBusy = String(!this.playing && (unfinished || drawing));
    if (this.playing || unfinished || this.#painters.some(({ engine }) => engine.busy))
      this.#wake();
  }

  /** @param {Scene} scene @param {number} now */
  #showTime(scene, now) {
    this.#scrubber.max = String(Math.max(this.#span - 1, 1));
    this.#scrubber.valueAsNumber = this.time % this.#span;
    this.#showings = this.#showings.filter((at) => at > now - 1000);
    const rate = this.playing ? ` · ${this.#showings.length} fps` : "";
    const end = scene.duration > 0 ? ` / ${this.#span}` : "";
    find("frame", HTMLElement).textContent = `${Math.floor(this.time)}${end}`;
    find("status", HTMLElement).textContent = `${scene.width} × ${scene.height}${rate}`;
  }

  /** @param {Scene} scene @param {number} now */
  async #request(scene, now) {
    const painter = this.#painters.find(({ engine }) => !engine.busy);
    if (!painter) return;
    const request = { number: this.#requested.number + 1, edition: this.#edition, at: now };
    this.#requested = request;
    Object.assign(painter, request);
    const { room } = this;
    if (this.playing)
      room.width = Math.min(room.width, Math.sqrt((PLAYING_PIXELS * scene.width) / scene.height));
    try {
      const picture = await painter.engine.run("draw", { text: scene.text, time: this.time }, room);
      this.#latency = performance.now() - now;
      if (request.number <= this.#shown) return;
      this.#shown = request.number;
      this.#showings.push(performance.now());
      this.display(picture, scene);
    } catch (error) {
      if (error instanceof Stopped || request.edition !== this.#edition) return;
      this.show();
      this.onProblem(messageOf(error));
    }
  }
}
