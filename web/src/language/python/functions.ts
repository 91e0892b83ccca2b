// Callable values, and the matching of arguments to parameters.
import { fail, suggestion } from "../problem.ts";
import type { FunctionParameter } from "../syntax/ast.ts";
import { spend } from "./budget.ts";
import { Dict } from "./dicts.ts";
import { raise } from "./errors.ts";
import type { Task } from "./tasks.ts";
import { type Arguments, objectIs, PyObject, Tuple, typeName, unwrapped, type Value } from "./values.ts";

export interface Slot {
  name: string;
  role: FunctionParameter["role"];
  required: boolean;
}

/** The parameter among `names` that a keyword argument sets. */
export type Speller = (keyword: string, names: string[]) => string | undefined;

/** Reports a call that does not fit, in Python's words and in a student's. */
type Misfit = (wording: string, shown: string) => never;

/** A library function may lack an argument that the real one has, so its misfits cannot be caught. */
const refuse: Misfit = (_, shown) => fail(shown);
export const raiseMisfit: Misfit = (wording, shown) => raise("TypeError", wording, shown);

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const isPlain = ({ role }: Slot) => role === "plain" || role === "positionalOnly";

function tooMany(callee: string, plain: Slot[], count: number, misfit: Misfit): never {
  const least = plain.filter(({ required }) => required).length;
  const range =
    least < plain.length
      ? `from ${least} to ${plain.length} positional arguments`
      : counted(least, "positional argument");
  const takes =
    plain.length === 0
      ? "no arguments"
      : `at most ${plain.length} (${plain.map(({ name }) => name).join(", ")})`;
  return misfit(
    `${callee}() takes ${range} but ${count} ${count === 1 ? "was" : "were"} given`,
    `${callee} was given ${counted(count, "argument")}, and takes ${takes}.`,
  );
}

function tooFew(callee: string, missing: Slot[], misfit: Misfit): never {
  const names = missing
    .filter((slot) => isPlain(slot) === isPlain(missing[0]))
    .map(({ name }) => `'${name}'`);
  const what = counted(
    names.length,
    `required ${isPlain(missing[0]) ? "positional" : "keyword-only"} argument`,
  );
  return misfit(
    `${callee}() missing ${what}: ${new Intl.ListFormat("en").format(names)}`,
    `${callee} needs its argument ${missing[0].name}.`,
  );
}

/** A value for each slot; undefined where an optional one was not given. */
export function bind(
  callee: string,
  slots: Slot[],
  args: Arguments,
  speller?: Speller,
  misfit = refuse,
): (Value | undefined)[] {
  const plain = slots.filter(isPlain);
  const extra = slots.at(-1)?.role === "**" ? new Dict() : null;
  if (args.positional.length > plain.length && slots[plain.length]?.role !== "*")
    tooMany(callee, plain, args.positional.length, misfit);
  const values = slots.map((slot, i): Value | undefined => {
    if (slot.role === "*") return new Tuple(args.positional.slice(plain.length));
    return slot.role === "**" ? extra : isPlain(slot) ? args.positional[i] : undefined;
  });
  for (const [keyword, value] of args.keywords) {
    const names = slots
      .filter(({ role }) => role === "plain" || role === "keywordOnly")
      .map(({ name }) => name);
    const name = names.includes(keyword) ? keyword : speller?.(keyword, names);
    const index = slots.findIndex((slot) => slot.name === name);
    if (index >= 0 && values[index] !== undefined)
      misfit(`${callee}() got multiple values for argument '${name}'`, `${callee} was given ${name} twice.`);
    if (index >= 0) values[index] = value;
    else if (extra) extra.setItem(keyword, value);
    else {
      const advice =
        suggestion(keyword, names) || (names.length > 0 ? ` It takes: ${names.join(", ")}.` : "");
      misfit(
        `${callee}() got an unexpected keyword argument '${keyword}'`,
        `${callee} has no argument called ${keyword}${misfit === refuse ? " here" : ""}.${advice}`,
      );
    }
  }
  const missing = slots.filter(({ required }, i) => required && values[i] === undefined);
  return missing.length > 0 ? tooFew(callee, missing, misfit) : values;
}

export class Builtin extends PyObject {
  readonly typeName: string = "builtin_function_or_method";
  readonly name: string;
  readonly #body: (args: Arguments) => Value;
  /** Set where the function is also a type, as `Variable` is. */
  #recognizes: ((value: Value) => boolean) | undefined;

  constructor(name: string, body: (args: Arguments) => Value) {
    super();
    this.name = name;
    this.#body = body;
  }

  asType(recognizes = (value: Value) => typeName(value) === this.name): this {
    this.#recognizes = recognizes;
    return this;
  }

  override call(args: Arguments): Value {
    return this.#body(args);
  }

  override attribute(name: string): Value | undefined {
    return name === "__name__" ? this.name : undefined;
  }

  override isInstance(value: Value): boolean {
    return this.#recognizes ? this.#recognizes(value) : fail(`${this.name} is a function, not a type.`);
  }

