// Reading and writing the engine's memory. Growth replaces the views, so none is kept across an engine call.
import { ARRAY_TYPES, type DataOf, DTYPES, type DType, type TensorData } from "../base/dtype.ts";
import { keepingMemoryWarm } from "../base/warm-memory.ts";
import type { Pointer } from "./abi.ts";

const SHORT_COPY = 1024;
const PAGE_BYTES = 65536;
const MOST_PAGES_AHEAD = 4096;

let memory: WebAssembly.Memory;
let bytes: Uint8Array;
let ints: Int32Array;
let doubles: Float64Array;
let views: { [D in DType]: DataOf<D> };

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function useMemory(next: WebAssembly.Memory): void {
  memory = next;
  refreshViews();
}

/**
 * Called when the engine has grown its memory by just what it needed. Each growth sets off a full garbage
 * collection, so growing further now keeps the building of a large graph linear. Untouched pages cost nothing.
 */
export function growAhead(): void {
  try {
    memory.grow(Math.min(Math.ceil(memory.buffer.byteLength / 2 / PAGE_BYTES), MOST_PAGES_AHEAD));
  } catch {
    // Near the host's limit, the engine's own small steps use up what is left.
  }
  refreshViews();
}

function refreshViews(): void {
  const entries = DTYPES.map((dtype) => [dtype, new ARRAY_TYPES[dtype](memory.buffer)]);
  views = Object.fromEntries(entries);
  ({ bool: bytes, int32: ints, float64: doubles } = views);
}

/** The whole memory, as elements of `dtype`. */
export function heap<D extends DType>(dtype: D): DataOf<D> {
  return views[dtype];
}

export function readInt(address: Pointer): number {
  return ints[address >>> 2];
}

/** Reads a pointer or a size, which may be past 2 GB. */
export function readUnsigned(address: Pointer): number {
  return ints[address >>> 2] >>> 0;
}

export function readDouble(address: Pointer): number {
  return doubles[address >>> 3];
}

export function writeInt(address: Pointer, value: number): void {
  ints[address >>> 2] = value;
}

export function writeDouble(address: Pointer, value: number): void {
  doubles[address >>> 3] = value;
}

export function readInts(address: Pointer, count: number): number[] {
  const values: number[] = [];
  for (let index = 0; index < count; index++) values.push(ints[(address >>> 2) + index]);
  return values;
}

/** A copy of `count` elements. */
export function readData(address: Pointer, dtype: DType, count: number): TensorData {
  const view = views[dtype];
  const start = address / view.BYTES_PER_ELEMENT;
  // slice() fills its result with zeros first, which costs a long copy a third of its time.
  if (count < SHORT_COPY) return view.slice(start, start + count);
  return keepingMemoryWarm(new ARRAY_TYPES[dtype](view.subarray(start, start + count)));
}

export function readText(address: Pointer): string {
  const start = address >>> 0;
  // A copy, because TextDecoder refuses views of shared memory.
  return start ? decoder.decode(bytes.slice(start, bytes.indexOf(0, start))) : "";
}
