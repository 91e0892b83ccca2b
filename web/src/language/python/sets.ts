// set and frozenset.
import { allocate } from "./budget.ts";
import { Dict, Keys } from "./dicts.ts";
import { raise } from "./errors.ts";
import { fixedHash, type Member, SetOrder } from "./set-order.ts";
import { iterate, listOf, PyObject, Tuple, type Value } from "./values.ts";

type Kind = "set" | "frozenset";

export class PySet extends PyObject {
  readonly typeName: Kind;
  readonly #keys = new Keys();
  readonly #members = new Map<unknown, Member>();
  /** Null once it has held a string or an object. Python's order then changes from run to run, so any will do. */
  #order: SetOrder | null = new SetOrder();

  constructor(items: Value = [], kind: Kind = "set") {
    super();
    this.typeName = kind;
    this.addAll(items);
  }

  add(value: Value): void {
    const key = this.#keys.of(value);
    if (this.#members.has(key)) return;
    allocate(8, this.#members.size - 7);
    const member = { value, hash: this.#order ? fixedHash(value) : undefined };
    this.#members.set(key, member);
    if (member.hash === undefined) this.#order = null;
    this.#order?.add(member);
  }

  addAll(items: Value): void {
    if (items instanceof PySet || items instanceof Dict) this.#order?.reserve(items.length());
    if (items instanceof PySet && items.#order && this.#order?.adopt(items.#order)) {
      allocate(items.length() * 4);
      for (const member of items.#members.values()) this.#members.set(this.#keys.of(member.value), member);
    } else {
      for (const item of iterate(items)) this.add(item);
    }
  }

  discard(value: Value): boolean {
    const key = this.#keys.of(value);
    const member = this.#members.get(key);
    if (member) this.#order?.remove(member);
    return this.#members.delete(key);
  }

  clear(): void {
    this.#members.clear();
    this.#order = new SetOrder();
  }

  override *items(): Generator<Value> {
    const { size } = this.#members;
    if (this.#order) allocate(size);
    for (const { value } of this.#order?.members() ?? this.#members.values()) {
      yield value;
      if (this.#members.size !== size) raise("RuntimeError", "Set changed size during iteration");
    }
  }

  override length(): number {
    return this.#members.size;
  }

  override contains(value: Value): boolean {
    return this.#members.has(this.#keys.of(value));
  }

  override hash(): Value {
    return this.typeName === "set" ? null : new Tuple([BigInt(this.length())]);
  }

  #where(test: (item: Value) => boolean, from: Value = this): PySet {
    return new PySet(listOf(from).filter(test), this.typeName);
  }

  #within(other: PySet): boolean {
    return listOf(this).every((item) => other.contains(item));
  }

  /** This set `operator` another. Each is built in CPython's way, which decides its order. */
  combine(operator: string, other: PySet): Value | undefined {
    switch (operator) {
      case "|":
        return new PySet(this, this.typeName).#change(operator, other);
      case "^":
        return new PySet(other, this.typeName).#change(operator, this);
      case "&": {
        const [smaller, larger] = other.length() > this.length() ? [this, other] : [other, this];
        return this.#where((item) => larger.contains(item), smaller);
      }
      case "-":
        if (this.length() >> 2 > other.length())
          return new PySet(this, this.typeName).#change(operator, other);
        return this.#where((item) => !other.contains(item));
      case "==":
        return this.length() === other.length() && this.#within(other);
      case "<=":
      case "<":
        return this.#within(other) && (operator === "<=" || this.length() < other.length());
      case ">=":
      case ">":
        return other.combine(operator.replace(">", "<"), this);
      default:
        return undefined;
    }
  }

  #change(operator: string, other: PySet): PySet {
    if (operator === "|") this.addAll(other);
    else if (operator === "&") {
      const common = this.combine("&", other) ?? [];
      this.clear();
      this.addAll(common);
    } else {
      for (const item of listOf(other)) if (!this.discard(item) && operator === "^") this.add(item);
    }
    return this;
  }

  override operate(operator: string, [a, b]: Value[]): Value | undefined {
    return a instanceof PySet && b instanceof PySet ? a.combine(operator, b) : undefined;
  }

  override update(operator: string, other: Value): Value | undefined {
    const inPlace = this.typeName === "set" && other instanceof PySet && "|&-^".includes(operator);
    return inPlace ? this.#change(operator, other) : undefined;
  }
}
