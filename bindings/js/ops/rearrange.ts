// Ops that merge, repeat or turn axes, and those for parts of matrices.
import { checkInteger } from "../base/arguments.ts";
import { mustBe } from "../base/errors.ts";
import { allOrNothing } from "../graph/building.ts";
import { Node } from "../graph/graph.ts";
import { shapeOfValue } from "../values/flatten.ts";
import { apply } from "./apply.ts";
import { split } from "./layout.ts";
import { type Op, type Operand, op } from "./op.ts";
import {
  type Axes,
  asList,
  checkAxes,
  checkAxis,
  overAxes,
  type ShapeArgument,
  type Size,
  sizeOf,
} from "./sizes.ts";

/** Merges `axis` (default 1) and all later axes into one. */
export const flatten: Op<[axis?: number]> = op("flatten", (x, axis) =>
  apply("flatten", [x], { axis: checkAxis(axis ?? 1, "flatten") }),
);

/** A list of the items along `axis` (default 0), each without that axis: the reverse of `stack`. */
export const unstack: Op<[axis?: number], "list"> = op("unstack", (x, along) => {
  const axis = checkAxis(along ?? 0, "unstack");
  const count = (x instanceof Node ? x.shape : shapeOfValue(x, "The input of unstack"))?.at(axis);
  if (typeof count !== "number")
    throw mustBe("The axis of unstack", "one whose size is known", axis, "shape");
  return count ? allOrNothing([x], () => split(x, count, axis).map((item) => item.squeeze(axis))) : [];
});

/** Repeats `x` along each axis. As in broadcasting, the shape and `repeats` line up at their ends. */
export const tile: Op<[repeats: ShapeArgument]> = op("tile", (x, repeats) =>
  apply("tile", [x], {
    repeats: asList(repeats, "The repeats of tile").map((times) => sizeOf(times, "Each repeat of tile")),
  }),
);

/** Reverses the given axes, or all. */
export const flip: Op<[axes?: Axes | null]> = op("flip", (x, axes) =>
  apply("flip", [x], overAxes(axes, "flip")),
);

/** Moves the items `shift` places on along `axis`, round the end. Both may be lists. With no axis, all are one line. */
export const roll: Op<[shift: Size | readonly Size[], axis?: Axes | null]> = op("roll", (x, shift, axis) => {
  const shifts = asList(shift, "The shift of roll");
  const axes = checkAxes(axis ?? 0, "roll");
  if (shifts.length !== 1 && shifts.length !== axes.length)
    throw mustBe("The shift of roll", "one number, or one for each axis", shift);
  const turn = (line: Operand) =>
    axes.reduce((y, each, i) => apply("roll", [y, shifts.at(i % shifts.length)], { axis: each }), line);
  return allOrNothing([x, ...shifts], () =>
    axis === undefined || axis === null ? apply("reshape_like", [turn(flatten(x, 0)), x]) : turn(x),
  );
});

const triangle = (kind: string): Op<[k?: number]> =>
  op(kind, (x, k) => apply(kind, [x], { k: checkInteger(k ?? 0, `The k of ${kind}`) }));

/** Zeroes what lies above diagonal `k` (default 0) of each matrix. Diagonal 1 is just above the main one. */
export const tril: Op<[k?: number]> = triangle("tril");
/** Zeroes what lies below diagonal `k` (default 0) of each matrix. Diagonal 1 is just above the main one. */
export const triu: Op<[k?: number]> = triangle("triu");
/** The main diagonal of the last two axes. */
export const diagonal: Op = op("diagonal", (x) => apply("diagonal", [x]));
/** Turns the last axis into the diagonal of a square matrix of zeros. */
export const diag: Op = op("diag", (x) => apply("diag", [x]));
