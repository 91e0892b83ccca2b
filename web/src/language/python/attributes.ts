// Reading, setting and deleting `object.name`.
import { fail, suggestion } from "../problem.ts";
import { OBJECT, PyClass, Super } from "./classes.ts";
import { raise, unless } from "./errors.ts";
import { apply, builtin } from "./functions.ts";
import { itemOf } from "./generators.ts";
import { bound, Instance } from "./instances.ts";
import { classNamed, typeOf } from "./types.ts";
import {
  described,
  iterate,
  lengthOf,
  Namespace,
  PyIterator,
  PyObject,
  typeName,
  type Value,
} from "./values.ts";

/** What Python's own values have and these lack. Asking for one is refused, so that no `except` or `hasattr` is misled. */
const UNBUILT = new RegExp(
  `^(${[
    "casefold|encode|expandtabs|format_map|is(ascii|numeric|printable|title)|maketrans|swapcase|translate",
    "as_integer_ratio|bit_count|conjugate|denominator|numerator|real|imag|hex|fromhex|(to|from)_bytes|indices",
    "__(r?(add|sub|mul|truediv|floordiv|mod|pow)|eq|ne|lt|le|gt|ge|neg|abs|bool|float|int|index|hash|str|repr|doc|code|annotations)__",
  ].join("|")})$`,
);

/** The same for functions and classes. */
const UNBUILT_FACTS = /^__(annotations|base|closure|code|defaults|globals|kwdefaults|subclasses)__$/;

/** The special methods that stand for the protocols of an object that is not written in Python. */
function protocolMethod(object: PyObject, name: string): Value | undefined {
  if (name === "__call__" && object.call) return object;
  if (name === "__next__" && object instanceof PyIterator)
    return builtin("__next__()", () => itemOf(object.next()));
  if (name === "__iter__" && object.items)
    return builtin("__iter__()", () => new PyIterator("iterator", iterate(object)));
  if (name === "__getitem__" && object.getItem)
    return builtin("__getitem__(key)", (key) => object.getItem?.(key));
  return name === "__len__" && object.length
    ? builtin("__len__()", () => BigInt(lengthOf(object)))
    : undefined;
}

function lookUp(object: Value, name: string): Value | undefined {
  const own = object instanceof PyObject ? object.attribute?.(name) : undefined;
  if (own !== undefined || object instanceof Instance || object instanceof Super) return own;
  if (object instanceof PyObject && object.call && UNBUILT_FACTS.test(name))
    fail(`This is ${described(object)}, which has no ${name} here.`);
  if (name === "__class__") return typeOf(object);
  if (object instanceof Namespace) return undefined;
  const type = classNamed(typeName(object));
  const member = type.lookUp(name);
  if (member !== undefined && member !== OBJECT.lookUp(name)) return bound(member, object, type);
  const method =
    object instanceof PyObject && !(object instanceof PyClass) ? protocolMethod(object, name) : undefined;
  const isBuiltIn = !(object instanceof PyObject) || object.typeName === "slice";
  if (method === undefined && isBuiltIn && object !== null && UNBUILT.test(name))
    fail(`This is ${described(object)}, which has no ${name} here.`);
  return method;
}

/** Undefined where `hasattr` is false. */
export function findAttribute(object: Value, name: string): Value | undefined {
  return unless("AttributeError", () => lookUp(object, name));
}

function knownNames(object: Value): string[] {
  if (object instanceof Namespace) return [...object.members.keys()];
  const type = object instanceof PyClass ? object : typeOf(object);
  const inherited = type instanceof PyClass ? type.mro.flatMap(({ members }) => [...members.keys()]) : [];
  return [...(object instanceof Instance ? object.fieldNames() : []), ...inherited];
}

export function getAttribute(object: Value, name: string): Value {
  const found = lookUp(object, name);
  if (found !== undefined) return found;
  const advice = object instanceof PyObject && object.whyMissing?.(name);
  if (advice) fail(advice);
  const hint = suggestion(name, knownNames(object));
  // A module here holds only a part of the real one.
  if (object instanceof Namespace) fail(`${object.typeName} has no ${name} here.${hint}`);
  const isClass = object instanceof PyClass;
  const owner = isClass ? `type object '${object.name}'` : `'${typeName(object)}' object`;
  const shown = `${isClass ? object.name : `This is ${described(object)}, which`} has no ${name}.${hint}`;
  return raise("AttributeError", `${owner} has no attribute '${name}'`, shown);
}

export function callMethod(object: Value, name: string, ...args: Value[]): Value {
  return apply(getAttribute(object, name), ...args);
}

/** Undefined deletes the attribute. */
export function setAttribute(object: Value, name: string, value: Value | undefined): void {
  if (object instanceof PyObject && object.setAttribute?.(name, value)) return;
  const shown = `Cannot ${value === undefined ? "delete" : "set"} ${name} on ${described(object)} here.`;
  if (object instanceof PyObject) fail(shown);
  raise("AttributeError", `'${typeName(object)}' object has no attribute '${name}'`, shown);
}
