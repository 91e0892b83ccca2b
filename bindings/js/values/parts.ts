// Tensors in the form that postMessage() and structuredClone() leave them in.
import { isRecord } from "../base/arguments.ts";
import { dtypeOfArray, type TensorData } from "../base/dtype.ts";
import { mustBe } from "../base/errors.ts";
import { checkShape, requireElements, type Shape } from "./shape.ts";
import { makeTensor, Tensor } from "./tensor.ts";

/** A flat typed array and its shape. */
export interface TensorParts {
  readonly data: ArrayBufferView & ArrayLike<number | bigint>;
  readonly shape: Shape;
}

/** Parts as a tensor that borrows their array until it is copied. Any other value as it is. */
export function fromParts(value: unknown): unknown {
  if (value instanceof Tensor || Array.isArray(value) || !isRecord(value) || !("data" in value)) return value;
  const { data, shape } = value;
  // Bytes are integers, unless they say that they were a bool tensor's.
  const dtype = value.dtype === "bool" && data instanceof Uint8Array ? "bool" : dtypeOfArray(data);
  if (!dtype) throw mustBe("the data of { data, shape }", "a typed array", data);
  const sizes = checkShape(shape, "{ data, shape }");
  requireElements(sizes, dtype, (data as TensorData).length);
  return makeTensor(data as TensorData, sizes, dtype);
}
