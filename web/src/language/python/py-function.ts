// A function that is written in Python.

import { Dict } from "./dicts.ts";
import { BoundMethod } from "./functions.ts";
import { finish, type Task } from "./tasks.ts";
import { type Arguments, identityOf, PyObject, type Value } from "./values.ts";

export class PyFunction extends PyObject {
  readonly typeName = "function";
  override readonly start: (args: Arguments) => Task;
  /** The names of its parameters. */
  parameters: string[] = [];
  /** `__name__` and its kin, which a decorator may overwrite. */
  readonly #facts: Map<string, Value>;
  readonly #fields = new Dict();

  constructor(
    facts: Record<`__${"name" | "qualname" | "doc" | "module"}__`, Value>,
    start: (args: Arguments) => Task,
  ) {
    super();
    this.#facts = new Map(Object.entries(facts));
    this.start = start;
  }

  override call(args: Arguments): Value {
    return finish(this.start(args));
  }

  override bindTo(instance: Value | undefined): Value {
    return instance === undefined ? this : new BoundMethod(instance, this);
  }

  override attribute(name: string): Value | undefined {
    if (name === "__dict__") return this.#fields;
    return this.#facts.has(name) ? this.#facts.get(name) : this.#fields.get(name);
  }

  override setAttribute(name: string, value: Value | undefined): boolean {
    return this.#facts.has(name)
      ? Boolean(this.#facts.set(name, value ?? null))
      : this.#fields.setItem(name, value);
  }

  override repr(): string {
    return `<function ${this.#facts.get("__qualname__")} at 0x${identityOf(this).toString(16).padStart(12, "0")}>`;
  }
}
