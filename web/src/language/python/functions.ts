// Callable values, and the matching of arguments to parameters.
import { resolveKeyword } from "../catalogue.ts";
import { fail, suggestion } from "../problem.ts";
import { spend } from "./budget.ts";
import { type Arguments, Dict, described, PyObject, Tuple, typeName, type Value } from "./values.ts";

export interface Slot {
  name: string;
  role: "plain" | "keywordOnly" | "*" | "**";
  required: boolean;
}

/** A value for each slot; undefined where an optional one was not given. */
export function bind(
  callee: string,
  slots: Slot[],
  args: Arguments,
  otherSpellings = true,
): (Value | undefined)[] {
  const plainCount = slots.filter(({ role }) => role === "plain").length;
  const names = slots.filter(({ role }) => !role.startsWith("*")).map(({ name }) => name);
  const extra = slots.some(({ role }) => role === "**") ? new Dict() : null;
  if (args.positional.length > plainCount && !slots.some(({ role }) => role === "*")) {
    const takes =
      plainCount === 0 ? "no arguments" : `at most ${plainCount} (${names.slice(0, plainCount).join(", ")})`;
    const given = args.positional.length === 1 ? "1 argument" : `${args.positional.length} arguments`;
    fail(`${callee} was given ${given}, and takes ${takes}.`);
  }
  const values = slots.map(({ role }, i): Value | undefined => {
    if (role === "*") return new Tuple(args.positional.slice(plainCount));
    return role === "**" ? extra : role === "plain" ? args.positional[i] : undefined;
  });
  for (const [keyword, value] of args.keywords) {
    const name = otherSpellings ? resolveKeyword(keyword, names) : names.find((each) => each === keyword);
    const index = slots.findIndex((slot) => slot.name === name);
    if (index >= 0 && values[index] !== undefined) fail(`${callee} was given ${name} twice.`);
    if (index >= 0) values[index] = value;
    else if (extra) extra.setItem(keyword, value);
    else
      fail(
        `${callee} has no argument called ${keyword}.${suggestion(keyword, names) || ` It takes: ${names.join(", ")}.`}`,
      );
  }
  const missing = slots.find(({ required }, i) => required && values[i] === undefined);
  if (missing) fail(`${callee} needs its argument ${missing.name}.`);
  return values;
}

export class Builtin extends PyObject {
  readonly typeName = "function";
  readonly name: string;
  readonly #body: (args: Arguments) => Value;
  /** Set where the function is also a type, as `list` and `Variable` are. */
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
    return this.#recognizes ? `<class '${this.name}'>` : `<function ${this.name}>`;
  }
}

/** Methods are made anew at each look-up, so their signatures are read only once. */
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

/**
 * A library function from a signature such as "round(x, digits?)". An optional parameter that is not
 * given arrives as null, like None. `*rest` arrives as a tuple; what follows it, or a bare `*`, is keyword-only.
 */
export function builtin(signature: string, body: (...values: Value[]) => Value): Builtin {
  const { name, slots } = signatures.get(signature) ?? readSignature(signature);
  return new Builtin(name, (args) => body(...bind(name, slots, args).map((value) => value ?? null)));
}

export function byName(functions: Builtin[]): [string, Builtin][] {
  return functions.map((each) => [each.name, each]);
}

export function callValue(callee: Value, args: Arguments): Value {
  spend(2);
  if (!(callee instanceof PyObject && callee.call))
    fail(`This is ${described(callee)}, which cannot be called.`);
  return callee.call(args);
}

export function apply(callee: Value, ...positional: Value[]): Value {
  return callValue(callee, { positional, keywords: new Map() });
}

/** `callee` with its first argument filled in. */
export function methodOf(receiver: Value, name: string, callee: Value): Builtin {
  return new Builtin(name, ({ positional, keywords }) =>
    callValue(callee, { positional: [receiver, ...positional], keywords }),
  );
}
