// An object of a class written in Python. Each protocol is answered by the class's special method.
import { spend } from "./budget.ts";
import type { PyClass } from "./classes.ts";
import { Dict } from "./dicts.ts";
import { raise, unless } from "./errors.ts";
import { apply, calling } from "./functions.ts";
import { finish, type Task } from "./tasks.ts";
import {
  type Arguments,
  identityOf,
  integerOf,
  isNumeric,
  isTrue,
  iterate,
  listOf,
  NOT_IMPLEMENTED,
  objectIs,
  PyIterator,
  PyObject,
  typeName,
  type Value,
} from "./values.ts";

const pairs = (text: string) => new Map(text.split(", ").map((pair) => pair.split(" ") as [string, string]));

/** The stem of each operator's special method: `add` for `__add__`, `__radd__` and `__iadd__`. */
export const ARITHMETIC = pairs(
  "+ add, - sub, * mul, / truediv, // floordiv, % mod, ** pow, @ matmul, & and, | or, ^ xor, << lshift, >> rshift, divmod divmod",
);
export const COMPARISONS = pairs("== eq, != ne, < lt, <= le, > gt, >= ge");
const MIRRORED = pairs("== eq, != ne, < gt, <= ge, > lt, >= le");
const UNARY = pairs("- neg, + pos, ~ invert, abs abs");
const CONVERSIONS = {
  float: ["__float__", "__index__"],
  int: ["__int__", "__index__"],
  index: ["__index__"],
};

/** The special method that the right operand answers an operator with. */
export function reflectionOf(operator: string): string {
  return `__${MIRRORED.get(operator) ?? `r${ARITHMETIC.get(operator)}`}__`;
}

/** A member of the class `owner`, as `instance` sees it. */
export function bound(
  member: Value | undefined,
  instance: Value | undefined,
  owner: PyObject,
): Value | undefined {
  return member instanceof PyObject && member.bindTo ? member.bindTo(instance, owner) : member;
}

/** A member of a class that takes over setting the attribute, as a property does. */
export abstract class Descriptor extends PyObject {
  /** Undefined deletes. */
  abstract setOn(instance: Instance, value: Value | undefined, name: string): void;
}

export class Instance extends PyObject {
  readonly typeName: string;
  readonly madeBy: PyClass;
  readonly fields = new Dict();

  constructor(madeBy: PyClass, contents?: Value) {
    super();
    spend(4);
    this.typeName = madeBy.name;
    this.madeBy = madeBy;
    if (contents) this.contents = contents;
  }

  /** Calls a special method. Undefined if the class has none. */
  special(name: string, ...args: Value[]): Value | undefined {
    const method = bound(this.madeBy.lookUp(name), this, this.madeBy);
    return method === undefined ? undefined : apply(method, ...args);
  }

  override type(): PyClass {
    return this.madeBy;
  }

  /** What `object.__getattribute__` finds. */
  plainAttribute(name: string): Value | undefined {
    const member = this.madeBy.lookUp(name);
    const own = takesOver(member) ? undefined : this.fields.get(name);
    if (own !== undefined) return own;
    return name === "__dict__"
      ? this.fields
      : name === "__class__"
        ? this.madeBy
        : bound(member, this, this.madeBy);
  }

  override attribute(name: string): Value | undefined {
    const find = () =>
      this.madeBy.overrides("__getattribute__")
        ? this.special("__getattribute__", name)
        : this.plainAttribute(name);
    if (!this.madeBy.overrides("__getattr__")) return find();
    const found = unless("AttributeError", find);
    return found === undefined ? this.special("__getattr__", name) : found;
  }

  /** What `object.__setattr__` and `object.__delattr__` do. */
  setPlainly(name: string, value: Value | undefined): void {
    const member = this.madeBy.lookUp(name);
    if (member instanceof Descriptor) member.setOn(this, value, name);
    else if (member instanceof Instance && takesOver(member)) {
      const done =
        value === undefined ? member.special("__delete__", this) : member.special("__set__", this, value);
      if (done === undefined) raise("AttributeError", "__delete__");
    } else if (!this.madeBy.allowsField(name) || !this.fields.setItem(name, value)) {
      raise("AttributeError", `'${this.typeName}' object has no attribute '${name}'`);
    }
  }

  override setAttribute(name: string, value: Value | undefined): boolean {
    const [method, ...rest] =
      value === undefined ? (["__delattr__"] as const) : (["__setattr__", value] as const);
    if (this.madeBy.overrides(method)) this.special(method, name, ...rest);
    else this.setPlainly(name, value);
    return true;
  }

  override bindTo(instance: Value | undefined, owner: PyObject): Value {
    return this.madeBy.overrides("__get__")
      ? (this.special("__get__", instance ?? null, owner) ?? null)
      : this;
  }

