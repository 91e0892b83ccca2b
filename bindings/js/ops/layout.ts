// Ops that move, select or repeat elements.

import { checkChoice, checkInteger, checkList, checkOptions } from "../base/arguments.ts";
import { optionalDtype } from "../base/dtype.ts";
import { mustBe } from "../base/errors.ts";
import { allOrNothing, graphAmong } from "../graph/building.ts";
import { Node } from "../graph/graph.ts";
import type { Amount } from "../graph/settings.ts";
import { apply, floatAmong, readOnce } from "./apply.ts";
import type { DTypeOption } from "./makers.ts";
import { type Op, type Operand, op } from "./op.ts";
import {
  type Axes,
  amountOf,
  asList,
  checkAxes,
  checkAxis,
  MAX_PIECES,
  type ShapeArgument,
  type Size,
  sizeOf,
  sizesOf,
} from "./sizes.ts";

/** `[start, stop, step]` as in a Python slice. Null is an open end, and the step is 1 by default. */
export type Range = readonly (Size | null)[];

/** The same elements in another shape. One size may be -1, for whatever is left. */
export const reshape: Op<[shape: ShapeArgument]> = op("reshape", (x, shape) =>
  apply("reshape", [x], { shape: sizesOf(shape, "reshape", -1) }),
);

/** Repeats `x` to fill `shape`, by the rules of broadcasting. */
export const broadcastTo: Op<[shape: ShapeArgument]> = op("broadcastTo", (x, shape) =>
  apply("broadcast_to", [x], { shape: sizesOf(shape, "broadcastTo") }),
);

/** Puts the axes in the order given, or reverses them. */
export const transpose: Op<[axes?: readonly number[] | null]> = op("transpose", (x, axes) =>
  apply("transpose", [x], { axes: checkAxes(axes ?? [], "transpose") }),
);

/** Removes the given axes, which must have size 1, or all that do. */
export const squeeze: Op<[axes?: Axes | null]> = op("squeeze", (x, axes) => {
  if (Array.isArray(axes) && axes.length === 0) return apply("identity", [x]);
  return apply("squeeze", [x], { axes: checkAxes(axes ?? [], "squeeze") });
});

/** Adds an axis of size 1, which is `axis` (default 0) of the result. */
export const expandDims: Op<[axis?: Axes]> = op("expandDims", (x, axis) =>
  apply("expand_dims", [x], { axes: checkAxes(axis ?? 0, "expandDims") }),
);

function checkRange(range: unknown): Amount[] {
  const needed = "[start, stop] or [start, stop, step]";
  const parts = checkList(range as unknown[], "Each range of slice", needed);
  if (parts.length < 1 || parts.length > 3) throw mustBe("Each range of slice", needed, range);
  const [start, stop, step] = parts;
  const whole = (value: unknown) =>
    checkInteger(value, "Each number in a range of slice", -Infinity, Infinity);
  const checkEnd = (end: unknown): Amount => {
    // To the engine Infinity is an open end, so an end that is written out must stay finite.
    if (end === null || end === undefined) return Infinity;
    return end === Infinity || end === -Infinity ? Math.sign(end) * 2 ** 31 : amountOf(end, whole);
  };
  return [checkEnd(start), checkEnd(stop), amountOf(step ?? 1, whole)];
}

/**
 * Takes one range along each of `axes`.
 * @example slice(x, [0, 1], [[1, null], [null, null, -1]]) // x[1:, ::-1] in Python
 */
export const slice: Op<[axes: Axes, ranges: Range | readonly Range[]]> = op("slice", (x, axes, ranges) => {
  const axisList = checkAxes(axes, "slice");
  const given = checkList<unknown>(ranges, "The ranges of slice", "a list of [start, stop, step]");
  const rangeList = axisList.length === 1 && !Array.isArray(given[0]) ? [given] : given;
  if (rangeList.length !== axisList.length) {
    throw mustBe("The ranges of slice", `a list of ${axisList.length}, one for each axis`, ranges);
  }
  const listed: Amount[] = [];
  for (const [index, axis] of axisList.entries()) listed.push(axis, ...checkRange(rangeList[index]));
  return apply("slice", [x], { ranges: listed });
});

const MOST_LISTED_SIZES = 64;

/**
 * Makes each piece the middle one of three: what is before it, itself, and what is after. If every node held a long
 * list of sizes whole, memory would grow with the square of its length. `free` is the place of the -1, or -1.
 */
