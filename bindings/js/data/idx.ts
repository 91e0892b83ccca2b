import { checkCount, checkOptions } from "../base/arguments.ts";
import type { DType } from "../base/dtype.ts";
import { LazygradError } from "../base/errors.ts";
import { type Bytes, bytesOf, checkBytes } from "../files/bytes.ts";
import { mistakenFile } from "../files/mistaken.ts";
import { tensor } from "../ops/makers.ts";
import { checkShape } from "../values/shape.ts";
import type { Tensor } from "../values/tensor.ts";

export interface IdxOptions {
  /** The tensor's dtype. Without it floats keep theirs, and integers become int32. */
  dtype?: DType | undefined;
}

type Elements = Uint8Array | Int8Array | Int16Array | Int32Array | Float32Array | Float64Array;

interface ElementType {
  array: { new (length: number): Elements; BYTES_PER_ELEMENT: number };
  dtype: DType;
  /** Reads big-endian, as IDX is written. */
  get: "getUint8" | "getInt8" | "getInt16" | "getInt32" | "getFloat32" | "getFloat64";
}

const ELEMENT_TYPES = new Map<number, ElementType>([
  [0x08, { array: Uint8Array, dtype: "int32", get: "getUint8" }],
  [0x09, { array: Int8Array, dtype: "int32", get: "getInt8" }],
  [0x0b, { array: Int16Array, dtype: "int32", get: "getInt16" }],
  [0x0c, { array: Int32Array, dtype: "int32", get: "getInt32" }],
  [0x0d, { array: Float32Array, dtype: "float32", get: "getFloat32" }],
  [0x0e, { array: Float64Array, dtype: "float64", get: "getFloat64" }],
]);

function malformed(problem: string): never {
  throw new LazygradError("format", `parseIdx: ${problem}.`);
}

function readHeader(view: DataView): { type: ElementType; shape: number[]; start: number } {
  if (view.byteLength < 4) malformed(`the file has ${view.byteLength} bytes, too few for an IDX header`);
  const other = mistakenFile(bytesOf(view));
  if (other) malformed(`the file is ${other}`);
  if (view.getUint16(0) !== 0) malformed("this is not an IDX file, which starts with two zero bytes");
  const type = ELEMENT_TYPES.get(view.getUint8(2));
  if (!type) malformed(`0x${view.getUint8(2).toString(16)} is not an IDX element type`);
  const rank = view.getUint8(3);
  const start = 4 + 4 * rank;
  if (view.byteLength < start) malformed(`the file ends inside the sizes of its ${rank} dimensions`);
  return { type, start, shape: Array.from({ length: rank }, (_, axis) => view.getUint32(4 + 4 * axis)) };
}

/** Reads the IDX format of MNIST and Fashion-MNIST, uncompressed. */
export function parseIdx(source: Bytes, options: IdxOptions = {}): Tensor {
  checkCount("parseIdx", arguments, 2);
  const { dtype } = checkOptions(options, ["dtype"], "parseIdx");
  const bytes = checkBytes(source, "The file of parseIdx");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const { type, shape, start } = readHeader(view);

  // The sizes are checked against the file before they decide any allocation.
  const width = type.array.BYTES_PER_ELEMENT;
  const promised = shape.reduce((product, size) => product * BigInt(size), BigInt(width));
  const held = bytes.length - start;
  if (promised !== BigInt(held)) {
    malformed(`the shape [${shape.join(", ")}] needs ${promised} bytes of data, but the file has ${held}`);
  }
  checkShape(shape, "the IDX file");

  let values: Elements = bytes.subarray(start);
  if (type.array !== Uint8Array) {
    values = new type.array(held / width);
    for (let i = 0; i < values.length; i++) values[i] = view[type.get](start + i * width);
  }
  return tensor(values, { shape, dtype: dtype ?? type.dtype });
}
