// Ops that work element by element. Those with several operands broadcast them as NumPy does.

import { soleFlag } from "../base/arguments.ts";
import { checkDtype, type DType, EXTREMES } from "../base/dtype.ts";
import { LazygradError } from "../base/errors.ts";
import { inferDtype } from "../graph/default-graph.ts";
import { toTensor } from "../values/flatten.ts";
import { apply, dtypeOf, inputDtypes } from "./apply.ts";
import { kindOf, type Op, type Operand, op } from "./op.ts";

type Binary = Op<[b: Operand]>;

function unary(name: string, kind = kindOf(name)): Op {
  return op(name, (x) => apply(kind, [x]));
}

function binary(name: string): Binary {
  const kind = kindOf(name);
  return op(name, (a, b) => apply(kind, [a, b]));
}

/** `-x`. */
export const negative: Op = unary("negative");
/** `1 / x`. */
export const reciprocal: Op = unary("reciprocal");
/** The absolute value. */
export const abs: Op = unary("abs");
/** -1, 0 or 1, by the sign of each element. */
export const sign: Op = unary("sign");
/** `x * x`. */
export const square: Op = unary("square");
/** The square root. */
export const sqrt: Op = unary("sqrt");
/** `1 / sqrt(x)`. */
export const rsqrt: Op = unary("rsqrt");
/** e to the power of each element. */
export const exp: Op = unary("exp");
/** `exp(x) - 1`, accurate near 0. */
export const expm1: Op = unary("expm1");
/** The natural logarithm. */
export const log: Op = unary("log");
/** `log(1 + x)`, accurate near 0. */
export const log1p: Op = unary("log1p");
/** The sine, in radians. */
export const sin: Op = unary("sin");
/** The cosine, in radians. */
export const cos: Op = unary("cos");
/** The tangent, in radians. */
export const tan: Op = unary("tan");
/** The angle from -π/2 to π/2 that has this sine. */
export const asin: Op = unary("asin");
/** The angle from 0 to π that has this cosine. */
export const acos: Op = unary("acos");
/** The angle from -π/2 to π/2 that has this tangent. */
export const atan: Op = unary("atan");
/** The angle from -π to π of the point `(x, y)`. `y` comes first. */
export const atan2: Op<[x: Operand]> = binary("atan2");
/** The hyperbolic sine. */
export const sinh: Op = unary("sinh");
/** The hyperbolic cosine. */
export const cosh: Op = unary("cosh");
/** The hyperbolic tangent. */
export const tanh: Op = unary("tanh");
/** The error function. */
export const erf: Op = unary("erf");
/** Rounds down to a whole number. */
export const floor: Op = unary("floor");
/** Rounds up to a whole number. */
export const ceil: Op = unary("ceil");
/** Rounds to the nearest whole number, and a half to the even one. */
export const round: Op = unary("round");
/** `1 / (1 + exp(-x))`. */
export const sigmoid: Op = unary("sigmoid");
/** `maximum(x, 0)`. */
export const relu: Op = unary("relu");
/** 1 where `x > 0`, and 0 elsewhere. */
export const step: Op = unary("step");
/** `log(1 + exp(x))`, with no overflow. */
export const softplus: Op = unary("softplus");
/** `x * sigmoid(x)`. */
export const silu: Op = unary("silu");
/** `x * (1 + erf(x / sqrt(2))) / 2`, or with `approximate` the form that uses tanh. */
export const gelu: Op<[options?: { approximate?: boolean }]> = op("gelu", (x, options) =>
  apply(soleFlag(options, "approximate", false, "gelu") ? "gelu_tanh" : "gelu", [x]),
);
/** True where an element is NaN. */
// biome-ignore lint/suspicious/noShadowRestrictedNames: it is the name that users expect.
export const isNaN: Op = unary("isNaN", "is_nan");
/** True where an element is neither infinite nor NaN. */
// biome-ignore lint/suspicious/noShadowRestrictedNames: it is the name that users expect.
export const isFinite: Op = unary("isFinite");