  override repr(): string {
    return this.#recognizes ? `<class '${this.name}'>` : `<built-in function ${this.name}>`;
  }
}

/** A function with its first argument filled in. */
export class BoundMethod extends PyObject {
  readonly typeName = "method";
  readonly #self: Value;
  readonly #function: Value;

  constructor(self: Value, callee: Value) {
    super();
    [this.#self, this.#function] = [self, callee];
  }

  override call({ positional, keywords }: Arguments): Value {
    return callValue(this.#function, { positional: [this.#self, ...positional], keywords });
  }

  override start({ positional, keywords }: Arguments): Task {
    return calling(this.#function, { positional: [this.#self, ...positional], keywords });
  }

  override attribute(name: string): Value | undefined {
    if (name === "__self__" || name === "__func__") return name === "__self__" ? this.#self : this.#function;
    return this.#function instanceof PyObject ? this.#function.attribute?.(name) : undefined;
  }

  override hash(): Value {
    return new Tuple([this.#function]);
  }

  override operate(operator: string, [a, b]: Value[]): Value | undefined {
    if (operator !== "==" || !(a instanceof BoundMethod && b instanceof BoundMethod)) return undefined;
    return a.#self === b.#self && a.#function === b.#function;
  }
}

/** A function of a built-in class, which an instance binds as it does a `def`. */
class Method extends Builtin {
  override bindTo(instance: Value | undefined): Value {
    return instance === undefined ? this : new BoundMethod(instance, this);
  }
}

/** Some functions are made anew at each look-up, so their signatures are read only once. */
const signatures = new Map<string, { name: string; slots: Slot[] }>();

function readSignature(signature: string): { name: string; slots: Slot[] } {
  const [name = "", ...words] = signature.match(/[*\w.?]+/g) ?? [];
  const starAt = words.findIndex((word) => word.startsWith("*"));
  const slots = words.map((word, i): Slot => {
    const named = starAt >= 0 && i > starAt ? "keywordOnly" : "plain";
    const role = word.startsWith("**") ? "**" : i === starAt ? "*" : named;
    return { name: word.replace(/[*?]/g, ""), role, required: !/[*?]/.test(word) };
  });
  const read = { name, slots: slots.filter((slot) => slot.name !== "") };
  signatures.set(signature, read);
  return read;
}

/** A body that returns nothing returns None. */
// biome-ignore lint/suspicious/noConfusingVoidType: so that a body may end in a call that returns nothing
export type Body<Self extends unknown[] = []> = (...values: [...Self, ...Value[]]) => Value | void;

/**
 * A library function from a signature such as "round(x, digits?)". An optional parameter that is not
 * given arrives as null, like None. `*rest` arrives as a tuple; what follows it, or a bare `*`, is keyword-only.
 */
export function builtin(signature: string, body: Body, speller?: Speller): Builtin {
  const { name, slots } = signatures.get(signature) ?? readSignature(signature);
  return new Builtin(
    name,
    (args) => body(...bind(name, slots, args, speller).map((value) => value ?? null)) ?? null,
  );
}

/** The members of a module, from a body for each signature. */
export function functions(table: Record<string, Body>, speller?: Speller): [string, Builtin][] {
  return byName(Object.entries(table).map(([signature, body]) => builtin(signature, body, speller)));
}

/** The members of a built-in class. Each body gets first the object, which `accepts` has checked. */
export function methods<Self extends Value>(
  accepts: (self: Value) => self is Self,
  table: Record<string, Body<[Self]>>,
): [string, Builtin][] {
  return Object.entries(table).map(([signature, body]) => {
    const { name, slots } = readSignature(signature);
    const method = new Method(name, ({ positional: [given = null, ...positional], keywords }) => {
      const self = accepts(given) ? given : unwrapped(given);
      if (!accepts(self)) return objectIs(given, `does not suit the method ${name}`);
      return body(self, ...bind(name, slots, { positional, keywords }).map((value) => value ?? null)) ?? null;
    });
    return [name, method];
  });
}

export function byName(all: Builtin[]): [string, Builtin][] {
  return all.map((each) => [each.name, each]);
}

export function callValue(callee: Value, args: Arguments): Value {
  spend(2);
  return callee instanceof PyObject && callee.call ? callee.call(args) : objectIs(callee, "is not callable");
}

/** A call from inside a task. */
export function* calling(callee: Value, args: Arguments): Task {
  return callee instanceof PyObject && callee.start ? yield callee.start(args) : callValue(callee, args);
}

export function apply(callee: Value, ...positional: Value[]): Value {
  return callValue(callee, { positional, keywords: new Map() });
}

/** What `*rest` and `**named` gathered, as arguments to pass on. */
export function spread(rest: Value, named: Value): Arguments {
  const keywords = named instanceof Dict ? (named.entries() as [string, Value][]) : [];
  return { positional: rest instanceof Tuple ? rest.values : [], keywords: new Map(keywords) };
}
