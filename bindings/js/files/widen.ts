// Reads the element types that files have and the engine lacks, each into a dtype that holds it exactly.

import type { DType, TensorData } from "../base/dtype.ts";
import { LazygradError, show } from "../base/errors.ts";
import { checkRank, countElements } from "../values/shape.ts";
import { makeTensor, type Tensor } from "../values/tensor.ts";
import { tensorFromBytes } from "./bytes.ts";
import { DTYPE_CODES, type StoredTensor } from "./safetensors.ts";

type Widening = [dtype: DType, read: (buffer: ArrayBuffer, name: string) => TensorData];

/** The value of a small float's bits, where they stand for neither NaN nor an infinity. */
function finite(bits: number, exponentBits: number, fractionBits: number, bias: number): number {
  const exponent = (bits >> fractionBits) & ((1 << exponentBits) - 1);
  const fraction = (bits & ((1 << fractionBits) - 1)) / (1 << fractionBits);
  const magnitude = exponent ? (1 + fraction) * 2 ** (exponent - bias) : fraction * 2 ** (1 - bias);
  return bits >> (exponentBits + fractionBits) ? -magnitude : magnitude;
}

function half(bits: number): number {
  if ((bits & 0x7c00) !== 0x7c00) return finite(bits, 5, 10, 15);
  if (bits & 0x3ff) return Number.NaN;
  return bits >> 15 ? -Infinity : Infinity;
}

/** A large tensor is read through a table of all bit patterns. */
function smallFloats(buffer: ArrayBuffer, width: 8 | 16, decode: (bits: number) => number): Float32Array {
  const patterns = width === 8 ? new Uint8Array(buffer) : new Uint16Array(buffer);
  if (patterns.length < 2 ** width) return Float32Array.from(patterns, decode);
  const table = new Float32Array(2 ** width).map((_, bits) => decode(bits));
  const values = new Float32Array(patterns.length);
  for (let i = 0; i < values.length; i++) values[i] = table[patterns[i]];
  return values;
}

function float8(decode: (bits: number) => number): Widening {
  return ["float32", (buffer) => smallFloats(buffer, 8, decode)];
}

/** A bfloat16 is the upper half of a float32. */
function brainFloats(buffer: ArrayBuffer): Float32Array {
  const words = new Uint32Array(new Uint16Array(buffer));
  for (let i = 0; i < words.length; i++) words[i] <<= 16;
  return new Float32Array(words.buffer);
}

function unsigned64(buffer: ArrayBuffer, name: string): BigInt64Array {
  const values = new BigInt64Array(buffer);
  if (values.every((value) => value >= 0n)) return values;
  throw new LazygradError("format", `The tensor ${show(name)} is U64, and has values too large for int64.`);
}

const WIDENINGS: Record<string, Widening | undefined> = {
  F16: ["float32", (buffer) => smallFloats(buffer, 16, half)],
  BF16: ["float32", brainFloats],
  F8_E5M2: float8((bits) => half(bits << 8)),
  F8_E4M3: float8((bits) => ((bits & 0x7f) === 0x7f ? Number.NaN : finite(bits, 4, 3, 7))),
  F8_E5M2FNUZ: float8((bits) => (bits === 0x80 ? Number.NaN : finite(bits, 5, 2, 16))),
  F8_E4M3FNUZ: float8((bits) => (bits === 0x80 ? Number.NaN : finite(bits, 4, 3, 8))),
  F8_E8M0: float8((bits) => (bits === 0xff ? Number.NaN : 2 ** (bits - 127))),
  I8: ["int32", (buffer) => new Int32Array(new Int8Array(buffer))],
  U8: ["int32", (buffer) => new Int32Array(new Uint8Array(buffer))],
  I16: ["int32", (buffer) => new Int32Array(new Int16Array(buffer))],
  U16: ["int32", (buffer) => new Int32Array(new Uint16Array(buffer))],
  U32: ["int64", (buffer) => BigInt64Array.from(new Uint32Array(buffer), BigInt)],
  U64: ["int64", unsigned64],
};

/** The dtype that a safetensors type is read as, if it can be. */
export function dtypeFor(code: string): DType | undefined {
  return (
    WIDENINGS[code]?.[0] ?? (Object.keys(DTYPE_CODES) as DType[]).find((dtype) => DTYPE_CODES[dtype] === code)
  );
}

export function widen({ dtype: code, shape, bytes }: StoredTensor, name: string): Tensor {
  const [dtype, read] = [dtypeFor(code), WIDENINGS[code]?.[1]];
  const what = `The tensor ${show(name)}`;
  if (!dtype) throw new LazygradError("format", `${what} is ${code}, which lazygrad has no dtype for.`);
  if (!read) return tensorFromBytes(bytes, dtype, shape, name);
  checkRank(shape.length, what);
  countElements(shape, dtype, what);
  return makeTensor(read(bytes.slice().buffer, name), shape, dtype);
}
