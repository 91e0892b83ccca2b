// NumPy's two sources of random numbers, so that a seeded program gets the numbers that NumPy gives it.
import { fail } from "../../problem.ts";
import { spend } from "../../python/budget.ts";
import { Twister } from "../../python/twister.ts";

export abstract class Stream {
  abstract word(): number;
  abstract uniform(): number;
  abstract normal(): number;
  /** From 0 to `most`, as `randint` or `integers` draws. */
  abstract integer(most: number): number;
  /** `count` different numbers below `length`. */
  abstract sample(length: number, count: number): number[];

  /** From 0 to `most`, by rejection. */
  masked(most: number): number {
    for (;;) {
      const word = most === 0 ? 0 : (this.word() & (-1 >>> Math.clz32(most))) >>> 0;
      if (word <= most) return word;
    }
  }

  shuffled(items: number[], pick = (most: number) => this.masked(most)): number[] {
    spend(items.length / 2);
    for (let i = items.length - 1; i > 0; i--) {
      const j = pick(i);
      [items[i], items[j]] = [items[j], items[i]];
    }
    return items;
  }

  /** By inversion, which NumPy uses while few successes, or few failures, are expected. */
  binomial(trials: number, chance: number): number {
    if (chance > 0.5) return trials - this.binomial(trials, 1 - chance);
    if (!(trials >= 0 && chance >= 0 && trials * chance <= 30))
      fail("binomial needs a chance from 0 to 1, and n·p of at most 30, here.");
    let [count, mass, rest] = [0, Math.exp(trials * Math.log(1 - chance)), this.uniform()];
    for (; rest > mass && count < trials; mass *= ((trials - count + 1) * chance) / (count * (1 - chance))) {
      rest -= mass;
      count++;
    }
    return count;
  }
}

/** `RandomState`, which is also behind `np.random.seed`. */
export class LegacyStream extends Stream {
  readonly #twister: Twister;
  #spareNormal: number | null = null;

  constructor(seed: bigint) {
    super();
    this.#twister = new Twister(Number(BigInt.asUintN(32, seed)));
  }

  word(): number {
    return this.#twister.word();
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

  integer(most: number): number {
    return this.masked(most);
  }

  sample(length: number, count: number): number[] {
    return this.shuffled(Array.from({ length }, (_, i) => i)).slice(0, count);
  }
}

/** SeedSequence: a seed's words, mixed and drawn out to eight. */
function seedWords(seed: bigint): number[] {
  if (seed >> 128n !== 0n) fail("A seed is a whole number from 0 to 2**128 - 1 here.");
  const hasher = (start: number, factor: number) => {
    let key = start;
    return (word: number) => {
      const masked = word ^ key;
      key = Math.imul(key, factor);
      const product = Math.imul(masked, key);
      return (product ^ (product >>> 16)) >>> 0;
    };
  };
  const hash = hasher(0x43b0d7e5, 0x931e8875);
  const pool = [0n, 32n, 64n, 96n].map((shift) => hash(Number(BigInt.asUintN(32, seed >> shift))));
  for (const from of pool.keys()) {
    for (const to of [0, 1, 2, 3].filter((each) => each !== from)) {
      const mixed = Math.imul(0xca01f9dd, pool[to]) - Math.imul(0x4973f715, hash(pool[from]));
      pool[to] = mixed ^ (mixed >>> 16);
    }
  }
  return [...pool, ...pool].map(hasher(0x8b51f9dd, 0x58f38ded));
}

const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;
const TAIL = 3.654152885361009;
const LAYER_AREA = 0.004928673233974658;
const density = (x: number) => Math.exp(-0.5 * x * x);

/** The right edges of the 256 layers of equal area under the normal curve. Layer 0 is the base, with the tail. */
function zigguratEdges(): number[] {
  const edges = Array<number>(256).fill(TAIL);
  for (let i = 254; i > 0; i--)
    edges[i] = Math.sqrt(-2 * Math.log(LAYER_AREA / edges[i + 1] + density(edges[i + 1])));
  return edges.with(0, LAYER_AREA / density(TAIL));
}

const EDGES = zigguratEdges();

/** `default_rng`: PCG64. */
export class ModernStream extends Stream {
  #state: bigint;
  readonly #increment: bigint;
  #spareWord: number | null = null;

  constructor(seed: bigint) {
    super();
    spend(100);
    const words = seedWords(seed).map(BigInt);
    const [start, sequence] = [0, 4].map(
      (at) => (words[at + 1] << 96n) | (words[at] << 64n) | (words[at + 3] << 32n) | words[at + 2],
    );
    this.#increment = (sequence << 1n) | 1n;
    this.#state = this.#increment + start;
    this.#next();
  }

  #next(): bigint {
    spend(0.5);
    this.#state = BigInt.asUintN(128, this.#state * MULTIPLIER + this.#increment);
    const [folded, turn] = [BigInt.asUintN(64, (this.#state >> 64n) ^ this.#state), this.#state >> 122n];
    return BigInt.asUintN(64, (folded >> turn) | (folded << (64n - turn)));
  }

  word(): number {
    const spare = this.#spareWord;
    this.#spareWord = null;
    if (spare !== null) return spare;
    const both = this.#next();
    this.#spareWord = Number(both >> 32n);
    return Number(BigInt.asUintN(32, both));
  }

  uniform(): number {
    return Number(this.#next() >> 11n) / 2 ** 53;
  }

  normal(): number {
    for (;;) {
      const bits = this.#next();
      const [layer, sign] = [Number(bits & 255n), bits & 256n ? -1 : 1];
      const x = (Number(BigInt.asUintN(52, bits >> 9n)) / 2 ** 52) * EDGES[layer];
      const inner = layer === 0 ? TAIL : layer === 1 ? 0 : EDGES[layer - 1];
      if (x < inner) return sign * x;
      while (layer === 0) {
        const [beyond, height] = [-Math.log1p(-this.uniform()) / TAIL, -Math.log1p(-this.uniform())];
        if (2 * height > beyond * beyond) return (bits & (1n << 17n) ? -1 : 1) * (TAIL + beyond);
      }
      const floor = density(EDGES[layer]);
      if ((density(inner) - floor) * this.uniform() + floor < density(x)) return sign * x;
    }
  }

  /** Lemire's multiply and shift. */
  integer(most: number): number {
    for (const count = BigInt(most + 1); most > 0; ) {
      const product = BigInt(this.word()) * count;
      if (BigInt.asUintN(32, product) >= 2n ** 32n % count) return Number(product >> 32n);
    }
    return 0;
  }

  /** Floyd's algorithm. */
  sample(length: number, count: number): number[] {
    if (length > 10_000 && count > length / 50)
      fail("choice cannot take so many of over 10,000 items here. Use permutation.");
    const taken = new Set<number>();
    for (let most = length - count; most < length; most++) {
      const drawn = this.integer(most);
      taken.add(taken.has(drawn) ? most : drawn);
    }
    return this.shuffled([...taken], (most) => this.integer(most));
  }
}
