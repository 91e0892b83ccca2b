import { checkChoice } from "./arguments.ts";

/** The type of a tensor's elements. */
export type DType = "float32" | "float64" | "int32" | "int64" | "bool";
/** The dtypes that have gradients. */
export type FloatDType = "float32" | "float64";
/** One element: a BigInt in int64, a boolean in bool, and otherwise a number. */
export type Scalar = number | boolean | bigint;
/** The typed array that holds a tensor's elements. */
export type TensorData = Float32Array | Float64Array | Int32Array | BigInt64Array | Uint8Array;

// biome-ignore lint/suspicious/noExplicitAny: only a run knows the dtype, and `number | bigint` suits no arithmetic.
type Element = any;
type Visitor<Result> = (element: Element, index: number, array: Elements) => Result;

/** A tensor's typed array, whose elements can be used as the numbers or BigInts that they are, without a cast. */
export type Elements = {
  [index: number]: Element;
  [Symbol.iterator](): IterableIterator<Element>;
  values(): IterableIterator<Element>;
  entries(): IterableIterator<[number, Element]>;
  at(index: number): Element;
  includes(element: Element, from?: number): boolean;
  indexOf(element: Element, from?: number): number;
  set(source: ArrayLike<Element>, offset?: number): void;
  fill(element: Element, start?: number, end?: number): Elements;
  slice(start?: number, end?: number): Elements;
  subarray(start?: number, end?: number): Elements;
  sort(compare?: (a: Element, b: Element) => number): Elements;
  map(fn: Visitor<Element>): Elements;
  filter(fn: Visitor<unknown>): Elements;
  find(fn: Visitor<unknown>): Element;
  findIndex(fn: Visitor<unknown>): number;
  every(fn: Visitor<unknown>): boolean;
  some(fn: Visitor<unknown>): boolean;
  forEach(fn: Visitor<void>): void;
  reduce<Total = Element>(
    fn: (total: Total, ...visit: Parameters<Visitor<void>>) => Total,
    start?: Total,
  ): Total;
} & TensorData;

export type DataOf<D extends DType> = {
  float32: Float32Array;
  float64: Float64Array;
  int32: Int32Array;
  int64: BigInt64Array;
  bool: Uint8Array;
}[D];

/** In the order of lg_dtype. */
export const DTYPES: readonly DType[] = ["float32", "float64", "int32", "int64", "bool"];

interface ArrayType {
  new (source: number | ArrayBufferLike | TensorData): TensorData;
  readonly BYTES_PER_ELEMENT: number;
}

export const ARRAY_TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  int64: BigInt64Array,
  bool: Uint8Array,
} as Record<DType, ArrayType>;

/** The ends of each dtype's range. */
export const EXTREMES: Record<DType, Record<"lowest" | "highest", number | bigint | boolean>> = {
  float32: { lowest: -Infinity, highest: Infinity },
  float64: { lowest: -Infinity, highest: Infinity },
  int32: { lowest: -(2 ** 31), highest: 2 ** 31 - 1 },
  int64: { lowest: -(2n ** 63n), highest: 2n ** 63n - 1n },
  bool: { lowest: false, highest: true },
};

// By name, because an array from another realm, such as an iframe, is no instance of this one's classes.
const DTYPE_OF_ARRAY: Record<string, DType | undefined> = {
  Float16Array: "float32",
  Float32Array: "float32",
  Float64Array: "float64",
  Int8Array: "int32",
  Uint8Array: "int32",
  Uint8ClampedArray: "int32",
  Int16Array: "int32",
  Uint16Array: "int32",
  Int32Array: "int32",
  Uint32Array: "int64",
  BigInt64Array: "int64",
  BigUint64Array: "int64",
};

/** The dtype that a typed array becomes, or undefined for any other value. */
export function dtypeOfArray(value: unknown): DType | undefined {
  return ArrayBuffer.isView(value) ? DTYPE_OF_ARRAY[(value as TensorData)[Symbol.toStringTag]] : undefined;
}

export function elementBytes(dtype: DType): number {
  return dtype === "float32" || dtype === "int32" ? 4 : dtype === "bool" ? 1 : 8;
}

export function isFloat(dtype: DType | null | undefined): dtype is FloatDType {
  return dtype === "float32" || dtype === "float64";
}

export function checkDtype(value: unknown, owner: string): DType {
  return checkChoice(value, DTYPES, `The dtype of ${owner}`);
}

export function optionalDtype(value: unknown, owner: string): DType | undefined {
  return value === undefined ? undefined : checkDtype(value, owner);
}

export function checkFloatDtype(value: unknown, owner: string): FloatDType {
  return checkChoice(value, ["float32", "float64"], `The dtype of ${owner}`);
}

export function elementAt({ data, dtype }: { data: TensorData; dtype: DType }, index: number): Scalar {
  return dtype === "bool" ? data[index] !== 0 : data[index];
}
