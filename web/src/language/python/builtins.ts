// The names that every Python program starts with.
import { fail } from "../problem.ts";
import { findAttribute, getAttribute, setAttribute } from "./attributes.ts";
import { spend } from "./budget.ts";
import { PyClass, Super } from "./classes.ts";
import { round } from "./conversions.ts";
import { Keys } from "./dicts.ts";
import { raise } from "./errors.ts";
import { EXCEPTIONS } from "./exceptions.ts";
import { format, join, repr, str } from "./format.ts";
import { apply, functions } from "./functions.ts";
import { Instance } from "./instances.ts";
import { ITERATION } from "./iteration.ts";
import { binary, unary } from "./operators.ts";
import { fixedHash } from "./set-order.ts";
import { PySet } from "./sets.ts";
import { TYPES } from "./types.ts";
import {
  ELLIPSIS,
  identityOf,
  integerOf,
  lengthOf,
  listOf,
  NOT_IMPLEMENTED,
  PyObject,
  sequenceOf,
  Tuple,
  textOf,
  type Value,
} from "./values.ts";

/** Python has these, so their absence is not a NameError for a program to catch. */
export const UNBUILT_NAMES =
  "ascii breakpoint bytearray bytes compile complex dir eval exec exit globals help input locals memoryview open quit".split(
    " ",
  );

export const SUPER = functions({ "super(type, self)": (owner, self) => new Super(owner, self) })[0][1];

function isInstance(value: Value, type: Value): boolean {
  if (type instanceof Tuple) return type.values.some((choice) => isInstance(value, choice));
  const check = type instanceof Instance ? type.special("__instancecheck__", value) : undefined;
  if (check !== undefined) return check === true;
  if (type instanceof PyObject && type.isInstance) return type.isInstance(value);
  return raise("TypeError", "isinstance() arg 2 must be a type, a tuple of types, or a union");
}

function isSubclass(type: Value, base: Value): boolean {
  if (base instanceof Tuple) return base.values.some((choice) => isSubclass(type, choice));
  if (type instanceof PyClass && base instanceof PyClass) return type.mro.includes(base);
  return fail("issubclass needs two classes here.");
}

/** The hash of a string or an object differs from run to run in Python, so any that agrees with `==` will do. */
function hashOf(value: Value): bigint {
  new Keys().of(value);
  const fixed = fixedHash(value);
  if (fixed !== undefined) return fixed;
  if (value instanceof PySet) return listOf(value).reduce((total: bigint, item) => total ^ hashOf(item), 0n);
  const own = value instanceof PyObject ? value.hash?.() : undefined;
  if (own !== undefined) return hashOf(own);
  const parts =
    typeof value === "string"
      ? listOf(value).map((each) => BigInt(textOf(each).charCodeAt(0)))
      : sequenceOf(value)?.map(hashOf);
  if (parts) return fixedHash(new Tuple(parts)) ?? 0n;
  return value instanceof PyObject ? BigInt(identityOf(value)) : 0n;
}

function modularPower(base: bigint, exponent: bigint, modulus: bigint): Value {
  if (exponent < 0n) fail("pow with a modulus needs an exponent of 0 or more here.");
  let result = binary("%", 1n, modulus) as bigint;
  for (const bit of exponent.toString(2)) {
    spend(1 + modulus.toString(16).length / 8);
    result = (result * result * (bit === "1" ? base : 1n)) % modulus;
  }
  return binary("%", result, modulus);
}

const FUNCTIONS = functions({
  "len(items)": (items) => BigInt(lengthOf(items)),
  "repr(x)": (x) => repr(x),
  "format(x, spec?)": (x, spec) => format(x, textOf(spec ?? "")),
  "abs(x)": (x) => unary("abs", x),
  "pow(base, exp, mod?)": (x, y, modulus) =>
    modulus === null ? binary("**", x, y) : modularPower(integerOf(x), integerOf(y), integerOf(modulus)),
  "divmod(x, y)": (x, y) =>
    x instanceof Instance || y instanceof Instance
      ? binary("divmod", x, y)
      : new Tuple([binary("//", x, y), binary("%", x, y)]),
  "round(number, ndigits?)": round,
  "bin(x)": (x) => format(integerOf(x), "#b"),
  "oct(x)": (x) => format(integerOf(x), "#o"),
  "hex(x)": (x) => format(integerOf(x), "#x"),
  "ord(c)": (text) =>
    lengthOf(text) === 1 ? BigInt(textOf(text).codePointAt(0) ?? 0) : fail("ord needs one character."),
  "chr(i)": (given) => {
    const code = Number(integerOf(given));
    return code >= 0 && code < 0x110000
      ? String.fromCodePoint(code)
      : raise("ValueError", "chr() arg not in range(0x110000)");
  },
  "isinstance(x, type)": isInstance,
  "issubclass(type, base)": isSubclass,
  "callable(x)": (x) =>
    x instanceof Instance ? x.madeBy.overrides("__call__") : x instanceof PyObject && Boolean(x.call),
  "hash(x)": hashOf,
  "id(x)": (x) =>
    typeof x === "object" && x !== null
      ? BigInt(identityOf(x))
      : fail("id needs an object here, not a number or a string."),
  "vars(x)": (x) => getAttribute(x, "__dict__"),
  "hasattr(x, name)": (x, name) => findAttribute(x, textOf(name)) !== undefined,
  "getattr(x, name, *default)": (x, name, defaults) => {
    const [fallback] = listOf(defaults);
    const found = (fallback === undefined ? getAttribute : findAttribute)(x, textOf(name));
    return found === undefined ? fallback : found;
  },
  "setattr(x, name, value)": (x, name, value) => setAttribute(x, textOf(name), value),
  "delattr(x, name)": (x, name) => setAttribute(x, textOf(name), undefined),
});

export function pythonBuiltins(write: (text: string) => void): Map<string, Value> {
  const print = functions({
    "print(*values, sep?, end?, file?, flush?)": (values, separator, end, file) => {
      const text = join(listOf(values).map(str), textOf(separator ?? " ")) + textOf(end ?? "\n");
      if (file === null) write(text);
      else apply(getAttribute(file, "write"), text);
    },
  });
  return new Map<string, Value>([
    ...TYPES.map((type): [string, Value] => [type.name, type]),
    ...[...EXCEPTIONS, ...FUNCTIONS, ...ITERATION, ...print],
    ...Object.entries({ super: SUPER, Ellipsis: ELLIPSIS, NotImplemented: NOT_IMPLEMENTED }),
  ]);
}
