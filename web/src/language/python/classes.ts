// Classes with one base, attributes and methods: enough for a layer or for an op.
import { fail } from "../problem.ts";
import { builtin, callValue, methodOf } from "./functions.ts";
import { type Arguments, PyObject, type Value } from "./values.ts";

export class PyClass extends PyObject {
  readonly typeName = "class";
  readonly name: string;
  readonly base: PyClass | null;
  readonly #members: Map<string, Value>;
  /** Lets a library class make something other than a plain instance of its subclasses. */
  readonly #construct: ((made: PyClass, args: Arguments) => Value) | undefined;

  constructor(
    name: string,
    base: PyClass | null,
    members: Map<string, Value>,
    construct = base ? base.#construct : undefined,
  ) {
    super();
    this.name = name;
    this.base = base;
    this.#members = members;
    this.#construct = construct;
  }

  override attribute(name: string): Value | undefined {
    if (name === "__name__") return this.name;
    return this.#members.has(name) ? this.#members.get(name) : this.base?.attribute(name);
  }

  override setAttribute(name: string, value: Value): boolean {
    this.#members.set(name, value);
    return true;
  }

  override call(args: Arguments): Value {
    return this.#construct ? this.#construct(this, args) : this.instantiate(args);
  }

  instantiate(args: Arguments): Instance {
    const instance = new Instance(this);
    const initializer = instance.attribute("__init__");
    if (initializer) callValue(initializer, args);
    else if (args.positional.length + args.keywords.size > 0) fail(`${this.name} takes no arguments.`);
    return instance;
  }

  override isInstance(value: Value): boolean {
    let each = value instanceof Instance ? value.madeBy : null;
    while (each && each !== this) each = each.base;
    return each === this;
  }

  override repr(): string {
    return `<class '${this.name}'>`;
  }
}

export class Instance extends PyObject {
  readonly typeName: string;
  readonly madeBy: PyClass;
  readonly fields: Map<string, Value>;
  /** Where methods are looked up: the class, or its base in what `super()` returns. */
  readonly #methods: PyClass | null;
  readonly #self: Instance;

  constructor(madeBy: PyClass, view?: { self: Instance; methods: PyClass | null }) {
    super();
    this.typeName = madeBy.name;
    this.madeBy = madeBy;
    this.fields = new Map();
    this.#methods = view ? view.methods : madeBy;
    this.#self = view?.self ?? this;
  }

  override attribute(name: string): Value | undefined {
    if (this.fields.has(name)) return this.fields.get(name);
    const member = this.#methods?.attribute(name);
    if (member === undefined && name === "__init__" && this.#self !== this)
      return builtin("__init__()", () => null);
    return member instanceof PyObject && member.typeName === "function"
      ? methodOf(this.#self, name, member)
      : member;
  }

  override setAttribute(name: string, value: Value): boolean {
    this.fields.set(name, value);
    return true;
  }

  override call(args: Arguments): Value {
    return callValue(this.attribute("__call__") ?? fail(`A ${this.typeName} has no __call__ method.`), args);
  }
}
