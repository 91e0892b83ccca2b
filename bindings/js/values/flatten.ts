// Reads the values that users write (numbers, nested lists, typed arrays, tensors) into flat arrays.
import {
  ARRAY_TYPES,
  type DType,
  dtypeOfArray,
  elementAt,
  isFloat,
  type Scalar,
  type TensorData,
} from "../base/dtype.ts";
import { LazygradError, mustBe, show, showShape } from "../base/errors.ts";
import { keepingMemoryWarm } from "../base/warm-memory.ts";
import { checkRank, countElements, fitsShape, type Shape } from "./shape.ts";
import { makeTensor, Tensor } from "./tensor.ts";

function isScalar(value: unknown): value is Scalar {
  return typeof value === "number" || typeof value === "boolean" || typeof value === "bigint";
}

function notNumbers(value: unknown, what: string): LazygradError {
  const got = show(value);
  const advice =
    {
      "a Node": " Run a node to get its value, or join nodes with stack().",
      "a SparseTensor": " Call toDense().",
    }[got] ?? "";
  const needed = "a number, a boolean, a BigInt, a nested list of them, a typed array or a tensor";
  return new LazygradError("argument", `${what} must be ${needed}, but got ${got}.${advice}`);
}

/** The shape that a value has if it is not ragged, which flatten() finds out. */
export function shapeOfValue(value: unknown, what: string): Shape {
  if (value instanceof Tensor) return value.shape;
  const shape: number[] = [];
  let first = value;
  for (; Array.isArray(first); first = first[0]) {
    checkRank(shape.push(first.length), what);
    if (first.length === 0) return shape;
  }
  if (first instanceof Tensor) shape.push(...first.shape);
  else if (dtypeOfArray(first)) shape.push((first as TensorData).length);
  else if (!isScalar(first)) throw notNumbers(first, what);
  checkRank(shape.length, what);
  return shape;
}

/** The dtype that a tensor or typed array, or a list of them, brings with it. Plain values have none. */
export function ownDtype(value: unknown): DType | undefined {
  let first = value;
  // The bound stops at a list that contains itself; shapeOfValue() reports it.
  for (let depth = 0; Array.isArray(first) && depth < 64; depth++) first = first[0];
  return first instanceof Tensor ? first.dtype : dtypeOfArray(first);
}

/** The dtype of plain values that meet no other: int64 with a BigInt, bool if all are booleans, else `numbers`. */
export function plainDtype(values: readonly unknown[], numbers: DType, what: string): DType {
  let bigints = false;
  let booleans = false;
  let others = false;
  const visit = (item: unknown, levels: number): void => {
    if (typeof item === "boolean") booleans = true;
    else if (typeof item === "bigint") bigints = true;
    else if (levels === 0 || !Array.isArray(item)) others = true;
    // A hole ends the walk, which a huge empty list would make slow; flatten() reports it.
    else for (let at = 0; at < item.length && item[at] !== undefined; at++) visit(item[at], levels - 1);
  };
  for (const value of values) {
    const shape = shapeOfValue(value, what);
    countElements(shape, "bool", what);
    visit(value, shape.length);
  }
  return bigints ? "int64" : booleans && !others ? "bool" : numbers;
}

function toElement(value: unknown, dtype: DType, what: string): number | bigint {
  if (value instanceof Tensor && value.rank === 0) return toElement(value.item(), dtype, what);
  if (!isScalar(value)) {
    throw typeof value === "object" && (Array.isArray(value) || ownDtype(value))
      ? ragged(what, "a number", value)
      : notNumbers(value, what);
  }
  if (isFloat(dtype)) return Number(value);
  if (dtype === "bool") return Number(value) === 0 ? 0 : 1;
  if (typeof value === "number" && !Number.isInteger(value)) {
    const advice = "Round it, or use cast() to work in floats.";
    throw new LazygradError(
      "dtype",
      `${what} has ${value}, but ${dtype} holds only whole numbers. ${advice}`,
    );
  }
  const whole = dtype === "int64" ? BigInt(value) : Number(value);
  const fits = typeof whole === "bigint" ? BigInt.asIntN(64, whole) === whole : (whole | 0) === whole;
  if (!fits) throw mustBe(what, `within the range of ${dtype}`, value, "dtype");
  return whole;
}

