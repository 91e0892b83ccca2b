import type { TensorData } from "./dtype.ts";

// The C library under Node serves sizes between these from the top of its heap.
const LEAST_BYTES = 128 << 10;
const MOST_BYTES = 32 << 20;

const newest: TensorData[] = [];

/**
 * Keeps the newest large array alive until there is a newer one. A collection frees a loop's old results all
 * at once, and with nothing left above them their pages go back to the system. Faulting them in again for the
 * next results costs several times as much as copying into them.
 */
export function keepingMemoryWarm<T extends TensorData>(array: T): T {
  if (array.byteLength >= LEAST_BYTES && array.byteLength <= MOST_BYTES) newest[0] = array;
  return array;
}