/** `a + b`. */
export const add: Binary = binary("add");
/** `a - b`. */
export const subtract: Binary = binary("subtract");
/** `a * b`, element by element. */
export const multiply: Binary = binary("multiply");
/** `a / b`, for floats. Integers have floorDivide(). */
export const divide: Binary = binary("divide");
/** `a` to the power of `b`. */
export const pow: Binary = binary("pow");
/** The larger of each pair, or NaN if either is. */
export const maximum: Binary = binary("maximum");
/** The smaller of each pair, or NaN if either is. */
export const minimum: Binary = binary("minimum");
/** `a / b`, rounded down. An integer division by zero is an error. */
export const floorDivide: Binary = binary("floorDivide");
/** The remainder of floorDivide(), which has the sign of `b`. */
export const mod: Binary = binary("mod");
/** `a == b`, as bool. */
export const equal: Binary = binary("equal");
/** `a != b`, as bool. */
export const notEqual: Binary = binary("notEqual");
/** `a < b`, as bool. */
export const less: Binary = binary("less");
/** `a <= b`, as bool. */
export const lessEqual: Binary = binary("lessEqual");
/** `a > b`, as bool. */
export const greater: Binary = binary("greater");
/** `a >= b`, as bool. */
export const greaterEqual: Binary = binary("greaterEqual");

/** True where both are. */
export const logicalAnd: Binary = binary("logicalAnd");
/** True where either is. */
export const logicalOr: Binary = binary("logicalOr");
/** True where exactly one is. */
export const logicalXor: Binary = binary("logicalXor");
/** True where `x` is false. */
export const logicalNot: Op = unary("logicalNot");

/** `a` where the condition is true, and `b` elsewhere. Both sides are evaluated. */
export const where: Op<[a: Operand, b: Operand]> = op("where", (condition, a, b) =>
  apply("where", [condition, a, b]),
);

/** `x` where it is positive, and `alpha * x` elsewhere. `alpha` is 0.01 by default. */
export const leakyRelu: Op<[alpha?: Operand]> = op("leakyRelu", (x, alpha) =>
  apply("leaky_relu", [x, alpha ?? 0.01]),
);

/** `x` where it is positive, and `alpha * (exp(x) - 1)` elsewhere. `alpha` is 1 by default. */
export const elu: Op<[alpha?: Operand]> = op("elu", (x, alpha) => apply("elu", [x, alpha ?? 1]));

/** Limits each element to the range from `low` to `high`. Null or an infinity leaves that end open. */
export const clip: Op<[low: Operand | null, high: Operand | null]> = op("clip", (x, low, high) => {
  if (low === undefined || high === undefined || (low === null && high === null)) {
    throw new LazygradError("argument", "clip needs both ends: clip(x, low, high). One of them may be null.");
  }
  const [openBelow, openAbove] = [low === null || low === -Infinity, high === null || high === Infinity];
  if (!openBelow && !openAbove) return apply("clip", [x, low, high]);
  // Not maximum() or minimum(), which would halve the gradient of an element that lies on the bound.
  const [dtype] = inputDtypes("clip", [x, openBelow ? 0 : low, openAbove ? 0 : high]);
  const { lowest, highest } = EXTREMES[dtype];
  return apply("clip", [x, openBelow ? lowest : low, openAbove ? highest : high]);
});

/** Converts to another dtype. Floats become integers by dropping their fraction. */
export const cast: Op<[dtype: DType]> = op("cast", (x, dtype) => {
  const settings = { dtype: checkDtype(dtype, "cast") };
  const what = "The input of cast";
  // Plain numbers are doubles already, and must not be rounded to float32 on their way.
  return apply(
    "cast",
    [dtypeOf(x) === undefined ? toTensor(x, inferDtype(x, what, "float64"), what) : x],
    settings,
  );
});
