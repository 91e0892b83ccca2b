// Python's own functions, and its math module.
import { fail } from "../problem.ts";
import { allocate } from "./budget.ts";
import { PyClass } from "./classes.ts";
import { format, join, repr, str } from "./format.ts";
import { apply, type Builtin, builtin, byName } from "./functions.ts";
import { findAttribute, getAttribute, pairsOf, procedure, sorted } from "./methods.ts";
import { divideToEven, roundTo } from "./numbers.ts";
import { binary, unary } from "./operators.ts";
import {
  Dict,
  described,
  floatOf,
  IntegerRange,
  identityOf,
  integerOf,
  isTrue,
  lengthOf,
  listOf,
  Namespace,
  PyObject,
  scalarOf,
  sequenceOf,
  Tuple,
  textOf,
  typeName,
  type Value,
} from "./values.ts";

const SPECIAL_FLOATS = new Map(Object.entries({ inf: Infinity, infinity: Infinity, nan: Number.NaN }));
const ERRORS =
  "Exception ValueError TypeError KeyError IndexError RuntimeError NotImplementedError ZeroDivisionError";

function toInteger(given: Value): bigint {
  const value = scalarOf(given ?? 0n);
  if (typeof value === "string" && /^\s*[-+]?\d{1,1000}\s*$/.test(value)) return BigInt(value);
  if (typeof value === "number" && Number.isFinite(value)) return BigInt(Math.trunc(value));
  return typeof value === "string" || typeof value === "number"
    ? fail(`${repr(value)} cannot become an int.`)
    : integerOf(value);
}

