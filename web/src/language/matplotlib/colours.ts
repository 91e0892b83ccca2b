// matplotlib's ways of naming a colour or a colour map.
import { fail } from "../problem.ts";
import { repr } from "../python/format.ts";
import type { Value } from "../python/values.ts";

const LETTERS = new Map(
  Object.entries({
    b: "blue",
    g: "green",
    r: "red",
    c: "darkturquoise",
    m: "darkorchid",
    y: "goldenrod",
    k: "black",
    w: "white",
  }),
);

/** Colours that would be lost on a dark page. */
const IN_BOTH_THEMES = new Map(
  Object.entries({ black: "var(--ink)", blue: "royalblue", green: "forestgreen" }),
);

const GRAY = [
  [0, 0, 0],
  [255, 255, 255],
];
const VIRIDIS = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];
const RAMPS = new Map(
  Object.entries({
    viridis: VIRIDIS,
    gray: GRAY,
    grey: GRAY,
    binary: GRAY.toReversed(),
    Greys: GRAY.toReversed(),
  }),
);

export const RAMP_NAMES = [
  ...RAMPS.keys(),
  "gray_r",
  "Blues",
  "Paired",
  "RdBu",
  "Spectral",
  "coolwarm",
  "hot",
  "jet",
];

/** A colour is a letter, a CSS name, #rrggbb, or C0 to C9.  */
export function colourOf(given: Value): string | number {
  const name = typeof given === "string" ? (LETTERS.get(given) ?? given.replace(/^tab:/, "")) : "";
  if (/^C\d$/.test(name)) return Number(name[1]);
  if (!/^(#[\da-f]{3,8}|[a-z]{3,20})$/i.test(name))
    fail(`A colour is a name or #rrggbb here, not ${repr(given)}.`);
  return IN_BOTH_THEMES.get(name) ?? name;
}

/** Undefined for a colour map that is not here. */
export function rampOf(name: string): number[][] | undefined {
  return name.endsWith("_r") ? RAMPS.get(name.slice(0, -2))?.toReversed() : RAMPS.get(name);
}
