// A Python int is a bigint, a float a number, None is null and a list is an array. All else is a PyObject.
// Attributes are looked up only in Maps and switches, so a program can never reach a JavaScript property.
import { fail } from "../problem.ts";
import { allocate, spend } from "./budget.ts";

export type Value = null | boolean | bigint | number | string | Value[] | PyObject;

export interface Arguments {
  positional: Value[];
  keywords: Map<string, Value>;
}

/** Python's protocols. An object has those that make sense for it. */
export abstract class PyObject {
  abstract readonly typeName: string;
  /** What the engine takes in this object's place. */
  readonly handle?: unknown;
  attribute?(name: string): Value | undefined;
  /** Advice for someone who asked for an attribute that is not there. */
  whyMissing?(name: string): string | undefined;
  /** Returns whether the attribute can be set. */
  setAttribute?(name: string, value: Value): boolean;
  call?(args: Arguments): Value;
  /** Runs the body of a `with` statement. */
  within?(body: () => void): void;
  items?(): Iterable<Value>;
  length?(): number;
  getItem?(key: Value): Value;
  setItem?(key: Value, value: Value): void;
  /** Applies an operator of which this is one operand. A unary operator has one. */
  operate?(operator: string, operands: Value[]): Value | undefined;
  /** Takes on the result of `+=` and the like, if this changes in place. Returns whether it did. */
  absorb?(result: Value): boolean;
  /** The plain number that this stands for, if it is a single one. */
  scalar?(): boolean | bigint | number;
  truth?(): boolean;
  repr?(): string;
  str?(): string;
  isInstance?(value: Value): boolean;
}

export class Tuple extends PyObject {
  readonly typeName: string = "tuple";
  readonly values: Value[];

  constructor(values: Value[]) {
    super();
    this.values = values;
  }

  override items(): Value[] {
    return this.values;
  }

  override length(): number {
    return this.values.length;
  }
}

export class Slice extends PyObject {
  readonly typeName = "slice";
  readonly bounds: Value[];

  constructor(bounds: Value[]) {
    super();
    this.bounds = bounds;
  }
}

export class IntegerRange extends PyObject {
  readonly typeName = "range";
  readonly #bounds: [start: bigint, stop: bigint, step: bigint];

  constructor(start: bigint, stop: bigint, step: bigint) {
    super();
    if (step === 0n) fail("The step of a range cannot be 0.");
    this.#bounds = [start, stop, step];
  }

  override *items(): Generator<Value> {
    const [start, stop, step] = this.#bounds;
    for (let i = start; step > 0n ? i < stop : i > stop; i += step) yield i;
  }

  override length(): number {
    const [start, stop, step] = this.#bounds;
    return Math.max(0, Math.ceil(Number(stop - start) / Number(step)));
  }

  override repr(): string {
    return `range(${this.#bounds.slice(0, this.#bounds[2] === 1n ? 2 : 3).join(", ")})`;
  }
}

/** A dict, or with `typeName` "set" a set, whose values are unused. */
export class Dict extends PyObject {
  readonly typeName: "dict" | "set";
  readonly #entries = new Map<string, [Value, Value]>();

  constructor(entries: Iterable<[Value, Value]> = [], typeName: "dict" | "set" = "dict") {
    super();
    this.typeName = typeName;
    for (const [key, value] of entries) this.setItem(key, value);
  }

  static setOf(items: Value[]): Dict {
    return new Dict(
      items.map((item) => [item, null]),
      "set",
    );
  }

  get(key: Value): Value | undefined {
    return this.#entries.get(hashOf(key))?.[1];
  }

  delete(key: Value): boolean {
    return this.#entries.delete(hashOf(key));
  }