function toFloat(value: Value): number {
  if (typeof value !== "string") return floatOf(value ?? 0);
  const [, sign, body = ""] = /^([-+]?)(.*)$/s.exec(value.trim().toLowerCase()) ?? [];
  const magnitude = /^(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/.test(body) ? Number(body) : SPECIAL_FLOATS.get(body);
  return magnitude === undefined
    ? fail(`${repr(value)} cannot become a float.`)
    : sign === "-"
      ? -magnitude
      : magnitude;
}

function round(given: Value, digits: Value): Value {
  const value = scalarOf(given);
  const places = Number(integerOf(digits ?? 0n));
  if (typeof value === "number")
    return digits === null ? toInteger(roundTo(value, 0)) : roundTo(value, places);
  const [whole, unit] = [integerOf(value), 10n ** BigInt(Math.min(Math.max(-places, 0), 2000))];
  return (whole < 0n ? -divideToEven(-whole, unit) : divideToEven(whole, unit)) * unit;
}

function extreme(name: string, operator: string): Builtin {
  return builtin(`${name}(*values, key?)`, (values, key) => {
    const given = listOf(values);
    const items = given.length === 1 ? listOf(given[0] ?? null) : given;
    if (items.length === 0) fail(`${name} needs at least one value.`);
    return items
      .map((item) => ({ item, rank: key === null ? item : apply(key, item) }))
      .reduce((best, each) => (isTrue(binary(operator, each.rank, best.rank)) ? each : best)).item;
  });
}

function zip(lists: Value[]): Value[][] {
  const columns = lists.map(listOf);
  const length = columns.reduce((least, column) => Math.min(least, column.length), columns[0]?.length ?? 0);
  allocate(length * columns.length);
  return Array.from({ length }, (_, i) => columns.map((column) => column[i] ?? null));
}

function isInstance(value: Value, type: Value): boolean {
  const choices = sequenceOf(type);
  if (choices) return choices.some((choice) => isInstance(value, choice));
  if (type instanceof PyObject && type.isInstance) return type.isInstance(value);
  return fail(`isinstance needs a type, not ${described(type)}.`);
}

const TYPES = [
  builtin("int(x?)", toInteger).asType((value) => typeof value === "bigint" || typeof value === "boolean"),
  builtin("float(x?)", toFloat).asType(),
  builtin("bool(x?)", isTrue).asType(),
  builtin("str(*x)", (values) => join(listOf(values).slice(0, 1).map(str))).asType(),
  builtin("list(items?)", (items) => listOf(items ?? [])).asType(),
  builtin("tuple(items?)", (items) => new Tuple(listOf(items ?? []))).asType(),
  builtin("set(items?)", (items) => Dict.setOf(listOf(items ?? []))).asType(),
  builtin(
    "dict(pairs?, **named)",
    (pairs, named) => new Dict([...pairsOf(pairs ?? []), ...pairsOf(named)]),
  ).asType(),
  builtin("range(start, stop?, step?)", (start, stop, step) => {
    const [first, last] = stop === null ? [0n, start] : [start, stop];
    return new IntegerRange(integerOf(first), integerOf(last), integerOf(step ?? 1n));
  }).asType(),
];

const FUNCTIONS = [
  builtin("len(items)", (items) => BigInt(lengthOf(items))),
  builtin("repr(x)", (x) => repr(x)),
  builtin("format(x, spec?)", (x, spec) => format(x, textOf(spec ?? ""))),
  builtin("abs(x)", (x) => (typeof x === "number" ? Math.abs(x) : unary(integerOf(x) < 0n ? "-" : "+", x))),
  builtin("pow(x, y)", (x, y) => binary("**", x, y)),
  builtin("divmod(x, y)", (x, y) => new Tuple([binary("//", x, y), binary("%", x, y)])),
  builtin("round(x, ndigits?)", round),
  builtin("sum(items, start?)", (items, start) =>
    listOf(items).reduce((a: Value, b) => binary("+", a, b), start ?? 0n),
  ),
  extreme("min", "<"),
  extreme("max", ">"),
  builtin("any(items)", (items) => listOf(items).some(isTrue)),
  builtin("all(items)", (items) => listOf(items).every(isTrue)),
  builtin("zip(*lists)", (lists) => zip(listOf(lists)).map((row) => new Tuple(row))),
  builtin("enumerate(items, start?)", (items, start) =>
    listOf(items).map((item, i) => new Tuple([BigInt(i) + integerOf(start ?? 0n), item])),
  ),
  builtin("reversed(items)", (items) => listOf(items).reverse()),
  builtin("sorted(items, key?, reverse?)", (items, key, reverse) => sorted(listOf(items), key, reverse)),
  builtin("map(function, *lists)", (callee, lists) => zip(listOf(lists)).map((row) => apply(callee, ...row))),
  builtin("filter(function, items)", (test, items) =>
    listOf(items).filter((item) => isTrue(test === null ? item : apply(test, item))),
  ),
  builtin("isinstance(x, type)", isInstance),
  builtin("hasattr(x, name)", (x, name) => findAttribute(x, textOf(name)) !== undefined),
  builtin("getattr(x, name, *default)", (x, name, defaults) => {
    const [fallback] = listOf(defaults);
    const absent = fallback !== undefined && findAttribute(x, textOf(name)) === undefined;
    return absent ? fallback : getAttribute(x, textOf(name));
  }),
  builtin("id(x)", (x) =>
    typeof x === "object" && x !== null ? BigInt(identityOf(x)) : fail("id needs an object."),
  ),
  builtin(
    "type(x)",
    (x) => TYPES.find(({ name }) => name === typeName(x)) ?? new PyClass(typeName(x), null, new Map()),
  ),
];

/** An error is only its message: `raise` stops with it, and `except` catches every kind. */
const ERROR_MAKERS = ERRORS.split(" ").map((name) =>
  builtin(`${name}(message?)`, (message) => (message === null ? name : str(message))),
);

export function pythonBuiltins(write: (text: string) => void): Map<string, Value> {
  const print = procedure("print(*values, sep?, end?, flush?)", (values, separator, end) =>
    write(join(listOf(values).map(str), textOf(separator ?? " ")) + textOf(end ?? "\n")),
  );
  return new Map<string, Value>([
    ...byName([...TYPES, ...FUNCTIONS, ...ERROR_MAKERS, print]),
    ["object", new PyClass("object", null, new Map())],
    ["__name__", "__main__"],
  ]);
}

function real(name: string, compute: (x: number) => number): Builtin {
  return builtin(`${name}(x)`, (x) => {
    const result = compute(floatOf(x));
    return Number.isFinite(result) || !Number.isFinite(floatOf(x))
      ? result
      : fail(`math.${name} has no finite value at ${str(x)}.`);
  });
}

const NATURAL_LOG = real("log", Math.log);

export const MATH = new Namespace("math", [
  ...Object.entries({ pi: Math.PI, e: Math.E, inf: Infinity, nan: Number.NaN }),
  ...byName([
    ...(["sqrt", "exp", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh"] as const).map((name) =>
      real(name, Math[name]),
    ),
    builtin("log(x, base?)", (x, base) =>
      base === null ? apply(NATURAL_LOG, x) : binary("/", apply(NATURAL_LOG, x), apply(NATURAL_LOG, base)),
    ),
    real("fabs", Math.abs),
    builtin("floor(x)", (x) => toInteger(Math.floor(floatOf(x)))),
    builtin("ceil(x)", (x) => toInteger(Math.ceil(floatOf(x)))),
    builtin("pow(x, y)", (x, y) => binary("**", floatOf(x), floatOf(y))),
    builtin("prod(items)", (items) => listOf(items).reduce((a: Value, b) => binary("*", a, b), 1n)),
    builtin("isnan(x)", (x) => Number.isNaN(floatOf(x))),
    builtin("isfinite(x)", (x) => Number.isFinite(floatOf(x))),
  ]),
]);
