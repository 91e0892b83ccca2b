// The safetensors format: the length of a JSON header, the header, and then the tensors' bytes.
import { isRecord } from "../base/arguments.ts";
import { type DType, elementBytes } from "../base/dtype.ts";
import { LazygradError, show, showShape } from "../base/errors.ts";
import type { Tensor } from "../values/tensor.ts";
import { bytesOf } from "./bytes.ts";
import { mistakenFile } from "./mistaken.ts";

export const METADATA_KEY = "__metadata__";
export const DTYPE_CODES: Record<DType, string> = {
  float32: "F32",
  float64: "F64",
  int32: "I32",
  int64: "I64",
  bool: "BOOL",
};
const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 100_000_000;

export interface StoredTensor {
  /** As the format spells it, such as "F32". */
  dtype: string;
  shape: number[];
  bytes: Uint8Array;
}

export function writeSafetensors(
  tensors: Map<string, Tensor>,
  metadata: Record<string, string>,
): Uint8Array<ArrayBuffer> {
  // With the widest elements first, every tensor is aligned and no gap is needed.
  const sorted = [...tensors].sort(([, a], [, b]) => elementBytes(b.dtype) - elementBytes(a.dtype));
  let size = 0;
  const entries = sorted.map(([key, { dtype, shape, nbytes }]) => {
    size += nbytes;
    return [key, { dtype: DTYPE_CODES[dtype], shape, data_offsets: [size - nbytes, size] }];
  });
  const header = new TextEncoder().encode(
    JSON.stringify(Object.fromEntries([[METADATA_KEY, metadata], ...entries])),
  );
  let offset = LENGTH_BYTES + Math.ceil(header.length / 8) * 8;
  const file = new Uint8Array(offset + size).fill(" ".charCodeAt(0), 0, offset);
  new DataView(file.buffer).setBigUint64(0, BigInt(offset - LENGTH_BYTES), true);
  file.set(header, LENGTH_BYTES);
  for (const [, { data }] of sorted) {
    file.set(bytesOf(data), offset);
    offset += data.byteLength;
  }
  return file;
}

function damaged(reason: string): LazygradError {
  return new LazygradError("format", `This is not a safetensors file, or it is damaged: ${reason}.`);
}

function readHeader(file: Uint8Array): { header: Record<string, unknown>; data: Uint8Array } {
  if (file.length < LENGTH_BYTES) throw damaged(`it has only ${file.length} bytes`);
  const length = Number(new DataView(file.buffer, file.byteOffset).getBigUint64(0, true));
  const end = LENGTH_BYTES + length;
  if (end > file.length) {
    const other = mistakenFile(file);
    throw damaged(other ? `it is ${other}` : `its header would end at byte ${end} of ${file.length}`);
  }
  if (length > MAX_HEADER_BYTES) {
    throw new LazygradError(
      "limit",
      `A safetensors header may have ${MAX_HEADER_BYTES} bytes, but this has ${length}.`,
    );
  }
  let header: unknown;
  try {
    header = JSON.parse(
      new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(file.slice(LENGTH_BYTES, end)),
    );
  } catch {
    throw damaged("its header is not JSON");
  }
  if (!isRecord(header)) throw damaged("its header is not a JSON object");
  return { header, data: file.subarray(end) };
}

function isCounts(value: unknown): value is number[] {
  return Array.isArray(value) && value.every((item) => Number.isSafeInteger(item) && item >= 0);
}

function readEntry(key: string, entry: unknown) {
  const { dtype, shape, data_offsets: offsets } = isRecord(entry) ? entry : ({} as Record<string, unknown>);
  // The first number in a dtype's name is its width in bits.
  const bits =
    typeof dtype === "string" &&
    (dtype === "BOOL" ? 8 : Number(/^(?:BF|[FIUC])(4|6|8|16|32|64)(?:_\w+)?$/.exec(dtype)?.[1]));
  if (!bits || !isCounts(shape) || !isCounts(offsets) || offsets.length !== 2) {
    throw damaged(`${show(key)} lacks a valid dtype, shape or data_offsets`);
  }
  const [start, end] = offsets;
  if (shape.reduce((product, size) => product * size, bits) !== 8 * (end - start)) {
    throw damaged(`${show(key)} is ${dtype} ${showShape(shape.slice(0, 20))}, but has ${end - start} bytes`);
  }
  return { key, dtype, shape, start, end };
}

export function readSafetensors(file: Uint8Array): {
  tensors: Map<string, StoredTensor>;
  metadata: Record<string, string>;
} {
  const { header, data } = readHeader(file);
  const metadata = header[METADATA_KEY] ?? {};
  if (!isRecord(metadata) || Object.values(metadata).some((value) => typeof value !== "string")) {
    throw damaged("its metadata is not all text");
  }
  const entries = Object.entries(header).flatMap(([key, entry]) =>
    key === METADATA_KEY ? [] : readEntry(key, entry),
  );
  const tensors = new Map<string, StoredTensor>();
  let covered = 0;
  for (const { key, dtype, shape, start, end } of entries.sort(
    (a, b) => a.start - b.start || a.end - b.end,
  )) {
    if (start !== covered) throw damaged(`${show(key)} overlaps another tensor, or follows a gap`);
    tensors.set(key, { dtype, shape, bytes: data.subarray(start, end) });
    covered = end;
  }
  if (covered !== data.length) throw damaged(`its tensors need ${covered} bytes, but it has ${data.length}`);
  return { tensors, metadata: metadata as Record<string, string> };
}
