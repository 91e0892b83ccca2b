// A Python int is a bigint, a float a number, None is null and a list is an array. All else is a PyObject.
// Attributes are looked up only in Maps and switches, so a program can never reach a JavaScript property.
import { fail } from "../problem.ts";
import { allocate, spend } from "./budget.ts";
import { raise } from "./errors.ts";
import type { Task } from "./tasks.ts";

export type Value = null | boolean | bigint | number | string | Value[] | PyObject;

export interface Arguments {
  positional: Value[];
  keywords: Map<string, Value>;
}

/** Python's protocols. An object has those that make sense for it, and gives undefined to decline one. */
export abstract class PyObject {
  abstract readonly typeName: string;
  /** What the engine takes in this object's place. */
  declare readonly handle?: unknown;
  /** The list, tuple or dict that this is, if its class extends one of those. */
  declare contents?: Value;
  /** Set where `==` builds something, so that a list finds this object by identity alone. */
  declare readonly equalsOnlyItself?: boolean;
  /** Its class, where the name of its type does not tell. */
  type?(): PyObject | undefined;
  attribute?(name: string): Value | undefined;
  /** Says why an attribute is missing, where Python's own object would have it. */
  whyMissing?(name: string): string | undefined;
  /** Returns whether the attribute can be set. Undefined deletes it. */
  setAttribute?(name: string, value: Value | undefined): boolean;
  /** What this gives when it is found in the class `owner`, for an instance or for the class itself. */
  bindTo?(instance: Value | undefined, owner: PyObject): Value;
  call?(args: Arguments): Value;
  /** The call as a task, for code that is written in Python. */
  start?(args: Arguments): Task;
  /** Runs the body of a `with` statement, which it may hand the value for `as`. */
  within?(body: (entered?: Value) => void): void;
  items?(): Iterable<Value> | undefined;
  reversed?(): Iterable<Value> | undefined;
  length?(): number | undefined;
  contains?(item: Value): boolean | undefined;
  getItem?(key: Value): Value | undefined;
  /** Returns whether the item can be set. Undefined deletes it. */
  setItem?(key: Value, value: Value | undefined): boolean;
  /** Applies an operator of which this is one operand, the right one if `reflected`. A unary one has one. */
  operate?(operator: string, operands: Value[], reflected: boolean): Value | undefined;
  /** The result of `+=` and the like, if this changes in place. */
  update?(operator: string, operand: Value): Value | undefined;
  /** The plain number that this stands for, if it is a single one. */
  scalar?(wanted?: "float" | "index" | "int"): boolean | bigint | number | undefined;
  /** For an object that equals others than itself: a value that they share, or null if it cannot be a key. */
  hash?(): Value | undefined;
  truth?(): boolean | undefined;
  repr?(): string;
  str?(): string | undefined;
  format?(spec: string): string | undefined;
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

/** An object that is only a name and some attributes: a module, a result. */
export class Namespace extends PyObject {
  readonly typeName: string;
  #members: Map<string, Value> | (() => Iterable<[string, Value]>);
  override readonly handle: unknown;

  constructor(
    typeName: string,
    members: Iterable<[string, Value]> | (() => Iterable<[string, Value]>) = [],
    handle?: unknown,
  ) {
    super();
    this.typeName = typeName;
    this.#members = typeof members === "function" ? members : new Map(members);
    this.handle = handle;
  }

  get members(): Map<string, Value> {
    if (typeof this.#members === "function") this.#members = new Map(this.#members());
    return this.#members;
  }

  override attribute(name: string): Value | undefined {
    return this.members.get(name);
  }
}

class Singleton extends PyObject {
  readonly typeName: string;
  override readonly repr: () => string;

  constructor(typeName: string, name: string) {
    super();
    this.typeName = typeName;
    this.repr = () => name;
  }
}

export const ELLIPSIS = new Singleton("ellipsis", "Ellipsis");
export const NOT_IMPLEMENTED = new Singleton("NotImplementedType", "NotImplemented");

/** An iterator: its items are made when they are asked for, and only once. */
export class PyIterator extends PyObject {
  readonly typeName: string;
  readonly #source: Iterator<Value>;