  entries(): [Value, Value][] {
    allocate(this.#entries.size);
    return [...this.#entries.values()];
  }

  override setItem(key: Value, value: Value): void {
    const hash = hashOf(key);
    spend(4);
    this.#entries.set(hash, [this.#entries.get(hash)?.[0] ?? key, value]);
  }

  override items(): Value[] {
    return this.entries().map(([key]) => key);
  }

  override length(): number {
    return this.#entries.size;
  }
}

/** An object that is only a name and some attributes: a module, a dtype, a result. */
export class Namespace extends PyObject {
  readonly typeName: string;
  readonly members: Map<string, Value>;
  override readonly handle: unknown;

  constructor(typeName: string, members: Iterable<[string, Value]> = [], handle?: unknown) {
    super();
    this.typeName = typeName;
    this.members = new Map(members);
    this.handle = handle;
  }

  override attribute(name: string): Value | undefined {
    return this.members.get(name);
  }
}

export const ELLIPSIS = new Namespace("ellipsis");

const identities = new WeakMap<object, number>();
let lastIdentity = 0;

export function identityOf(object: object): number {
  if (!identities.has(object)) identities.set(object, ++lastIdentity);
  return identities.get(object) ?? 0;
}

function hashOf(key: Value): string {
  spend(typeof key === "string" ? 1 + key.length / 16 : 1);
  if (typeof key === "string") return JSON.stringify(key);
  if (key instanceof Tuple) return `(${key.values.map(hashOf).join()})`;
  if (Array.isArray(key) || key instanceof Dict) fail(`A ${typeName(key)} cannot be a key. Use a tuple.`);
  if (key instanceof PyObject) return key.scalar ? hashOf(key.scalar()) : `#${identityOf(key)}`;
  return String(typeof key === "boolean" || Number.isInteger(key) ? BigInt(key ?? 0) : key);
}

export function typeName(value: Value): string {
  if (value instanceof PyObject) return value.typeName;
  if (Array.isArray(value)) return "list";
  if (value === null) return "NoneType";
  return typeof value === "boolean"
    ? "bool"
    : typeof value === "bigint"
      ? "int"
      : typeof value === "number"
        ? "float"
        : "str";
}

/** "a list", "an int" or "None", for messages. */
export function described(value: Value): string {
  const name = typeName(value);
  return value === null ? "None" : `${/^[aeiou]/i.test(name) ? "an" : "a"} ${name}`;
}

export function isTrue(value: Value): boolean {
  if (value instanceof PyObject) return value.truth?.() ?? value.length?.() !== 0;
  return Array.isArray(value) ? value.length > 0 : Boolean(value) || Number.isNaN(value);
}

export function isNumeric(value: unknown): value is boolean | bigint | number {
  return typeof value === "number" || typeof value === "bigint" || typeof value === "boolean";
}

/** The items of a list or a tuple, not copied. */
export function sequenceOf(value: Value | undefined): Value[] | undefined {
  return Array.isArray(value) ? value : value instanceof Tuple ? value.values : undefined;
}

export function iterate(value: Value): Iterable<Value> {
  if (Array.isArray(value) || typeof value === "string") return value;
  return (
    (value instanceof PyObject && value.items?.()) || fail(`Cannot loop over or unpack ${described(value)}.`)
  );
}

export function lengthOf(value: Value): number {
  if (Array.isArray(value)) return value.length;
  if (typeof value === "string") return listOf(value).length;
  return (
    (value instanceof PyObject ? value.length?.() : undefined) ??
    fail(`len cannot measure ${described(value)}.`)
  );
}

export function listOf(value: Value): Value[] {
  const items = iterate(value);
  allocate(typeof value === "string" ? value.length : lengthOf(value));
  return [...items];
}

/** A number as itself, and an array of one number as that number. */
export function scalarOf(value: Value): Value {
  return value instanceof PyObject && value.scalar ? value.scalar() : value;
}

export function floatOf(value: Value): number {
  const plain = scalarOf(value);
  if (isNumeric(plain)) return Number(plain);
  const advice = typeName(value) === "node" ? " Get its value from Session().run, or use an op on it." : "";
  return fail(`A number is needed here, not ${described(value)}.${advice}`);
}

export function integerOf(value: Value): bigint {
  const plain = scalarOf(value);
  if (typeof plain === "bigint" || typeof plain === "boolean") return BigInt(plain);
  return fail(`A whole number is needed here, not ${described(plain)}.`);
}

export function textOf(value: Value): string {
  return typeof value === "string" ? value : fail(`A string is needed here, not ${described(value)}.`);
}
