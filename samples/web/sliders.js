// Sliders for the numbers in an option's value. The library's table has no ranges, so a slider
// reaches a few times as far as the value, or as far as the presets go.
import { make } from "./dom.js";

/** Not the digits of a colour, nor a count's proportions. */
const NUMBER = /(?<=^|[,:]|\.\.)(?<!@\d+:)-?\d+(?:\.\d+)?(?:e[-+]?\d+)?%?(?=$|[,@+]|\.\.)/g;
const MAX_SLIDERS = 6;

/** The ranges that are natural. @type {Record<string, [number, number]>} */
const RANGES = {
  angle: [0, 360],
  direction: [-180, 360],
  opacity: [0, 1],
  irregular: [0, 1],
  red: [0, 255],
  green: [0, 255],
  blue: [0, 255],
  scene: [0, 100],
};
const WITHOUT_SLIDERS = ["size", "seed", "first"];

/** What the numbers after each word stand for. @type {Record<string, string>} */
const ARGUMENTS = {
  normal: "mean,deviation,least,most",
  lognormal: "mu,sigma",
  power: "least,most,exponent",
  disc: "x,y,radius",
  ring: "x,y,inner,outer",
  line: "from x,from y,to x,to y",
  grid: "columns,rows,jitter",
  star: "points,inner",
  sway: "distance,period",
  gravity: "x,y",
};

const NEVER_NEGATIVE = ["deviation", "sigma", "radius", "inner", "outer", "jitter", "period"];

/** A name for each of several numbers. @param {Option} option @param {string} value @param {number} count */
function namesFor({ name, syntax }, value, count) {
  if (count === 1 || value.includes("+")) return [];
  if (syntax.endsWith("...")) return ["birth", ...Array(count - 2).fill(""), "death"];
  const listed = syntax.includes(",") ? syntax.toLowerCase().replace(/[[\]]/g, "") : "";
  const word = /^(?:outward:)?([a-z]+):/.exec(value)?.[1] ?? name;
  return (ARGUMENTS[word] ?? listed).split(",");
}

/** @param {string} value */
const numbersIn = (value) => value.match(NUMBER) ?? [];

/**
 * @param {Option} option @param {string[]} numbers that share the slider's track
 * @param {string[]} examples
 */
function rangeOf(option, numbers, examples) {
  const percent = numbers[0].endsWith("%");
  const known = examples.flatMap(numbersIn);
  const alike = known.filter((one) => one.endsWith("%") === percent).map(Number.parseFloat);
  const own = numbers.map(Number.parseFloat);
  const size = (/** @type {number[]} */ all) => Math.max(0, ...all.map(Math.abs));
  const wide = 4 * size(own) || 2 * size(alike) || 10;
  const reach = percent && size(own) > 10 ? 100 : Number(wide.toPrecision(1));
  const signed = [...own, ...known.map(Number.parseFloat)].some((one) => one < 0);
  const natural = percent ? undefined : RANGES[option.name];
  const [least, most] = natural ?? [signed && !(percent && reach === 100) ? -reach : 0, reach];
  const whole =
    option.syntax === "N" || (own.every(Number.isInteger) && size(own) >= 3) || most >= 100;
  const step = Math.max(10 ** Math.floor(Math.log10(most / 100)), whole ? 1 : 0);
  const first = option.syntax === "N" && !natural ? step : least;
  return { min: Math.min(first, ...own), max: Math.max(most, ...own), step };
}

/**
 * A range, LO..HI, has two thumbs on one track. Other numbers have a track each.
 * @param {Option} option @param {string} value @param {string[]} examples
 * @param {(value: string) => void} change
 */
export function slidersFor(option, value, examples, change) {
  const numbers = [...numbersIn(value)];
  if (WITHOUT_SLIDERS.includes(option.name) || numbers.length > MAX_SLIDERS) return [];
  const paired = numbers.length === 2 && value.includes("..");
  const groups = paired ? [[0, 1]] : numbers.map((_, index) => [index]);
  const names = paired ? ["from", "to"] : namesFor(option, value, numbers.length);
  return groups.map((group) => {
    const texts = group.map((index) => numbers[index]);
    const { min, max, step } = rangeOf(
      option,
      texts,
      NEVER_NEGATIVE.includes(names[group[0]]) ? [] : examples,
    );
    const track = make("div", { className: "track" });
    if (!paired && names[group[0]]) track.dataset.name = names[group[0]];
    const thumbs = group.map((index) => {
      const ariaLabel =
        numbers.length > 1 ? `${option.name}, ${names[index] || index + 1}` : option.name;
      const thumb = make("input", { type: "range", ariaLabel, step: "any" });
      thumb.min = String(min);
      thumb.max = String(max);
      thumb.valueAsNumber = Number.parseFloat(numbers[index]);
      thumb.oninput = () => {
        const rounded = Number((Math.round(thumb.valueAsNumber / step) * step).toPrecision(6));
        for (const [k, other] of thumbs.entries()) {
          const pushed = k < index ? other.valueAsNumber > rounded : other.valueAsNumber < rounded;
          if (other !== thumb && !pushed) continue;
          if (other !== thumb) other.valueAsNumber = rounded;
          numbers[group[k]] = numbers[group[k]].replace(/[^%]+/, String(rounded));
        }
        shade();
        let next = 0;
        change(value.replace(NUMBER, () => numbers[next++]));
      };
      return thumb;
    });
    const shade = () => {
      const ends = [paired ? thumbs[0].valueAsNumber : 0, thumbs[thumbs.length - 1].valueAsNumber];
      const shares = ends
        .map((end) => Math.max((end - min) / (max - min), 0))
        .sort((a, b) => a - b);
      track.style.setProperty("--from", `${100 * shares[0]}%`);
      track.style.setProperty("--to", `${100 * shares[1]}%`);
    };
    shade();
    track.append(...thumbs);
    return track;
  });
}
