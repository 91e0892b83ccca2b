// The order in which CPython lists a set of numbers, which is that of their slots in its hash table.
import { binaryParts } from "./arithmetic.ts";
import { isNumeric, scalarOf, sequenceOf, typeName, type Value } from "./values.ts";

const MODULUS = 2n ** 61n - 1n;
const [PRIME_1, PRIME_2, PRIME_5] = [11400714785074694791n, 14029467366897019727n, 2870177450012600261n];
const NEIGHBOURS = 9;
const REMOVED = Symbol("removed");

const unsigned = (value: bigint) => BigInt.asUintN(64, value);

/** CPython's hash, where it is the same in every run: of a number, or of a tuple of such. */
export function fixedHash(given: Value): bigint | undefined {
  const value = scalarOf(given);
  if (isNumeric(value)) {
    if (typeof value === "number" && !Number.isFinite(value))
      return value ? BigInt(Math.sign(value) * 314159) : undefined;
    const [whole, exponent] = typeof value === "number" ? binaryParts(value) : [BigInt(value), 0];
    const hash = (whole << BigInt(((exponent % 61) + 61) % 61)) % MODULUS;
    return hash === -1n ? -2n : hash;
  }
  const items = typeName(value) === "list" ? undefined : sequenceOf(value);
  if (!items) return undefined;
  let total = PRIME_5;
  for (const item of items) {
    const hash = fixedHash(item);
    if (hash === undefined) return undefined;
    total = unsigned(total + hash * PRIME_2);
    total = unsigned(((total << 31n) | (total >> 33n)) * PRIME_1);
  }
  return BigInt.asIntN(64, total + (BigInt(items.length) ^ PRIME_5 ^ 3527539n));
}

export interface Member {
  value: Value;
  hash: bigint | undefined;
}

export class SetOrder {
  #slots: (Member | typeof REMOVED | undefined)[] = Array(8);
  #filled = 0;
  #size = 0;

  members(): Member[] {
    return this.#slots.filter((slot) => slot !== undefined && slot !== REMOVED);
  }

  add(member: Member): void {
    let reused: number | undefined;
    for (const index of this.#probe(member)) {
      if (this.#slots[index] === REMOVED) reused = index;
      if (this.#slots[index] !== undefined) continue;
      this.#slots[reused ?? index] = member;
      break;
    }
    this.#size++;
    if (reused !== undefined) return;
    if (++this.#filled * 5 >= (this.#slots.length - 1) * 3)
      this.#resize(this.#size * (this.#size > 50_000 ? 2 : 4));
  }

  remove(member: Member): void {
    for (const index of this.#probe(member)) {
      if (this.#slots[index] !== member) continue;
      this.#slots[index] = REMOVED;
      this.#size--;
      return;
    }
  }

  /** Makes room for `count` members at once, as a merge does. */
  reserve(count: number): void {
    if ((this.#filled + count) * 5 >= (this.#slots.length - 1) * 3) this.#resize((this.#size + count) * 2);
  }

  /** Takes the very slots of `other`, where a merge would. Returns whether it did. */
  adopt(other: SetOrder): boolean {
    if (this.#filled > 0 || other.#filled !== other.#size || other.#slots.length !== this.#slots.length)
      return false;
    [this.#slots, this.#filled, this.#size] = [[...other.#slots], other.#size, other.#size];
    return true;
  }

  *#probe({ hash = 0n }: Member): Generator<number> {
    const mask = this.#slots.length - 1;
    let rest = unsigned(hash);
    for (let index = Number(rest & BigInt(mask)); ; ) {
      for (let next = 0; next <= (index + NEIGHBOURS <= mask ? NEIGHBOURS : 0); next++) yield index + next;
      rest >>= 5n;
      index = Number((BigInt(index * 5 + 1) + rest) & BigInt(mask));
    }
  }

  #resize(least: number): void {
    const members = this.members();
    this.#slots = Array(Math.max(8, 2 ** (32 - Math.clz32(least))));
    [this.#filled, this.#size] = [0, 0];
    for (const member of members) this.add(member);
  }
}
