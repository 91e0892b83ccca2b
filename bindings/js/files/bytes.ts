// Tensors as the little-endian bytes that files hold.

import { ARRAY_TYPES, type DType, elementBytes } from "../base/dtype.ts";
import { LazygradError, mustBe, show, showShape } from "../base/errors.ts";
import { checkRank } from "../values/shape.ts";
import { makeTensor, type Tensor } from "../values/tensor.ts";

/** The contents of a file. */
export type Bytes = ArrayBufferLike | ArrayBufferView;

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function checkBytes(value: Bytes, what: string, needed = "the bytes of a file"): Uint8Array {
  if (ArrayBuffer.isView(value)) return bytesOf(value);
  // By name, because a buffer from another realm is no instance of this one's class.
  if (/^\[object (Shared)?ArrayBuffer]$/.test(Object.prototype.toString.call(value)))
    return new Uint8Array(value);
  throw mustBe(what, `${needed}, such as a Uint8Array or an ArrayBuffer`, value);
}

/** Copies the bytes, which need not be aligned. */
export function tensorFromBytes(bytes: Uint8Array, dtype: DType, shape: number[], name: string): Tensor {
  const what = `the tensor ${show(name)}`;
  checkRank(shape.length, what);
  const needed = shape.reduce((product, size) => product * size, elementBytes(dtype));
  if (needed !== bytes.length) {
    const message = `${what} is ${dtype} ${showShape(shape)} and so needs ${needed} bytes, but has ${bytes.length}`;
    throw new LazygradError("format", message);
  }
  const copy = dtype === "bool" ? bytes.map((byte) => Number(byte !== 0)) : bytes.slice();
  return makeTensor(new ARRAY_TYPES[dtype](copy.buffer), shape, dtype);
}
