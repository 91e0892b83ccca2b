// The built-in classes, and the class of any value.
import { fail } from "../problem.ts";
import { allocator, announce, defineClass, type Native, OBJECT, PyClass } from "./classes.ts";
import { toFloat, toInteger } from "./conversions.ts";
import { DESCRIPTOR_CLASSES } from "./descriptors.ts";
import { Dict, pairsOf } from "./dicts.ts";
import { str } from "./format.ts";
import { type Body, builtin, methods } from "./functions.ts";
import { library } from "./later.ts";
import { IntegerRange, Slice } from "./ranges.ts";
import { PySet } from "./sets.ts";
import {
  integerOf,
  isNumeric,
  isTrue,
  listOf,
  PyObject,
  Tuple,
  textOf,
  typeName,
  type Value,
} from "./values.ts";

type Members = [string, Value][];

function type(
  signature: string,
  body: Body,
  members: Members | (() => Members) = [],
  base = OBJECT,
  recognizes?: Native["recognizes"],
): PyClass {
  const make = builtin(signature, body);
  return new PyClass(make.name, [base], members, { convert: (args) => make.call(args), recognizes });
}

/** The one argument of `int(x)` and the like, which may be left out but may not be None. */
const only = (given: Value, fallback: Value) => [...listOf(given), fallback];

const isWhole = (value: Value) => typeof value === "bigint" || typeof value === "boolean";
const INT = type(
  "int(*x, base?)",
  (given, base) => {
    const [value = 0n, stated = base] = listOf(given);
    return toInteger(value, stated);
  },
  methods(isWhole, {
    "bit_length()": (self) => BigInt(self ? BigInt(self).toString(2).replace("-", "").length : 0),
  }),
  OBJECT,
  isWhole,
);

export const FLOAT = type(
  "float(*x)",
  (given) => toFloat(only(given, 0)[0]),
  methods(isNumeric, { "is_integer()": (self) => Number.isInteger(self) }),
);

function newType(name: Value, bases: Value, members: Value): Value {
  if (bases === null) return typeOf(name);
  const args = { positional: listOf(bases), keywords: new Map() };
  const own = pairsOf(members).map(([key, value]): [string, Value] => [textOf(key), value]);
  const made = defineClass(textOf(name), args, new Map([["__module__", "__main__"], ...own]));
  announce(made, args);
  return made;
}

export const TYPES: PyClass[] = [
  OBJECT,
  INT,
  FLOAT,
  ...DESCRIPTOR_CLASSES,
  type("type(x, bases?, members?)", newType),
  type("bool(x?)", isTrue, [], INT),
  type(
    "str(*x)",
    (given) => str(only(given, "")[0]),
    () => library().STRING_METHODS,
  ),
  type(
    "list(*items)",
    (given) => listOf(only(given, [])[0]),
    () => [allocator(() => []), ["__hash__", null], ...library().LIST_METHODS],
  ),
  type(
    "tuple(*items)",
    (given) => new Tuple(listOf(only(given, [])[0])),
    () => [allocator((items = []) => new Tuple(listOf(items))), ...library().TUPLE_METHODS],
  ),
  type(
    "set(*items)",
    (given) => new PySet(only(given, [])[0]),
    () => [...library().FROZEN_SET_METHODS, ...library().SET_METHODS],
  ),
  type(
    "frozenset(*items)",
    (given) => new PySet(only(given, [])[0], "frozenset"),
    () => library().FROZEN_SET_METHODS,
  ),
  type(
    "dict(*pairs, **named)",
    (given, named) => new Dict([...pairsOf(only(given, [])[0]), ...pairsOf(named)]),
    () => [allocator(() => new Dict()), ["__hash__", null], ...library().DICT_METHODS],
  ),
  type("range(start, stop?, step?)", (start, stop, step) => {
    const [first, last] = stop === null ? [0n, start] : [start, stop];
    return new IntegerRange(integerOf(first), integerOf(last), integerOf(step ?? 1n));
  }),
  type("slice(*bounds)", (given) => {
    const [start, stop, step = null, ...others] = listOf(given);
    if (start === undefined || others.length > 0) fail("slice takes a stop, or a start, a stop and a step.");
    return new Slice(stop === undefined ? [null, start, null] : [start, stop, step]);
  }),
];

const BY_NAME = new Map(TYPES.map((each) => [each.name, each]));

/** The class that has this name, made on first use for the types that no program can call. */
export function classNamed(name: string): PyClass {
  const known = BY_NAME.get(name) ?? new PyClass(name, [OBJECT], []);
  BY_NAME.set(name, known);
  return known;
}

export function typeOf(value: Value): PyObject {
  return (value instanceof PyObject && value.type?.()) || classNamed(typeName(value));
}