  override start(args: Arguments): Task {
    const method = bound(this.madeBy.lookUp("__call__"), this, this.madeBy);
    return calling(method ?? objectIs(this, "is not callable"), args);
  }

  override call(args: Arguments): Value {
    return finish(this.start(args));
  }

  override items(): Iterable<Value> | undefined {
    const iterator = this.special("__iter__");
    if (iterator instanceof PyIterator) return iterator.items();
    if (iterator instanceof Instance && iterator.madeBy.overrides("__next__"))
      return until("StopIteration", () => iterator.special("__next__"));
    if (iterator !== undefined)
      raise("TypeError", `iter() returned non-iterator of type '${typeName(iterator)}'`);
    let index = 0n;
    return this.madeBy.overrides("__getitem__")
      ? until("IndexError", () => this.getItem(index++))
      : undefined;
  }

  override reversed(): Iterable<Value> | undefined {
    const iterator = this.special("__reversed__");
    return iterator === undefined ? undefined : iterate(iterator);
  }

  override length(): number | undefined {
    const length = this.special("__len__");
    if (length === undefined) return undefined;
    return integerOf(length) < 0n
      ? raise("ValueError", "__len__() should return >= 0")
      : Number(integerOf(length));
  }

  override contains(item: Value): boolean | undefined {
    const found = this.special("__contains__", item);
    return found === undefined ? undefined : isTrue(found);
  }

  override getItem(key: Value): Value | undefined {
    const { contents } = this;
    const missing =
      contents instanceof Dict && this.madeBy.overrides("__missing__") && !contents.contains(key);
    return this.special(missing ? "__missing__" : "__getitem__", key);
  }

  override setItem(key: Value, value: Value | undefined): boolean {
    return (
      (value === undefined ? this.special("__delitem__", key) : this.special("__setitem__", key, value)) !==
      undefined
    );
  }

  #answer(name: string, ...args: Value[]): Value | undefined {
    const result = this.special(name, ...args);
    return result === NOT_IMPLEMENTED ? undefined : result;
  }

  override operate(operator: string, [a, b]: Value[], reflected: boolean): Value | undefined {
    if (b === undefined) return this.special(`__${UNARY.get(operator)}__`);
    if (!reflected) return this.#answer(`__${COMPARISONS.get(operator) ?? ARITHMETIC.get(operator)}__`, b);
    const sameClass = a instanceof Instance && a.madeBy === this.madeBy;
    return sameClass && !COMPARISONS.has(operator) ? undefined : this.#answer(reflectionOf(operator), a);
  }

  override update(operator: string, operand: Value): Value | undefined {
    return this.#answer(`__i${ARITHMETIC.get(operator)}__`, operand);
  }

  override scalar(wanted?: keyof typeof CONVERSIONS): boolean | bigint | number | undefined {
    const name = wanted && CONVERSIONS[wanted].find((each) => this.madeBy.overrides(each));
    if (!name) return undefined;
    const result = this.special(name) ?? null;
    const plain = result instanceof PyObject ? result.scalar?.() : result;
    return isNumeric(plain)
      ? plain
      : raise("TypeError", `${name} returned non-${wanted} (type ${typeName(result)})`);
  }

  override hash(): Value | undefined {
    const method = this.madeBy.lookUp("__hash__");
    if (method === null) return null;
    if (this.contents && !this.madeBy.overrides("__hash__")) return this.contents;
    return this.madeBy.overrides("__hash__") ? integerOf(this.special("__hash__") ?? null) : undefined;
  }

  override truth(): boolean | undefined {
    const truth = this.special("__bool__");
    if (truth === undefined || typeof truth === "boolean") return truth;
    return raise("TypeError", `__bool__ should return bool, returned ${typeName(truth)}`);
  }

  #text(name: string, ...args: Value[]): string | undefined {
    const text = this.special(name, ...args);
    if (text === undefined || typeof text === "string") return text;
    return raise("TypeError", `${name} returned non-string (type ${typeName(text)})`);
  }

  plainRepr(): string {
    return `<${this.madeBy.fullName} object at 0x${identityOf(this).toString(16).padStart(12, "0")}>`;
  }

  override repr(): string {
    return this.#text("__repr__") ?? this.plainRepr();
  }

  override str(): string | undefined {
    return this.#text("__str__");
  }

  override format(spec: string): string | undefined {
    return this.#text("__format__", spec);
  }

  /** The attributes that the object itself holds. */
  fieldNames(): string[] {
    return listOf(this.fields).filter((name) => typeof name === "string");
  }
}

function takesOver(member: Value | undefined): boolean {
  return member instanceof Descriptor || (member instanceof Instance && member.madeBy.overrides("__set__"));
}

function* until(end: "StopIteration" | "IndexError", next: () => Value | undefined): Generator<Value> {
  for (let item = unless(end, next); item !== undefined; item = unless(end, next)) yield item;
}