  constructor(typeName: string, source: Iterable<Value>) {
    super();
    this.typeName = typeName;
    this.#source = source[Symbol.iterator]();
  }

  next(): IteratorResult<Value, Value | undefined> {
    spend(1);
    return this.#source.next();
  }

  /** It has no `return`, so a loop that breaks leaves the rest for later. */
  override items(): Iterable<Value> {
    return { [Symbol.iterator]: () => ({ next: () => this.next() }) };
  }
}

const identities = new WeakMap<object, number>();
let lastIdentity = 0;

export function identityOf(object: object): number {
  if (!identities.has(object)) identities.set(object, ++lastIdentity);
  return identities.get(object) ?? 0;
}

export function typeName(value: Value): string {
  if (value instanceof PyObject) return value.typeName;
  if (Array.isArray(value)) return "list";
  if (value === null) return "NoneType";
  if (typeof value === "boolean") return "bool";
  return typeof value === "bigint" ? "int" : typeof value === "number" ? "float" : "str";
}

/** "a list", "an int" or "None", for messages. */
export function described(value: Value): string {
  const name = typeName(value);
  return value === null ? "None" : `${/^[aeiou]/i.test(name) ? "an" : "a"} ${name}`;
}

/** Raises Python's "'int' object is not iterable" and its like. */
export function objectIs(value: Value, fault: string): never {
  return raise("TypeError", `'${typeName(value)}' object ${fault}`);
}

export function isTrue(value: Value): boolean {
  if (value instanceof PyObject) return value.truth?.() ?? value.length?.() !== 0;
  return Array.isArray(value) ? value.length > 0 : Boolean(value) || Number.isNaN(value);
}

export function isNumeric(value: unknown): value is boolean | bigint | number {
  return typeof value === "number" || typeof value === "bigint" || typeof value === "boolean";
}

/** An instance of a subclass of list, tuple or dict as the plain one, and anything else as itself. */
export function unwrapped(value: Value): Value {
  return (value instanceof PyObject && value.contents) || value;
}

/** The items of a list or a tuple, not copied. */
export function sequenceOf(value: Value | undefined): Value[] | undefined {
  const plain = unwrapped(value ?? null);
  return Array.isArray(plain) ? plain : plain instanceof Tuple ? plain.values : undefined;
}

export function iterate(value: Value): Iterable<Value> {
  if (Array.isArray(value) || typeof value === "string") return value;
  return (value instanceof PyObject && value.items?.()) || objectIs(value, "is not iterable");
}

export function lengthOf(value: Value): number {
  if (Array.isArray(value)) return value.length;
  if (typeof value === "string") return charactersOf(value).length;
  const length = value instanceof PyObject ? value.length?.() : undefined;
  return length ?? raise("TypeError", `object of type '${typeName(value)}' has no len()`);
}

/** Something to index a string by: itself, unless a character of it takes two of JavaScript's. */
export function charactersOf(text: string): string | string[] {
  spend(text.length / 256);
  if (!/[\ud800-\udbff]/.test(text)) return text;
  allocate(text.length);
  return [...text];
}

export function listOf(value: Value): Value[] {
  const list: Value[] = [];
  for (const item of iterate(value)) allocate(1, list.push(item) - 1);
  return list;
}

export function extend(list: Value[], items: Value[]): void {
  allocate(items.length, list.length);
  for (const item of items) list.push(item);
}

export function replaceAll(list: Value[], items: Value[]): void {
  list.length = 0;
  extend(list, items);
}

/** A number as itself, and an array of one number as that number. */
export function scalarOf(value: Value, wanted?: "float" | "index" | "int"): Value {
  return (value instanceof PyObject ? value.scalar?.(wanted) : undefined) ?? value;
}

export function floatOf(value: Value): number {
  const plain = scalarOf(value, "float");
  return isNumeric(plain) ? Number(plain) : raise("TypeError", `must be real number, not ${typeName(value)}`);
}

export function integerOf(value: Value): bigint {
  const plain = scalarOf(value, "index");
  if (typeof plain === "bigint" || typeof plain === "boolean") return BigInt(plain);
  return objectIs(value, "cannot be interpreted as an integer");
}

export function textOf(value: Value): string {
  return typeof value === "string" ? value : fail(`A string is needed here, not ${described(value)}.`);
}
