// Axes, shapes and sizes, as the attributes and extra inputs that docs/kinds.md describes.
import { checkInteger, isRecord } from "../base/arguments.ts";
import { dtypeOfArray } from "../base/dtype.ts";
import { mustBe } from "../base/errors.ts";
import { MAX_RANK } from "../engine/abi.ts";
import { Node } from "../graph/graph.ts";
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

/** Collects the attributes of a sized kind. A node leaves a NaN, which the engine fills from its value. */
export class Sizes {
  readonly numbers: number[];
  readonly nodes: Node[] = [];
  readonly #owner: string;

  constructor(owner: string, ...leading: number[]) {
    this.#owner = owner;
    this.numbers = leading;
  }

  /** Adds a node, or a number that passes `check`. */
  add(size: unknown, check: (size: unknown) => number): this {
    if (size instanceof Node) this.nodes.push(size);
    const single = size instanceof Tensor && size.size === 1 ? size.item() : size;
    this.numbers.push(size instanceof Node ? Number.NaN : check(single));
    return this;
  }

  size(size: unknown, name: string, low = 0): this {
    return this.add(size, (number) => checkSize(number, `${name} of ${this.#owner}`, low));
  }

  shape(shape: unknown, low = 0): this {
    const what = `The shape of ${this.#owner}`;
    if (shape === undefined || shape === null) throw mustBe(what, "a list of sizes", shape);
    const sizes = asList(shape, what);
    checkRank(sizes.length, what);
    const name = low < 0 ? "Each size (write -1 for one to be worked out)" : "Each size";
    for (const size of sizes) this.size(size, `${name} in the shape`, low);
    return this;
  }
}
