// range and slice.
import { spend } from "./budget.ts";
import { raise } from "./errors.ts";
import { integerOf, PyObject, Tuple, type Value } from "./values.ts";

const BOUNDS = ["start", "stop", "step"];

export class Slice extends PyObject {
  readonly typeName = "slice";
  readonly bounds: Value[];

  constructor(bounds: Value[]) {
    super();
    this.bounds = bounds;
  }

  override attribute(name: string): Value | undefined {
    return this.bounds[BOUNDS.indexOf(name)];
  }

  override hash(): null {
    return null;
  }

  /** The positions that this selects from `length` items. */
  resolve(length: number): { start: number; stop: number; step: number; count: number } {
    const [from, to, step = 1] = this.bounds.map((bound) =>
      bound === null ? undefined : Number(integerOf(bound)),
    );
    if (step === 0) raise("ValueError", "slice step cannot be zero");
    const [low, high] = step > 0 ? [0, length] : [-1, length - 1];
    const clamp = (index: number) => Math.min(Math.max(index < 0 ? index + length : index, low), high);
    const [first, last] = step > 0 ? [low, high] : [high, low];
    const [start, stop] = [from === undefined ? first : clamp(from), to === undefined ? last : clamp(to)];
    return { start, stop, step, count: Math.max(0, Math.ceil((stop - start) / step)) };
  }
}

/** An index from the start, into `length` items of `what`. */
export function position(key: Value, length: number, what = "list"): number {
  const index = Number(integerOf(key));
  if (index >= -length && index < length) return index < 0 ? index + length : index;
  return raise(
    "IndexError",
    `${what} index out of range`,
    `Index ${index} is out of range for a length of ${length}.`,
  );
}

export class IntegerRange extends PyObject {
  readonly typeName = "range";
  readonly #bounds: [start: bigint, stop: bigint, step: bigint];

  constructor(start: bigint, stop: bigint, step: bigint) {
    super();
    if (step === 0n) raise("ValueError", "range() arg 3 must not be zero");
    this.#bounds = [start, stop, step];
  }

  override *items(): Generator<Value> {
    const [start, stop, step] = this.#bounds;
    for (let i = start; step > 0n ? i < stop : i > stop; i += step) {
      spend(0.25);
      yield i;
    }
  }

  override length(): number {
    const [start, stop, step] = this.#bounds;
    return Math.max(0, Math.ceil(Number(stop - start) / Number(step)));
  }

  override attribute(name: string): Value | undefined {
    return this.#bounds[BOUNDS.indexOf(name)];
  }

  override getItem(key: Value): Value {
    const at = (index: number) => this.#bounds[0] + BigInt(index) * this.#bounds[2];
    if (!(key instanceof Slice)) return at(position(key, this.length(), "range object"));
    const { start, stop, step } = key.resolve(this.length());
    return new IntegerRange(at(start), at(stop), BigInt(step) * this.#bounds[2]);
  }

  override hash(): Tuple {
    const [[start, , step], length] = [this.#bounds, this.length()];
    return new Tuple([BigInt(length), length > 0 ? start : null, length > 1 ? step : null]);
  }

  override operate(operator: string, [a, b]: Value[]): Value | undefined {
    if (operator !== "==" || !(a instanceof IntegerRange && b instanceof IntegerRange)) return undefined;
    return String(a.hash().values) === String(b.hash().values);
  }

  override repr(): string {
    return `range(${this.#bounds.slice(0, this.#bounds[2] === 1n ? 2 : 3).join(", ")})`;
  }
}
