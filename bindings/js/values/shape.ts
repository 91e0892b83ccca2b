import { checkList } from "../base/arguments.ts";
import { type DType, elementBytes } from "../base/dtype.ts";
import { LazygradError, mustBe, showShape } from "../base/errors.ts";
import { MAX_RANK, MAX_TENSOR_BYTES } from "../engine/abi.ts";

/** The size of each axis. */
export type Shape = readonly number[];
/** A shape in which null is a size that only a run's feeds decide. */
export type PartialShape = readonly (number | null)[];

export function checkRank(rank: number, what: string): void {
  if (rank > MAX_RANK)
    throw new LazygradError("limit", `${what} has more than the limit of ${MAX_RANK} axes.`);
}

export function checkSize(size: unknown, what: string, low = 0): number {
  const number = typeof size === "bigint" ? Number(size) : size;
  if (typeof number !== "number" || !Number.isInteger(number)) throw mustBe(what, "a whole number", size);
  if (number < low) throw mustBe(what, `at least ${low}`, size, "shape");
  if (number >= 2 ** 31) throw mustBe(what, `within the limit of ${2 ** 31 - 1}`, size, "limit");
  return number + 0; // turns -0 into 0
}

function sizesOf(shape: unknown, owner: string): unknown[] {
  const what = `The shape of ${owner}`;
  const sizes = typeof shape === "number" ? [shape] : checkList(shape as unknown[], what, "a list of sizes");
  checkRank(sizes.length, what);
  return sizes;
}

export function checkShape(shape: unknown, owner: string): Shape {
  return sizesOf(shape, owner).map((size) => checkSize(size, `Each size in the shape of ${owner}`));
}

/** As checkShape(), but null is any size, and no shape at all is any rank. */
export function checkPartialShape(shape: unknown, owner: string): PartialShape | null {
  if (shape === undefined || shape === null) return null;
  const what = `Each size in the shape of ${owner} (write null for any size)`;
  return sizesOf(shape, owner).map((size) => (size === null ? null : checkSize(size, what)));
}

/** The number of elements, which must be within the limit for one tensor. */
export function countElements(shape: Shape, dtype: DType, what: string): number {
  let count = 1;
  for (let axis = 0; axis < shape.length; axis++) count *= shape[axis];
  if (count * elementBytes(dtype) > MAX_TENSOR_BYTES) {
    const limit = `the limit of ${MAX_TENSOR_BYTES} bytes for one tensor`;
    throw new LazygradError(
      "limit",
      `${what} is ${dtype} of shape ${showShape(shape)}, which is past ${limit}.`,
    );
  }
  return count;
}

/** Checks that `count` flat values fill `shape` exactly. */
export function requireElements(shape: Shape, dtype: DType, count: number): void {
  const needed = countElements(shape, dtype, "The tensor");
  if (needed === count) return;
  throw new LazygradError(
    "shape",
    `A tensor of shape ${showShape(shape)} needs ${needed} values, but got ${count}.`,
  );
}

/** Whether `shape` is one of those that `declared` allows. */
export function fitsShape(shape: Shape, declared: PartialShape | null): boolean {
  if (!declared) return true;
  return (
    shape.length === declared.length && declared.every((size, axis) => size === null || size === shape[axis])
  );
}
