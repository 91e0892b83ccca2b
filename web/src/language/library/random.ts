// np.random. It draws as NumPy's RandomState does, so a seeded course example gets the course's numbers.

import { fail } from "../problem.ts";
import { spend } from "../python/budget.ts";
import { type Builtin, byName } from "../python/functions.ts";
import { getItem } from "../python/items.ts";
import { binary } from "../python/operators.ts";
import { IntegerRange } from "../python/ranges.ts";
import { Twister } from "../python/twister.ts";
import {
  integerOf,
  isNumeric,
  isTrue,
  lengthOf,
  listOf,
  Namespace,
  replaceAll,
  type Value,
} from "../python/values.ts";
import { asTensor, makeTensor, shapeOf, tensorOf } from "./convert.ts";
import { builtin } from "./spellings.ts";
import { NdArray } from "./symbols.ts";
import type { World } from "./world.ts";

/** NumPy's ways of shaping the generator's words. */
class Draws {
  #twister: Twister;
  #spareNormal: number | null = null;

  constructor(seed: number) {
    this.#twister = new Twister(seed);
  }

  seed(seed: number): void {
    [this.#twister, this.#spareNormal] = [new Twister(seed), null];
  }

  uniform(): number {
    return this.#twister.uniform();
  }

  /** Marsaglia's polar method, which makes two at a time. */
  normal(): number {
    const spare = this.#spareNormal;
    this.#spareNormal = null;
    if (spare !== null) return spare;
    for (;;) {
      const [x, y] = [2 * this.uniform() - 1, 2 * this.uniform() - 1];
      const radius = x * x + y * y;
      if (radius >= 1 || radius === 0) continue;
      const scale = Math.sqrt((-2 * Math.log(radius)) / radius);
      this.#spareNormal = scale * x;
      return scale * y;
    }
  }

  /** From 0 to `most`, by rejection. */
  upTo(most: number): number {
    if (most < 0 || most >= 2 ** 31) fail("Random whole numbers need a range of 1 to 2**31 values.");
    for (;;) {
      const word = most === 0 ? 0 : this.#twister.word() & (-1 >>> Math.clz32(most));
      if (word <= most) return word;
    }
  }

  order(length: number): bigint[] {
    const order = listOf(rangeTo(length)) as bigint[];
    for (let i = length - 1; i > 0; i--) {
      const j = this.upTo(i);
      [order[i], order[j]] = [order[j] ?? 0n, order[i] ?? 0n];
    }
    return order;
  }
}

const rangeTo = (length: number) => new IntegerRange(0n, BigInt(length), 1n);

function generator(world: World, twister: Draws): Builtin[] {
  const draw = (size: Value, next: () => number, dtype: "float64" | "int32" = "float64"): Value => {
    world.engine.journal?.noteReading();
    if (size === null) return dtype === "int32" ? BigInt(next()) : next();
    const shape = shapeOf(size);
    const length = shape.reduce((a, b) => a * Math.max(b, 0), 1);
    spend(length / 4);
    return world.wrap(makeTensor(Array.from({ length }, next), { shape, dtype }));
  };
  const sizes = (given: Value) => (lengthOf(given) === 0 ? null : given);
  const uniform = (size: Value) => draw(size, () => twister.uniform());
  const normal = (size: Value) => draw(size, () => twister.normal());
  // Plain bounds are applied while drawing, so that an export shows one array and no arithmetic.
  const affine = (size: Value, offset: Value, scale: Value, next: () => number) =>
    isNumeric(offset) && isNumeric(scale)
      ? draw(size, () => Number(offset) + Number(scale) * next())
      : binary(
          "+",
          world.op("multiply", scale, draw(size ?? [lengthOf(isNumeric(offset) ? scale : offset)], next)),
          offset,
        );
  const integers = (low: Value, high: Value, size: Value) => {
    const [least = 0, limit = 0] = (high === null ? [0n, low] : [low, high]).map((bound) =>
      Number(integerOf(bound)),
    );
    return draw(size, () => least + twister.upTo(limit - least - 1), "int32");
  };
  const population = (items: Value) =>
    world.wrap(asTensor(world.engine, typeof items === "bigint" ? rangeTo(Number(items)) : items));
  const shuffled = (items: Value) => getItem(items, twister.order(lengthOf(items)));
  return [
    builtin("seed(seed)", (seed) => twister.seed(Number(integerOf(seed)))),
    builtin("rand(*shape)", (shape) => uniform(sizes(shape))),
    builtin("randn(*shape)", (shape) => normal(sizes(shape))),
    builtin("random(size?)", uniform),
    builtin("standard_normal(size?)", normal),
    builtin("normal(loc?, scale?, size?)", (mean, std, size) =>
      affine(size, mean ?? 0, std ?? 1, () => twister.normal()),
    ),
    builtin("uniform(low?, high?, size?)", (low, high, size) =>
      affine(size, low ?? 0, binary("-", high ?? 1, low ?? 0), () => twister.uniform()),
    ),
    builtin("randint(low, high?, size?)", integers),
    builtin("integers(low, high?, size?)", integers),
    builtin("permutation(items)", (items) => shuffled(population(items))),
    builtin("choice(items, size?, replace?)", (items, size, replace) => {
      const from = population(items);
      if (isTrue(replace ?? true) || size === null)
        return getItem(from, integers(BigInt(lengthOf(from)), null, size));
      const count = Number(integerOf(size));
      if (count > lengthOf(from)) fail(`Cannot choose ${count} different items from ${lengthOf(from)}.`);
      return getItem(from, twister.order(lengthOf(from)).slice(0, count));
    }),
    builtin("shuffle(items)", (items) => {
      if (items instanceof NdArray) items.replace(tensorOf(shuffled(items)) ?? items.handle);
      else if (Array.isArray(items))
        replaceAll(
          items,
          twister.order(items.length).map((i) => getItem(items, i)),
        );
      else fail("shuffle needs a list or an array.");
    }),
  ];
}

/** Unseeded draws follow the graph's seed, so that every run of a program is the same. */
export function randomModule(world: World): Namespace {
  const seeded = (seed: Value) =>
    generator(world, new Draws(seed === null ? world.engine.settings.seed : Number(integerOf(seed))));
  const makers = ["default_rng", "RandomState"].map((name) =>
    builtin(`${name}(seed?)`, (seed) => new Namespace("Generator", byName(seeded(seed)))),
  );
  return new Namespace("np.random", byName([...seeded(null), ...makers]));
}
