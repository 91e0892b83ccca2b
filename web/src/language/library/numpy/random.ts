// np.random.
import { fail } from "../../problem.ts";
import { allocateArray, spend } from "../../python/budget.ts";
import { raise } from "../../python/errors.ts";
import { type Body, functions } from "../../python/functions.ts";
import { getItem } from "../../python/items.ts";
import { binary } from "../../python/operators.ts";
import {
  floatOf,
  integerOf,
  isNumeric,
  isTrue,
  lengthOf,
  Namespace,
  replaceAll,
  type Value,
} from "../../python/values.ts";
import { type DType, shapeOf } from "../convert.ts";
import type { World } from "../world.ts";
import { arrayFrom, arrayOf, numpyDtype, upTo, whole } from "./arrays.ts";
import { broadcastShape, sizeOf } from "./layout.ts";
import { NdArray } from "./ndarray.ts";
import { LegacyStream, ModernStream, type Stream } from "./streams.ts";

function generator(world: World, stream: () => Stream): Record<string, Body> {
  const draw = (size: Value, next: () => number, dtype: DType = "float64"): Value => {
    world.engine.journal?.noteReading();
    if (size === null) return dtype === "float64" ? next() : BigInt(next());
    const shape = shapeOf(size);
    if (shape.some((each) => each < 0)) raise("ValueError", "negative dimensions are not allowed");
    spend(sizeOf(shape) / 6);
    return arrayFrom(world, Array.from({ length: sizeOf(shape) }, next), shape, dtype);
  };
  const [uniform, normal] = [() => stream().uniform(), () => stream().normal()];
  const sizes = (given: Value) => (lengthOf(given) === 0 ? null : given);
  // Plain bounds are applied while drawing, so that an export shows one array and no arithmetic.
  const affine = (size: Value, offset: Value, scale: Value, next: () => number) => {
    if (isNumeric(offset) && isNumeric(scale))
      return draw(size, () => Number(offset) + Number(scale) * next());
    const shape = broadcastShape([offset, scale].map((each) => arrayOf(world, each).shape));
    return binary("+", world.op("multiply", scale, draw(size ?? shape.map(BigInt), next)), offset);
  };
  const integers = (low: Value, high: Value, size: Value, dtype: Value = null) => {
    const [least, limit] = (high === null ? [0n, low] : [low, high]).map(whole);
    if (limit <= least) raise("ValueError", "low >= high");
    if (limit - least > 2 ** 32 || numpyDtype(dtype)?.startsWith("int") === false)
      fail("Random whole numbers need a range of at most 2**32 values here.");
    return draw(size, () => least + stream().integer(limit - least - 1), numpyDtype(dtype) ?? "int64");
  };
  const list = (numbers: number[]) => arrayFrom(world, numbers, [numbers.length], "int64");
  const population = (items: Value) =>
    arrayOf(world, items).rank === 0 ? list(upTo(shapeOf(items)[0])) : arrayOf(world, items);
  const order = (items: Value) => stream().shuffled(upTo(lengthOf(items)));
  const weighted = (chances: Value, length: number) => {
    let total = 0;
    const bounds = arrayOf(world, chances)
      .elements()
      .map((chance) => (total += chance < 0 ? Number.NaN : Number(chance)));
    if (bounds.length !== length || !(Math.abs(total - 1) < 1e-4))
      raise("ValueError", "probabilities do not sum to 1");
    return () => {
      const point = uniform();
      spend(length / 50);
      return bounds.findIndex((bound) => bound / total > point);
    };
  };
  const choice: Body = (items, size, replace, chances) => {
    const from = population(items);
    const [length, shape] = [lengthOf(from), size === null ? [] : shapeOf(size)];
    const pick = (indices: Value) =>
      size === null && typeof items === "bigint" ? integerOf(indices) : getItem(from, indices);
    if (isTrue(replace ?? true))
      return pick(
        chances === null
          ? integers(BigInt(length), null, size)
          : draw(size, weighted(chances, length), "int64"),
      );
    if (chances !== null) fail("choice cannot take both p and replace=False here.");
    if (sizeOf(shape) > length)
      raise("ValueError", "Cannot take a larger sample than population when 'replace=False'");
    allocateArray([length]);
    return pick(arrayFrom(world, stream().sample(length, sizeOf(shape)), shape, "int64"));
  };
  return {
    "rand(*shape)": (shape) => draw(sizes(shape), uniform),
    "randn(*shape)": (shape) => draw(sizes(shape), normal),
    "random(size?)": (size) => draw(size, uniform),
    "random_sample(size?)": (size) => draw(size, uniform),
    "standard_normal(size?)": (size) => draw(size, normal),
    "normal(loc?, scale?, size?)": (mean, std, size) => affine(size, mean ?? 0, std ?? 1, normal),
    "uniform(low?, high?, size?)": (low, high, size) =>
      affine(size, low ?? 0, world.op("subtract", high ?? 1, low ?? 0), uniform),
    "randint(low, high?, size?, dtype?)": integers,
    "integers(low, high?, size?, dtype?)": integers,
    "binomial(n, p, size?)": (trials, chance, size) =>
      draw(size, () => stream().binomial(whole(trials), floatOf(chance)), "int64"),
    "permutation(x)": (items) => getItem(population(items), list(order(population(items)))),
    "choice(a, size?, replace?, p?)": choice,
    "shuffle(x)": (items) => {
      if (items instanceof NdArray) items.assign(getItem(items, list(order(items))));
      else if (Array.isArray(items))
        replaceAll(
          items,
          order(items).map((i) => items[i]),
        );
      else fail("shuffle needs a list or an array.");
    },
  };
}

/** Unseeded draws follow the graph's seed, so that every run of a program is the same. */
export function randomModule(world: World): Namespace {
  let unseeded = 0;
  const seedOf = (seed: Value) => (seed === null ? BigInt(world.engine.settings.seed) : integerOf(seed));
  const legacy = (first: Value) => {
    let stream = new LegacyStream(seedOf(first));
    const reseed = (seed: Value) => {
      stream = new LegacyStream(seedOf(seed));
    };
    return functions({ ...generator(world, () => stream), "seed(seed?)": reseed });
  };
  const modern = (seed: Value) => {
    // Without a seed any numbers are right, and shared work keeps those that it was written with.
    const stream =
      seed === null ? new LegacyStream(seedOf(null) + BigInt(unseeded++)) : new ModernStream(integerOf(seed));
    return new Namespace("Generator", functions(generator(world, () => stream)));
  };
  const makers = functions({
    "RandomState(seed?)": (seed) => new Namespace("RandomState", legacy(seed)),
    "default_rng(seed?)": modern,
  });
  return new Namespace("np.random", [...legacy(null), ...makers]);
}
