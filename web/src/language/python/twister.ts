// The Mersenne Twister, MT19937, which both Python's random and NumPy's RandomState draw from.
import { spend } from "./budget.ts";

const WORDS = 624;
const SHIFT = 397;

export class Twister {
  readonly #state = new Uint32Array(WORDS);
  #position = 0;

  /** NumPy seeds with one word, and Python with a list of them. */
  constructor(seed: number | number[]) {
    spend(100);
    const state = this.#state;
    const scrambled = (i: number, factor: number) => Math.imul(factor, state[i - 1] ^ (state[i - 1] >>> 30));
    state[0] = Array.isArray(seed) ? 19650218 : seed;
    for (let i = 1; i < WORDS; i++) state[i] = scrambled(i, 1812433253) + i;
    if (!Array.isArray(seed)) return;
    let at = 1;
    const stir = (factor: number, addend: number) => {
      state[at] = (state[at] ^ scrambled(at, factor)) + addend;
      if (++at === WORDS) [state[0], at] = [state[WORDS - 1], 1];
    };
    for (let k = 0; k < Math.max(WORDS, seed.length); k++)
      stir(1664525, seed[k % seed.length] + (k % seed.length));
    for (let k = 1; k < WORDS; k++) stir(1566083941, -at);
    state[0] = 0x80000000;
  }

  word(): number {
    const at = (offset: number) => this.#state[(this.#position + offset) % WORDS];
    const mixed = (at(0) & 0x80000000) | (at(1) & 0x7fffffff);
    let word = at(SHIFT) ^ (mixed >>> 1) ^ (mixed & 1 ? 0x9908b0df : 0);
    this.#state[this.#position] = word;
    this.#position = (this.#position + 1) % WORDS;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return (word ^ (word >>> 18)) >>> 0;
  }

  uniform(): number {
    return ((this.word() >>> 5) * 2 ** 26 + (this.word() >>> 6)) / 2 ** 53;
  }
}
