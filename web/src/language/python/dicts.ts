// The dict, and what makes two keys the same.
import { allocate, spend } from "./budget.ts";
import { raise } from "./errors.ts";
import { identityOf, isTrue, listOf, PyObject, Tuple, typeName, unwrapped, type Value } from "./values.ts";

/** Marks the text that stands for a tuple or an object, so that no string is taken for one. */
const MARK = "\0";

export function unhashable(value: Value): never {
  return raise("TypeError", `unhashable type: '${typeName(value)}'`);
}

/** Turns Python keys into JavaScript ones that are identical where Python's are equal. */
export class Keys {
  /** The objects with an `__eq__` of their own that were seen so far, by their hash. */
  #alike: Map<string, PyObject[]> | undefined;

  of(key: Value): unknown {
    if (typeof key === "string") {
      spend(key.length / 64);
      return key.startsWith(MARK) ? MARK + key : key;
    }
    if (typeof key === "boolean" || Number.isInteger(key)) return BigInt(key as number);
    if (Array.isArray(key)) unhashable(key);
    if (!(key instanceof PyObject)) return key;
    if (key instanceof Tuple) return `${MARK}(${key.values.map((item) => this.#text(item)).join()})`;
    const hash = key.hash?.();
    if (hash === undefined) return key;
    if (hash === null) unhashable(key);
    const isPlain = key.contents ? hash === key.contents : key.scalar?.() !== undefined;
    if (isPlain) return this.of(hash);
    const text = this.#text(hash);
    this.#alike ??= new Map();
    const rivals = this.#alike.get(text) ?? [];
    spend(rivals.length);
    const found = rivals.findIndex(
      (each) => each === key || isTrue(each.operate?.("==", [each, key], false) ?? false),
    );
    this.#alike.set(text, rivals);
    return `${MARK}${text}#${found < 0 ? rivals.push(key) - 1 : found}`;
  }

  #text(key: Value): string {
    spend(1);
    const plain = this.of(key);
    if (plain instanceof PyObject) return `#${identityOf(plain)}`;
    const text = String(plain);
    allocate(text.length / 4);
    return typeof plain === "string" ? `${text.length}:${text}` : text;
  }
}

export class Dict extends PyObject {
  readonly typeName = "dict";
  readonly #keys = new Keys();
  readonly #entries = new Map<unknown, [Value, Value]>();

  constructor(entries: Iterable<[Value, Value]> = []) {
    super();
    for (const [key, value] of entries) this.setItem(key, value);
  }

  get(key: Value): Value | undefined {
    return this.#entries.get(this.#keys.of(key))?.[1];
  }

  entries(): [Value, Value][] {
    allocate(this.#entries.size);
    return [...this.#entries.values()];
  }

  override setItem(key: Value, value: Value | undefined): boolean {
    const plain = this.#keys.of(key);
    if (value === undefined) return this.#entries.delete(plain);
    const old = this.#entries.get(plain);
    if (!old) allocate(4, this.#entries.size - 3);
    this.#entries.set(plain, [old ? old[0] : key, value]);
    return true;
  }

  /** What `pick` takes from each entry, as the loop comes to it. */
  *each(pick: (entry: [Value, Value]) => Value): Generator<Value> {
    const { size } = this.#entries;
    for (const entry of this.#entries.values()) {
      yield pick(entry);
      if (this.#entries.size !== size) raise("RuntimeError", "dictionary changed size during iteration");
    }
  }

  override items(): Iterable<Value> {
    return this.each(([key]) => key);
  }

  override reversed(): Value[] {
    return listOf(this).reverse();
  }

  override length(): number {
    return this.#entries.size;
  }

  override contains(key: Value): boolean {
    return this.get(key) !== undefined;
  }

  override hash(): null {
    return null;
  }
}

const PICKS = {
  keys: ([key]: [Value, Value]) => key,
  values: ([, value]: [Value, Value]) => value,
  items: (entry: [Value, Value]) => new Tuple([...entry]),
};

/** What `keys()`, `values()` and `items()` give. It follows later changes to the dict. */
export class DictView extends PyObject {
  readonly typeName: string;
  readonly #dict: Dict;
  readonly #part: keyof typeof PICKS;

  constructor(dict: Dict, part: keyof typeof PICKS) {
    super();
    [this.typeName, this.#dict, this.#part] = [`dict_${part}`, dict, part];
  }

  override items(): Iterable<Value> {
    return this.#dict.each(PICKS[this.#part]);
  }

  override reversed(): Value[] {
    return listOf(this).reverse();
  }

  override length(): number {
    return this.#dict.length();
  }

  override contains(item: Value): boolean | undefined {
    return this.#part === "keys" ? this.#dict.contains(item) : undefined;
  }
}

/** The entries of a dict, or a list's pairs. */
export function pairsOf(source: Value): [Value, Value][] {
  const plain = unwrapped(source);
  if (plain instanceof Dict) return plain.entries();
  return listOf(source).map((pair, i) => {
    const items = listOf(pair);
    if (items.length === 2) return [items[0], items[1]];
    return raise(
      "ValueError",
      `dictionary update sequence element #${i} has length ${items.length}; 2 is required`,
    );
  });
}
