// property, staticmethod and classmethod.
import { OBJECT, PyClass } from "./classes.ts";
import { raise } from "./errors.ts";
import { apply, BoundMethod, builtin } from "./functions.ts";
import { Descriptor, type Instance } from "./instances.ts";
import { PyObject, type Value } from "./values.ts";

const ROLES = ["getter", "setter", "deleter"];

class Property extends Descriptor {
  readonly typeName = "property";
  /** A function, or null, for each of the roles. */
  readonly #functions: Value[];

  constructor(functions: Value[]) {
    super();
    this.#functions = functions;
  }

  override bindTo(instance: Value | undefined): Value {
    return instance === undefined ? this : apply(this.#functions[0], instance);
  }

  setOn(instance: Instance, value: Value | undefined, name: string): void {
    const [role, ...rest] = value === undefined ? [2] : ([1, value] as const);
    if (!this.#functions[role])
      raise("AttributeError", `property '${name}' of '${instance.typeName}' object has no ${ROLES[role]}`);
    apply(this.#functions[role], instance, ...rest);
  }

  override attribute(name: string): Value | undefined {
    const role = ROLES.indexOf(name);
    if (role >= 0)
      return builtin(`${name}(function)`, (given) => new Property(this.#functions.with(role, given)));
    return this.#functions[["fget", "fset", "fdel"].indexOf(name)];
  }
}

class MarkedMethod extends PyObject {
  readonly typeName: "staticmethod" | "classmethod";
  readonly #function: Value;

  constructor(mark: "staticmethod" | "classmethod", callee: Value) {
    super();
    [this.typeName, this.#function] = [mark, callee];
  }

  override bindTo(_: Value | undefined, owner: PyObject): Value {
    return this.typeName === "classmethod" ? new BoundMethod(owner, this.#function) : this.#function;
  }

  override attribute(name: string): Value | undefined {
    return name === "__func__" ? this.#function : undefined;
  }
}

export const DESCRIPTOR_CLASSES = [
  builtin("property(fget?, fset?, fdel?, doc?)", (...functions) => new Property(functions.slice(0, 3))),
  builtin("staticmethod(function)", (callee) => new MarkedMethod("staticmethod", callee)),
  builtin("classmethod(function)", (callee) => new MarkedMethod("classmethod", callee)),
].map((make) => new PyClass(make.name, [OBJECT], [], { convert: (args) => make.call(args) }));
