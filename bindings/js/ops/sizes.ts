// Axes, shapes and sizes, checked for use as an op's settings.

import { checkInteger, isRecord } from "../base/arguments.ts";
import { dtypeOfArray } from "../base/dtype.ts";
import { LazygradError, mustBe } from "../base/errors.ts";
import { MAX_RANK } from "../engine/abi.ts";
import { Node } from "../graph/graph.ts";
import type { Amount } from "../graph/settings.ts";
import { checkRank, checkSize } from "../values/shape.ts";
import { Tensor } from "../values/tensor.ts";

/** One axis or several. A negative axis counts from the end. */
export type Axes = number | readonly number[];
/** A size: a whole number, or an integer node computed from shapes and constants. */
export type Size = number | Node | Tensor;
/** A list of sizes, or one integer vector such as `shapeOf(x)`. */
export type ShapeArgument = Size | readonly Size[] | Int32Array;

export const MAX_PIECES = 65536;

export function checkAxis(axis: unknown, owner: string): number {
  const what = `The axis of ${owner}`;
  if (isRecord(axis))
    throw mustBe(what, "a number such as 0 or -1, written bare and before any options", axis);
  return checkInteger(axis, what);
}

/** A list, typed array or vector tensor as a list, and anything else as a list of one. */
export function asList(value: unknown, what: string): unknown[] {
  const items = value instanceof Tensor && value.rank === 1 ? value.data : value;
  if (!Array.isArray(items) && !dtypeOfArray(items)) return [items];
  const list = items as ArrayLike<unknown>;
  if (list.length > MAX_PIECES) throw mustBe(what, `at most ${MAX_PIECES} long`, value, "limit");
  return Array.from(list);
}

export function checkAxes(axes: unknown, owner: string): number[] {
  const what = `The axes of ${owner}`;
  const list = asList(axes, what);
  if (list.length > MAX_RANK) throw mustBe(what, `at most ${MAX_RANK}`, axes);
  return list.map((axis) => checkAxis(axis, owner));
}

/** The settings of an op that takes all axes unless some are named. */
export function overAxes(axes: unknown, name: string): { all: boolean; axes: number[] } {
  if (isRecord(axes)) {
    throw new LazygradError(
      "argument",
      `${name} takes its axes before any options, as in ${name}(x, 0) or ${name}(x, null).`,
    );
  }
  const all = axes === undefined || axes === null;
  return { all, axes: all ? [] : checkAxes(axes, name) };
}

/** A node as it is, and otherwise a number that passes `check`. */
export function amountOf(size: unknown, check: (size: unknown) => number): Amount {
  if (size instanceof Node) return size;
  return check(size instanceof Tensor && size.size === 1 ? size.item() : size);
}

export function sizeOf(size: unknown, what: string, low = 0): Amount {
  return amountOf(size, (number) => checkSize(number, what, low));
}

export function sizesOf(shape: unknown, owner: string, low = 0): Amount[] {
  const what = `The shape of ${owner}`;
  if (shape === undefined || shape === null) throw mustBe(what, "a list of sizes", shape);
  const sizes = asList(shape, what);
  checkRank(sizes.length, what);
  const name = low < 0 ? "Each size (write -1 for one to be worked out)" : "Each size";
  return sizes.map((size) => sizeOf(size, `${name} in the shape of ${owner}`, low));
}
