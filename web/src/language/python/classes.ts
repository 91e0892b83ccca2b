// Classes: their order of look-up, how they make instances, and `super`.
import { fail } from "../problem.ts";
import { spend } from "./budget.ts";
import { Dict } from "./dicts.ts";
import { raise } from "./errors.ts";
import { apply, BoundMethod, builtin, calling, callValue, methods } from "./functions.ts";
import { bound, Instance } from "./instances.ts";
import { finish, type Task } from "./tasks.ts";
import {
  type Arguments,
  described,
  identityOf,
  isTrue,
  listOf,
  NOT_IMPLEMENTED,
  PyObject,
  sequenceOf,
  Tuple,
  textOf,
  typeName,
  type Value,
} from "./values.ts";

/** What a class that is not written in Python does in its own way. */
export interface Native {
  /** Answers a call of this very class, as `int("3")`. */
  convert?: (args: Arguments) => Value;
  /** Answers a call of this class or of any that extends it. */
  construct?: (made: PyClass, args: Arguments) => Value;
  recognizes?: (value: Value) => boolean;
}

/** C3 linearization: each class before its bases, and bases in the order written. */
function linearize(bases: PyClass[]): PyClass[] {
  const order: PyClass[] = [];
  for (let lists = [...bases.map(({ mro }) => mro), bases]; lists.some((list) => list.length > 0); ) {
    spend(lists.length * lists[0].length);
    const next = lists
      .map(([head]) => head)
      .find((head) => head && lists.every((list) => list.indexOf(head) < 1));
    if (!next)
      fail(`The bases ${bases.map(({ name }) => name).join(", ")} cannot be put in a consistent order.`);
    order.push(next);
    lists = lists.map((list) => (list[0] === next ? list.slice(1) : list));
  }
  return order;
}

export class PyClass extends PyObject {
  readonly typeName = "type";
  readonly name: string;
  readonly bases: PyClass[];
  readonly mro: PyClass[];
  #members: Map<string, Value> | (() => Iterable<[string, Value]>);
  /** Null for a class that is written in Python. */
  readonly native: Native | null;

  constructor(
    name: string,
    bases: PyClass[],
    members: Iterable<[string, Value]> | (() => Iterable<[string, Value]>),
    native: Native | null = {},
  ) {
    super();
    this.name = name;
    this.bases = bases;
    this.mro = [this, ...linearize(bases)];
    this.#members = members instanceof Map || typeof members === "function" ? members : new Map(members);
    this.native = native;
  }