function ragged(what: string, needed: string, got: unknown): LazygradError {
  const found = got instanceof Tensor ? `a tensor of shape ${showShape(got.shape)}` : show(got);
  return new LazygradError("shape", `${what} is ragged: it has ${found} where the first has ${needed}.`);
}

function copyItems(
  items: ArrayLike<unknown>,
  count: number,
  target: TensorData,
  at: number,
  dtype: DType,
  what: string,
) {
  const floats = isFloat(dtype);
  for (let index = 0; index < count; index++) {
    const item = items[index];
    target[at + index] = floats && typeof item === "number" ? item : toElement(item, dtype, what);
  }
}

function copyArray(source: TensorData, target: TensorData, at: number, dtype: DType, what: string): void {
  const from = dtypeOfArray(source);
  const needsNoCheck = isFloat(dtype)
    ? from !== "int64"
    : dtype === "int32"
      ? from === "int32"
      : dtype === "int64" && source instanceof BigInt64Array;
  // An empty array may be a detached one, which set() would throw on.
  if (needsNoCheck && source.length > 0) (target as Float64Array).set(source as Float64Array, at);
  else copyItems(source, source.length, target, at, dtype, what);
}

/** Writes a value of `shape` to `target`, from element `at`, and returns where it ends. */
export function flatten(
  value: unknown,
  shape: Shape,
  target: TensorData,
  at: number,
  dtype: DType,
  what: string,
  axis = 0,
): number {
  if (value instanceof Tensor) {
    if (value.shape !== shape && !fitsShape(value.shape, shape.slice(axis))) {
      throw ragged(what, `shape ${showShape(shape.slice(axis))}`, value);
    }
    if (value.data.length !== value.size) {
      throw new LazygradError("deleted", `${what} is a tensor whose buffer was transferred away.`);
    }
    copyArray(value.data, target, at, dtype, what);
    return at + value.data.length;
  }
  if (axis === shape.length) {
    target[at] = toElement(value, dtype, what);
    return at + 1;
  }
  const count = shape[axis];
  const last = axis === shape.length - 1;
  if (Array.isArray(value) && value.length === count) {
    if (last) {
      copyItems(value, count, target, at, dtype, what);
      return at + count;
    }
    let end = at;
    for (let index = 0; index < count; index++)
      end = flatten(value[index], shape, target, end, dtype, what, axis + 1);
    return end;
  }
  if (!last || !dtypeOfArray(value) || (value as TensorData).length !== count) {
    throw ragged(what, `a list of ${count}`, value);
  }
  copyArray(value as TensorData, target, at, dtype, what);
  return at + count;
}

/** The array for a tensor of `shape`: zeros, or a copy of `source`, which is quicker than filling zeros. */
export function allocateData(shape: Shape, dtype: DType, what: string, source?: TensorData): TensorData {
  const count = countElements(shape, dtype, what);
  try {
    return keepingMemoryWarm(new ARRAY_TYPES[dtype](source ?? count));
  } catch (cause) {
    throw new LazygradError("memory", `There is no room for ${dtype} of shape ${showShape(shape)}.`, {
      cause,
    });
  }
}

/** A new tensor with the elements of `value`, converted to `dtype`. */
export function toTensor(value: unknown, dtype: DType, what: string): Tensor {
  const shape = shapeOfValue(value, what);
  // A Uint8Array may hold more than 0 and 1, so only the other arrays can be copied as they are.
  if (value instanceof ARRAY_TYPES[dtype] && dtype !== "bool" && value.length > 0) {
    return makeTensor(allocateData(shape, dtype, what, value), shape, dtype);
  }
  const data = allocateData(shape, dtype, what);
  flatten(value, shape, data, 0, dtype, what);
  return makeTensor(data, shape, dtype);
}

export type ElementFunction = (element: Scalar, index: number) => Scalar;

export function mapElements(tensor: Tensor, fn: ElementFunction): Tensor {
  const { shape, dtype } = tensor;
  const what = "The result of map's function";
  const data = allocateData(shape, dtype, what);
  const scalar: Shape = [];
  for (let index = 0; index < data.length; index++) {
    flatten(fn(elementAt(tensor, index), index), scalar, data, index, dtype, what);
  }
  return makeTensor(data, shape, dtype);
}