function splitInThirds(x: unknown, axis: number, lengths: readonly number[], free: number) {
  const total = lengths.reduce((sum, length) => sum + Math.max(length, 0), 0);
  let end = 0;
  return lengths.map((length, index) => {
    const start = end;
    end += Math.max(length, 0);
    const before = free >= 0 && free < index ? -1 : start;
    const after = free > index ? -1 : total - end;
    return apply("split", [x], { axis, index: 1, count: 3, sizes: [before, length, after] });
  });
}

/** Cuts `axis` (default 0) into a number of equal pieces, or pieces of the given sizes, one of which may be -1. */
export const split: Op<[countOrSizes: number | readonly Size[], axis?: number], "list"> = op(
  "split",
  (x, countOrSizes, axis) => {
    const equal = typeof countOrSizes !== "object" || countOrSizes === null;
    const list = equal ? [] : asList(countOrSizes, "The sizes of split");
    const pieces =
      countOrSizes instanceof Node ? countOrSizes.shape?.[0] : equal ? countOrSizes : list.length;
    const count = checkInteger(pieces, "The number of pieces of split", 1, Infinity);
    if (count > MAX_PIECES)
      throw mustBe("The number of pieces of split", `at most ${MAX_PIECES}`, count, "limit");
    const along = checkAxis(axis ?? 0, "split");
    const sizes = list.map((size) => sizeOf(size, "Each size of split", -1));
    const whole = graphAmong(sizes) ? x : readOnce("split", x);
    const free = sizes.indexOf(-1);
    if (sizes.length > MOST_LISTED_SIZES && !graphAmong(sizes) && free === sizes.lastIndexOf(-1))
      return allOrNothing([x], () => splitInThirds(whole, along, sizes as number[], free));
    return allOrNothing([x, ...sizes], () =>
      Array.from({ length: count }, (_, index) =>
        apply("split", [whole], { axis: along, index, count, sizes }),
      ),
    );
  },
);

const PAD_MODES = ["reflect", "edge", "wrap"] as const;
export type PadMode = (typeof PAD_MODES)[number];

/**
 * Adds cells of `value` (default 0) before and after each axis. "reflect", "edge" or "wrap" fills them from x.
 * @example pad(x, [[0, 0], [1, 2]])
 */
export const pad: Op<[amounts: readonly (readonly Size[])[], value?: Operand | PadMode]> = op(
  "pad",
  (x, amounts, value) => {
    const what = "The amounts of pad";
    const needed = "a [before, after] for each axis";
    const sizes: Amount[] = [];
    for (const pair of checkList(amounts, what, needed)) {
      if (!Array.isArray(pair) || pair.length !== 2) throw mustBe(what, needed, pair);
      sizes.push(sizeOf(pair[0], "Each amount of pad"), sizeOf(pair[1], "Each amount of pad"));
    }
    if (typeof value !== "string") return apply("pad", [x, value ?? 0], { amounts: sizes });
    return apply(`pad_${checkChoice(value, PAD_MODES, "The mode of pad")}`, [x], { amounts: sizes });
  },
);

/** Picks the items at `indices` along `axis` (default 0). A negative index counts from the end. */
export const gather: Op<[indices: Operand, axis?: number]> = op("gather", (x, indices, axis) =>
  apply("gather", [x, indices], { axis: checkAxis(axis ?? 0, "gather") }),
);

/** Turns each index into a row of `depth` zeros with a 1 at that index. */
export const oneHot: Op<[depth: Size, options?: DTypeOption]> = op("oneHot", (indices, depth, options) => {
  const asked = optionalDtype(checkOptions(options, ["dtype"], "oneHot").dtype, "oneHot");
  const dtype = asked ?? floatAmong([indices, depth]);
  return apply("one_hot", [indices], { dtype, depth: sizeOf(depth, "The depth of oneHot") });
});

/** The shape, as an int32 vector. */
export const shapeOf: Op = op("shapeOf", (x) => apply("shape_of", [x]));
/** Zeros of the same shape and dtype. */
export const zerosLike: Op = op("zerosLike", (x) => apply("zeros_like", [x]));
/** Ones of the same shape and dtype. */
export const onesLike: Op = op("onesLike", (x) => apply("ones_like", [x]));

/** Sums `g` down to the shape of `like`: the reverse of broadcasting. */
export const sumToShapeOf: Op<[like: Operand]> = op("sumToShapeOf", (g, like) =>
  apply("sum_to_shape", [g, like]),
);

/** Repeats `g` to fill the shape of `like`. */
export const broadcastLike: Op<[like: Operand]> = op("broadcastLike", (g, like) =>
  apply("broadcast_like", [g, like]),
);
