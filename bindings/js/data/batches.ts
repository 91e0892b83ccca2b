import {
  checkBoolean,
  checkCount,
  checkInteger,
  checkList,
  checkOptions,
  checkSeed,
} from "../base/arguments.ts";
import { LazygradError, showShape } from "../base/errors.ts";
import { bytesOf } from "../files/bytes.ts";
import { inferDtype } from "../graph/default-graph.ts";
import { allocateData, toTensor } from "../values/flatten.ts";
import { makeTensor, Tensor, type Value } from "../values/tensor.ts";

export interface BatchOptions {
  /** Rows in a batch; 32 unless given. The last batch may be shorter. */
  size?: number | undefined;
  /** Whether to take the rows in a random order; false unless given. */
  shuffle?: boolean | undefined;
  /** With `epoch`, decides that order, the same on every host. Both are 0 unless given. */
  seed?: number | undefined;
  epoch?: number | undefined;
}

/** MurmurHash3's finalizer: a bijection on 32 bits in which every input bit moves every output bit. */
function mix(word: number): number {
  const a = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const b = Math.imul(a ^ (a >>> 13), 0xc2b2ae35);
  return (b ^ (b >>> 16)) >>> 0;
}

/** A Fisher-Yates shuffle. Saved experiments depend on its exact draws. */
function shuffleInPlace(order: Uint32Array, seeds: number[]): void {
  const words = seeds.flatMap((value) => [value >>> 0, Math.floor(value / 2 ** 32) >>> 0]);
  const key = words.reduce((hash, word) => mix(hash + word + 0x9e3779b9), 0);
  for (let i = order.length - 1; i > 0; i--) {
    const j = Math.floor((mix(mix(i) ^ key) / 2 ** 32) * (i + 1));
    [order[i], order[j]] = [order[j], order[i]];
  }
}

function takeRows({ data, shape, dtype }: Tensor, rows: Uint32Array): Tensor {
  const batchShape = [rows.length, ...shape.slice(1)];
  const batch = allocateData(batchShape, dtype, "A batch");
  const rowBytes = data.byteLength / shape[0];
  const [source, target] = [bytesOf(data), bytesOf(batch)];
  rows.forEach((row, i) => {
    target.set(source.subarray(row * rowBytes, (row + 1) * rowBytes), i * rowBytes);
  });
  return makeTensor(batch, batchShape, dtype);
}

function asTensor(item: Value, index: number): Tensor {
  const what = `For batches, item ${index}`;
  return item instanceof Tensor ? item : toTensor(item, inferDtype(item, what), what);
}

function rowCount(tensors: Tensor[]): number {
  const counts = tensors.map(({ shape }) => shape[0]);
  if (counts[0] !== undefined && counts.every((count) => count === counts[0])) return counts[0];
  const shapes = tensors.map(({ shape }) => showShape(shape)).join(", ") || "an empty list";
  throw new LazygradError("shape", `batches needs tensors with a first axis of one size, but got ${shapes}.`);
}

/** One pass over a data set: lists of tensors that hold the same rows of each of `tensors`. */
export function batches<const Tensors extends readonly Value[]>(
  tensors: Tensors,
  options: BatchOptions = {},
): Generator<{ -readonly [Index in keyof Tensors]: Tensor }, void, undefined> {
  checkCount("batches", arguments, 2);
  const known = ["size", "shuffle", "seed", "epoch"] as const;
  const { size = 32, shuffle = false, seed = 0, epoch = 0 } = checkOptions(options, known, "batches");
  const step = checkInteger(size, "The size of batches", 1, 2 ** 53);
  const key = [checkSeed(seed, "batches"), checkInteger(epoch, "The epoch of batches", 0, 2 ** 53)];
  const wholes = checkList(tensors, "The first argument of batches", "a list of tensors").map(asTensor);

  const order = new Uint32Array(rowCount(wholes)).map((_, row) => row);
  if (checkBoolean(shuffle, "The shuffle of batches")) shuffleInPlace(order, key);
  // An inner generator, so that a bad argument throws at the call and not at the first batch.
  return (function* () {
    for (let start = 0; start < order.length; start += step) {
      const rows = order.subarray(start, start + step);
      yield wholes.map((whole) => takeRows(whole, rows)) as { -readonly [Index in keyof Tensors]: Tensor };
    }
  })();
}
