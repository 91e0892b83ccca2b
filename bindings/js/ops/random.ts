// Ops that draw anew in each run, and so are always nodes.

import {
  checkChoice,
  checkCount,
  checkInteger,
  checkNumber,
  checkOptions,
  checkSeed,
} from "../base/arguments.ts";
import { checkFloatDtype, type DType, type FloatDType } from "../base/dtype.ts";
import { graphAmong } from "../graph/building.ts";
import { defaultGraph } from "../graph/default-graph.ts";
import { Node } from "../graph/graph.ts";
import type { Settings } from "../graph/settings.ts";
import { Tensor } from "../values/tensor.ts";
import { addNode } from "./apply.ts";
import { type Op, op } from "./op.ts";
import { type ShapeArgument, sizesOf } from "./sizes.ts";

export interface RandomOptions {
  /** By default the draws follow from the graph's seed and the node's place among its random nodes. */
  seed?: number;
  /** By default the graph's float type. */
  dtype?: FloatDType;
}

function seedAttribute(seed: unknown, owner: string): number {
  return seed === undefined || seed === null ? -1 : checkSeed(seed, owner);
}

function soleSeed(options: { seed?: number } | undefined, owner: string): Settings {
  return { seed: seedAttribute(checkOptions(options, ["seed"], owner).seed, owner) };
}

function addRandom(
  owner: string,
  kind: string,
  shape: unknown,
  options: RandomOptions,
  parameters: Settings,
): Node {
  const seed = seedAttribute(options.seed, owner);
  const sizes = sizesOf(shape, owner);
  const graph = graphAmong(sizes) ?? defaultGraph();
  const dtype = checkFloatDtype(options.dtype ?? graph.dtype, owner);
  return addNode(kind, [], { dtype, seed, shape: sizes, ...parameters });
}

/** Draws from a normal distribution, by default with mean 0 and standard deviation 1. */
export function randomNormal(
  shape: ShapeArgument,
  options?: RandomOptions & { mean?: number; std?: number },
): Node {
  checkCount("randomNormal", arguments, 2);
  const given = checkOptions(options, ["mean", "std", "seed", "dtype"], "randomNormal");
  const mean = checkNumber(given.mean ?? 0, "The mean of randomNormal");
  const std = checkNumber(given.std ?? 1, "The std of randomNormal", 0);
  return addRandom("randomNormal", "random_normal", shape, given, { mean, std });
}

/** Draws evenly from `low` (default 0) up to but not including `high` (default 1). */
export function randomUniform(
  shape: ShapeArgument,
  options?: RandomOptions & { low?: number; high?: number },
): Node {
  checkCount("randomUniform", arguments, 2);
  const given = checkOptions(options, ["low", "high", "seed", "dtype"], "randomUniform");
  const low = checkNumber(given.low ?? 0, "The low of randomUniform");
  const high = checkNumber(given.high ?? 1, "The high of randomUniform", low);
  return addRandom("randomUniform", "random_uniform", shape, given, { low, high });
}

/** Normal draws that lie within two standard deviations of the mean. */
export function truncatedNormal(
  shape: ShapeArgument,
  options?: RandomOptions & { mean?: number; std?: number },
): Node {
  checkCount("truncatedNormal", arguments, 2);
  const given = checkOptions(options, ["mean", "std", "seed", "dtype"], "truncatedNormal");
  const mean = checkNumber(given.mean ?? 0, "The mean of truncatedNormal");
  const std = checkNumber(given.std ?? 1, "The std of truncatedNormal", 0);
  const noise = addRandom("truncatedNormal", "random_uniform", shape, given, { low: -1, high: 1 });
  return addNode("truncated_quantile", [noise]).mul(std).add(mean);
}

/** Draws whole numbers evenly from `low` (default 0) up to but not including `high`, as int32 by default. */
export function randomInteger(
  shape: ShapeArgument,
  options: { low?: number; high: number; seed?: number; dtype?: DType },
): Node {
  const owner = "randomInteger";
  checkCount(owner, arguments, 2);
  const { seed, ...given } = checkOptions(options, ["low", "high", "seed", "dtype"], owner);
  const dtype = checkChoice(given.dtype ?? "int32", ["int32", "int64"], `The dtype of ${owner}`);
  // A draw has 53 bits, which share out evenly enough among 2^41 numbers.
  const limit = 2 ** (dtype === "int32" ? 31 : 40);
  const low = checkInteger(given.low ?? 0, `The low of ${owner}`, -limit, limit - 1);
  const high = checkInteger(given.high, `The high of ${owner}`, low + 1, limit);
  const noise = addRandom(owner, "random_uniform", shape, { seed, dtype: "float64" }, { low: 0, high: 1 });
  return noise
    .mul(high - low)
    .floor()
    .add(low)
    .cast(dtype);
}

/** Draws an int32 class for each row of `logits`, with the probabilities of their softmax along the last axis. */
export const randomCategorical: Op<[options?: { seed?: number }], "node"> = op(
  "randomCategorical",
  (logits, options) => addNode("random_categorical", [logits], soleSeed(options, "randomCategorical")),
);

/** Zeroes each element with probability `rate`, and divides the rest by `1 - rate`. */
export const dropout: Op<[rate: number | Node | Tensor, options?: { seed?: number }], "node"> = op(
  "dropout",
  (x, rate, options) => {
    const settings = soleSeed(options, "dropout");
    const plain = rate instanceof Tensor ? rate.item() : rate;
    const checked = plain instanceof Node ? plain : checkNumber(plain, "The rate of dropout", 0, 1);
    return addNode("random_dropout", [x, checked], settings);
  },
);
