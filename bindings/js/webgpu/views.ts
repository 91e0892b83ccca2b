// Where values are on the GPU, and how they are stored there. WGSL has neither bytes nor 64-bit numbers, so a bool
// takes a whole word, and an int64 or a float64 takes two.
import { ARRAY_TYPES, type DType, type TensorData } from "../base/dtype.ts";
import type { Node } from "../graph/graph.ts";
import type { Shape } from "../values/shape.ts";
import type { SparseTensor } from "../values/sparse.ts";

/** Every adapter accepts a binding that starts at a multiple of this. */
export const ALIGNMENT = 256;

/**
 * A buffer, named before it exists:
 * - the session's arena, with feeds and intermediate values;
 * - the session's status, where a failed check leaves its findings;
 * - the plan's table, with its small constants and each dispatch's parameters;
 * - a variable's or a large constant's own.
 */
export type Home = "arena" | "status" | "table" | Node;

/** A range of bytes that can be bound to a shader. */
export interface Place {
  home: Home;
  offset: number;
  bytes: number;
}

/** Four words: the number of the check that failed or 0, the element's position, and the element. */
export const STATUS: Place = { home: "status", offset: 0, bytes: 16 };

/** A strided window on a place. `strides` and `offset` count elements. */
export interface View {
  place: Place;
  dtype: DType;
  shape: Shape;
  strides: readonly number[];
  offset: number;
  /** The words of a constant with one element. A kernel takes it as a parameter, which saves a binding. */
  literal?: Uint32Array;
  /** The node that computed or holds it, unless it is fed. */
  origin?: Node;
  /** A sparse matrix stays on the CPU: this is the matrix, or its place among the feeds. */
  matrix?: SparseTensor | number;
}

export const sizeOf = (shape: Shape): number => shape.reduce((size, length) => size * length, 1);

export const wordsOf = (dtype: DType): number => (dtype.endsWith("64") ? 2 : 1);

export const bytesOf = (dtype: DType, shape: Shape): number => 4 * wordsOf(dtype) * sizeOf(shape);

export const roundUp = (size: number, unit: number): number => Math.ceil(size / unit) * unit;

export const stridesOf = (shape: Shape): number[] => shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));

/** A place read in row-major order. */
export function viewOf(place: Place, dtype: DType, shape: Shape): View {
  return { place, dtype, shape, strides: stridesOf(shape), offset: 0 };
}

export function isContiguous({ shape, strides }: View): boolean {
  return stridesOf(shape).every((stride, axis) => shape[axis] === 1 || stride === strides[axis]);
}

/** The same elements, repeated to fill `shape`. */
export function broadcast(view: View, shape: Shape): View {
  const added = shape.length - view.shape.length;
  const strides = shape.map((_, axis) => (view.shape[axis - added] > 1 ? view.strides[axis - added] : 0));
  return { ...view, shape, strides };
}

/** Those axes of a view, or of anything with strides, whose numbers `keeps` accepts. */
export function axesOf<V extends Pick<View, "shape" | "strides">>(
  view: V,
  keeps: (axis: number) => boolean,
): V {
  const kept = (list: readonly number[]) => list.filter((_, axis) => keeps(axis));
  return { ...view, shape: kept(view.shape), strides: kept(view.strides) };
}

/** An axis counted from the front. A scalar's "last axis" is 0, which it does not have. */
export const axisIndex = (axis: number, rank: number): number => (axis < 0 ? Math.max(axis + rank, 0) : axis);

export function isSamePlace(a: Place, b: Place): boolean {
  return a.home === b.home && a.offset === b.offset;
}

export function toWords(dtype: DType, data: TensorData): Uint32Array {
  if (dtype === "bool") return new Uint32Array(data as Uint8Array);
  return new Uint32Array(data.buffer, data.byteOffset, data.byteLength / 4);
}

export function fromWords(dtype: DType, words: ArrayBuffer): TensorData {
  return dtype === "bool" ? new Uint8Array(new Uint32Array(words)) : new ARRAY_TYPES[dtype](words);
}

/** The words of one number. An integer type takes the nearest number that it has. */
export function wordsOfNumber(dtype: DType, value: number): Uint32Array {
  const data = new ARRAY_TYPES[dtype](1);
  if (dtype === "int32") data[0] = Math.min(Math.max(value, -(2 ** 31)), 2 ** 31 - 1);
  else if (dtype !== "int64") data[0] = value;
  else data[0] = value >= 2 ** 63 ? 2n ** 63n - 1n : BigInt(Math.max(value, -(2 ** 63)));
  return toWords(dtype, data);
}

/** Visits where each element of a view is, in row-major order. */
export function forEachOffset(
  { shape, strides, offset }: Pick<View, "shape" | "strides" | "offset">,
  visit: (offset: number, index: number) => void,
): void {
  let index = 0;
  const walk = (axis: number, at: number): void => {
    if (axis === shape.length) visit(at, index++);
    else for (let step = 0; step < shape[axis]; step++) walk(axis + 1, at + step * strides[axis]);
  };
  walk(0, offset);
}