  get members(): Map<string, Value> {
    if (typeof this.#members === "function") this.#members = new Map(this.#members());
    return this.#members;
  }

  get fullName(): string {
    const [module, name = this.name] = [this.members.get("__module__"), this.members.get("__qualname__")];
    return module ? `${module}.${name}` : `${name}`;
  }

  /** A member of this class or of a base. With `after`, only the classes that follow that one are asked. */
  lookUp(name: string, after?: PyClass): Value | undefined {
    for (let i = after ? this.mro.indexOf(after) + 1 : 0; i < this.mro.length; i++) {
      const member = this.mro[i].members.get(name);
      if (member !== undefined) return member;
    }
    return undefined;
  }

  /** Whether a class written in Python gives this one the member. */
  overrides(name: string): boolean {
    return this.mro.find(({ members }) => members.has(name))?.native === null;
  }

  allowsField(name: string): boolean {
    if (!this.members.has("__slots__")) return true;
    const slots = this.mro.filter(({ native }) => !native).map(({ members }) => members.get("__slots__"));
    const written = name.replace(/^_[^_].*?(?=__)/, "");
    return slots.some(
      (names) =>
        names === undefined ||
        (sequenceOf(names) ?? [names]).some((each) => each === name || each === written),
    );
  }

  override attribute(name: string): Value | undefined {
    switch (name) {
      case "__name__":
        return this.name;
      case "__bases__":
        return new Tuple(this.bases);
      case "__mro__":
        return new Tuple(this.mro);
      case "mro":
        return builtin("mro()", () => [...this.mro]);
      case "__dict__":
        return new Dict(this.members);
      default:
        return bound(this.lookUp(name), undefined, this);
    }
  }

  override setAttribute(name: string, value: Value | undefined): boolean {
    if (this.native) return false;
    if (value === undefined) return this.members.delete(name);
    this.members.set(name, value);
    return true;
  }

  override getItem(key: Value): Value | undefined {
    const method = this.lookUp("__class_getitem__");
    // `list[int]` is only ever an annotation.
    if (method === undefined) return this.native ? this : undefined;
    return apply(asClassMethod(method, this), key);
  }

  /** With no metaclasses, this is how an enumeration lists its members. */
  override items(): Value[] | undefined {
    const members = this.members.get("__members__");
    return members instanceof Dict ? [...new Set(members.entries().map(([, member]) => member))] : undefined;
  }

  override length(): number | undefined {
    return this.items()?.length;
  }

  override *start(args: Arguments): Task {
    if (this.native?.convert) return this.native.convert(args);
    const construct = this.mro.find(({ native }) => native?.construct)?.native?.construct;
    if (construct) return construct(this, args);
    if (this.native && !this.members.has("__new__"))
      fail(`The playground cannot make ${this.name} objects in this way.`);
    return yield* this.instantiate(args);
  }

  override call(args: Arguments): Value {
    return finish(this.start(args));
  }

  *instantiate(args: Arguments): Task {
    const given = args.positional.length + args.keywords.size > 0;
    const isInherited = (name: string) => this.lookUp(name) === OBJECT.members.get(name);
    if (given && isInherited("__new__") && isInherited("__init__"))
      raise("TypeError", `${this.name}() takes no arguments`);
    const made = isInherited("__new__")
      ? new Instance(this)
      : yield* calling(new BoundMethod(this, this.attribute("__new__") ?? null), args);
    if (!(made instanceof Instance && this.isInstance(made)) || isInherited("__init__")) return made;
    const result = yield* calling(bound(made.madeBy.lookUp("__init__"), made, this) ?? null, args);
    return result === null
      ? made
      : raise("TypeError", `__init__() should return None, not '${typeName(result)}'`);
  }

  override isInstance(value: Value): boolean {
    if (value instanceof Instance) return value.madeBy.mro.includes(this);
    const type = value instanceof PyObject ? value.type?.() : undefined;
    if (type instanceof PyClass && type.mro.includes(this)) return true;
    return this.native?.recognizes?.(value) ?? (this.native !== null && typeName(value) === this.name);
  }

  override repr(): string {
    return `<class '${this.fullName}'>`;
  }
}

/** Some special methods take the class, whether or not they are marked as class methods. */
function asClassMethod(method: Value, owner: PyClass): Value {
  const member = bound(method, undefined, owner) ?? null;
  return member instanceof BoundMethod ? member : new BoundMethod(owner, member);
}

export const isInstance = (value: Value): value is Instance => value instanceof Instance;

/** `__new__` for a built-in class, whose instances hold what `contents` makes of the arguments. */
export function allocator(contents: (...positional: Value[]) => Value | undefined): [string, Value] {
  const allocate = builtin("__new__(cls, *args, **named)", (made, args) =>
    made instanceof PyClass
      ? new Instance(made, contents(...listOf(args)))
      : fail(`__new__ needs a class, not ${described(made)}.`),
  );
  return ["__new__", allocate];
}

export const OBJECT: PyClass = new PyClass(
  "object",
  [],
  [
    allocator(() => undefined),
    ["__init_subclass__", builtin("__init_subclass__(cls?)", () => null)],
    ...methods(isInstance, {
      "__init__()": () => null,
      "__repr__()": (self) => self.plainRepr(),
      "__str__()": (self) => self.repr(),
      "__hash__()": (self) => BigInt(identityOf(self)),
      "__eq__(other)": (self, other) => self === other || NOT_IMPLEMENTED,
      "__ne__(other)": (self, other) => {
        const equal = self.special("__eq__", other) ?? null;
        return equal === NOT_IMPLEMENTED ? equal : !isTrue(equal);
      },
      "__getattribute__(name)": (self, name) => {
        const found = self.plainAttribute(textOf(name));
        return found === undefined
          ? raise("AttributeError", `'${self.typeName}' object has no attribute '${name}'`)
          : found;
      },
      "__setattr__(name, value)": (self, name, value) => self.setPlainly(textOf(name), value),
      "__delattr__(name)": (self, name) => self.setPlainly(textOf(name), undefined),
    }),
  ],
  { recognizes: () => true },
);

/** What a `class` statement makes, once its body has run. */
export function defineClass(
  name: string,
  { positional, keywords }: Arguments,
  members: Map<string, Value>,
): PyClass {
  // ABCMeta is the one metaclass there is, and is itself the base class ABC.
  const meta = keywords.get("metaclass");
  if (meta !== undefined && !(meta instanceof PyClass && meta.fullName === "abc.ABC"))
    fail("The playground's Python has no metaclasses.");
  if (members.has("__del__")) fail("The playground's Python never calls __del__.");
  const bases = [...new Set(meta ? [...positional.filter((base) => base !== OBJECT), meta] : positional)].map(
    (base) => {
      const open =
        base instanceof PyClass && (!base.native || base.native.construct || base.members.has("__new__"));
      const what = base instanceof PyObject ? base.attribute?.("__name__") : undefined;
      return open ? base : fail(`A class cannot extend ${what ?? described(base)} here.`);
    },
  );
  if (members.has("__eq__") && !members.has("__hash__")) members.set("__hash__", null);
  return new PyClass(name, bases.length > 0 ? bases : [OBJECT], members, null);
}

/** Tells a new class's members their names, and its bases that it exists. */
export function announce(made: PyClass, { keywords }: Arguments): void {
  for (const [name, member] of [...made.members])
    if (member instanceof Instance) member.special("__set_name__", made, name);
  const others = new Map([...keywords].filter(([keyword]) => keyword !== "metaclass"));
  callValue(asClassMethod(made.lookUp("__init_subclass__", made) ?? null, made), {
    positional: [],
    keywords: others,
  });
}

/** What `super()` gives: `self`, as the classes after `owner` see it. */
export class Super extends PyObject {
  readonly typeName = "super";
  readonly #owner: PyClass;
  readonly #self: Value;

  constructor(owner: Value, self: Value) {
    super();
    this.#owner = owner instanceof PyClass ? owner : fail("super() works only inside a method.");
    this.#self = self;
  }

  override attribute(name: string): Value | undefined {
    const self = this.#self;
    const type = self instanceof PyClass ? self : self instanceof PyObject ? self.type?.() : undefined;
    if (!(type instanceof PyClass && type.mro.includes(this.#owner)))
      return raise("TypeError", "super(type, obj): obj must be an instance or subtype of type");
    const member = type.lookUp(name, this.#owner);
    if (name === "__init_subclass__") return asClassMethod(member ?? null, type);
    return bound(member, self === type || name === "__new__" ? undefined : self, type);
  }
}
