// The math module.
import { binaryParts } from "./arithmetic.ts";
import { allocate } from "./budget.ts";
import { toInteger } from "./conversions.ts";
import { raise } from "./errors.ts";
import { type Body, functions } from "./functions.ts";
import { Instance } from "./instances.ts";
import { isNegative } from "./numbers.ts";
import { binary, unary } from "./operators.ts";
import { floatOf, integerOf, listOf, Namespace, scalarOf, type Value } from "./values.ts";

const GROWING = ["exp", "expm1", "sinh", "cosh"] as const;
const BOUNDED = [
  "sqrt",
  "log2",
  "log10",
  "log1p",
  "sin",
  "cos",
  "tan",
  "asin",
  "acos",
  "atan",
  "tanh",
  "asinh",
  "acosh",
  "atanh",
] as const;

function real(compute: (x: number) => number, grows = false): (x: Value) => number {
  return (given) => {
    const x = floatOf(given);
    const result = compute(x);
    if (Number.isNaN(result) ? Number.isNaN(x) : Number.isFinite(result) || !Number.isFinite(x))
      return result;
    return grows ? raise("OverflowError", "math range error") : raise("ValueError", "math domain error");
  };
}

/** JavaScript's own can miss at exact powers. */
const exactAtPowers = (log: (x: number) => number, power: (n: number) => number) => (x: number) =>
  power(Math.round(log(x))) === x ? Math.round(log(x)) : log(x);

const log = real(Math.log);

const rounding =
  (name: "floor" | "ceil" | "trunc"): Body =>
  (given) => {
    const own = given instanceof Instance ? given.special(`__${name}__`) : undefined;
    const x = scalarOf(given);
    return own ?? (typeof x === "bigint" ? x : toInteger(Math[name](floatOf(x))));
  };

/** n · (n − 1) · … with `count` factors. */
function falling(n: bigint, count: bigint): bigint {
  if (n < 0n || count < 0n) raise("ValueError", "factorial() not defined for negative values");
  let product: Value = count > n ? 0n : 1n;
  for (let i = 0n; i < count && count <= n; i++) product = binary("*", product, n - i);
  return product as bigint;
}

const gcd = (a: bigint, b: bigint): bigint => (b === 0n ? (unary("abs", a) as bigint) : gcd(b, a % b));

/** The sum of floats with no rounding on the way. */
function exactSum(items: Value): Value {
  const numbers = listOf(items).map(floatOf);
  if (!numbers.every(Number.isFinite)) return numbers.reduce((a, b) => a + b, 0);
  allocate(numbers.length * 8, -numbers.length * 7);
  const total = numbers
    .map(binaryParts)
    .reduce((sum, [whole, exponent]) => sum + (whole << BigInt(1074 + exponent)), 0n);
  return binary("/", total, 1n << 1074n);
}

export const MATH = new Namespace("math", [
  ...Object.entries({ pi: Math.PI, tau: 2 * Math.PI, e: Math.E, inf: Infinity, nan: Number.NaN }),
  ...functions({
    ...Object.fromEntries(GROWING.map((name) => [`${name}(x)`, real(Math[name], true)])),
    ...Object.fromEntries(BOUNDED.map((name) => [`${name}(x)`, real(Math[name])])),
    "log2(x)": real(exactAtPowers(Math.log2, (n) => 2 ** n)),
    "log10(x)": real(exactAtPowers(Math.log10, (n) => Number(`1e${n}`))),
    "log(x, base?)": (x, base) => (base === null ? log(x) : binary("/", log(x), log(base))),
    "fabs(x)": real(Math.abs),
    "degrees(x)": real((x) => x * (180 / Math.PI)),
    "radians(x)": real((x) => x * (Math.PI / 180)),
    "atan2(y, x)": (y, x) => Math.atan2(floatOf(y), floatOf(x)),
    "hypot(*coordinates)": (all) =>
      listOf(all).reduce((length: number, each) => Math.hypot(length, floatOf(each)), 0),
    "copysign(x, y)": (x, y) => Math.abs(floatOf(x)) * (isNegative(floatOf(y)) ? -1 : 1),
    "fmod(x, y)": (x, y) => real((a) => a % floatOf(y))(x),
    "floor(x)": rounding("floor"),
    "ceil(x)": rounding("ceil"),
    "trunc(x)": rounding("trunc"),
    "pow(x, y)": (x, y) => binary("**", floatOf(x), floatOf(y)),
    "prod(items, *, start?)": (items, start) =>
      listOf(items).reduce((a: Value, b) => binary("*", a, b), start ?? 1n),
    "fsum(items)": exactSum,
    "factorial(n)": (n) => falling(integerOf(n), integerOf(n)),
    "perm(n, k?)": (n, k) => falling(integerOf(n), integerOf(k ?? n)),
    "comb(n, k)": (n, k) => falling(integerOf(n), integerOf(k)) / falling(integerOf(k), integerOf(k)),
    "gcd(*integers)": (all) => listOf(all).map(integerOf).reduce(gcd, 0n),
    "isnan(x)": (x) => Number.isNaN(floatOf(x)),
    "isinf(x)": (x) => Math.abs(floatOf(x)) === Infinity,
    "isfinite(x)": (x) => Number.isFinite(floatOf(x)),
    "isclose(a, b, *, rel_tol?, abs_tol?)": (...given) => {
      const [a, b, relative, absolute] = given.map((value, i) => floatOf(value ?? (i === 2 ? 1e-9 : 0)));
      const allowed = Math.max(relative * Math.max(Math.abs(a), Math.abs(b)), absolute);
      return a === b || (Number.isFinite(a - b) && Math.abs(a - b) <= allowed);
    },
  }),
]);
