// Room in the engine's memory for the arguments of one call. It is a stack, so calls may nest, as they do when
// a defineOp callback or a getter in a feed uses the library.
import { LazygradError } from "../base/errors.ts";
import { type Pointer, STAGE_BYTES } from "./abi.ts";
import { engine } from "./instance.ts";
import { heap, writeDouble, writeInt } from "./memory.ts";

const ALIGNMENT = 16;
const encoder = new TextEncoder();

let owner: unknown;
let base: Pointer = 0;
let used = 0;
// What does not fit the fixed block is allocated for the call, so a huge feed is given back at once.
const spilled: Pointer[] = [];

/** Runs `call`, then gives back all that it staged. */
export function staging<T>(call: () => T): T {
  const exports = engine();
  if (owner !== exports) {
    owner = exports;
    base = exports.lg_js_stage() >>> 0;
  }
  const usedBefore = used;
  const spilledBefore = spilled.length;
  try {
    return call();
  } finally {
    used = usedBefore;
    while (spilled.length > spilledBefore) exports.lg_free(spilled.pop() as Pointer);
  }
}

/** Frees memory of the engine's when the innermost staging() ends. */
export function freeLater(memory: Pointer): Pointer {
  spilled.push(memory);
  return memory;
}

export function stage(bytes: number): Pointer {
  if (bytes < STAGE_BYTES - used) {
    const address = base + used;
    used += (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    return address;
  }
  const address = bytes < 2 ** 32 ? engine().lg_alloc_aligned(bytes) >>> 0 : 0;
  if (!address) throw new LazygradError("memory", `The engine has no room for a value of ${bytes} bytes.`);
  return freeLater(address);
}

export function stageInts(values: readonly number[]): Pointer {
  const address = stage(4 * values.length);
  for (let index = 0; index < values.length; index++) writeInt(address + 4 * index, values[index]);
  return address;
}

export function stageDoubles(values: readonly number[]): Pointer {
  const address = stage(8 * values.length);
  for (let index = 0; index < values.length; index++) writeDouble(address + 8 * index, values[index]);
  return address;
}

/** Stages a C string, or gives NULL for none. */
export function stageText(text: string | undefined): Pointer {
  if (text === undefined) return 0;
  const address = stage(3 * text.length + 1);
  const bytes = heap("bool");
  let length = 0;
  // Every op passes its kind, and for short ASCII a loop is far quicker than TextEncoder.
  for (; length < text.length && text.charCodeAt(length) < 128; length++) {
    bytes[address + length] = text.charCodeAt(length);
  }
  if (length < text.length) {
    const encoded = encoder.encode(text);
    bytes.set(encoded, address);
    length = encoded.length;
  }
  bytes[address + length] = 0;
  return address;
}
