// Lowers the ops that work item by item.
import type { Node } from "../../index.ts";
import { isFloat } from "../../internal.ts";
import { Unsupported } from "../errors.ts";
import { readDType } from "../proto/tensors.ts";
import type { Builder } from "./builder.ts";
import type { Call, Rule, Rules } from "./call.ts";
import { inAnyLayout } from "./channels.ts";

type Formula = (b: Builder, operands: Node[], call: Call) => Node;

/** `arity` is the number of inputs to read, or null for all. */
export function itemwise(arity: number | null, formula: Formula): Rule {
  return (call, b) => {
    const inputs = arity === null ? call.inputs() : Array.from({ length: arity }, (_, i) => call.input(i));
    return inAnyLayout(b, inputs, (operands) => formula(b, operands, call));
  };
}

export const unary = (kind: string) => itemwise(1, (b, operands) => b.apply(kind, operands));
const binary = (kind: string) => itemwise(2, (b, operands) => b.apply(kind, operands));
const fold = (b: Builder, kind: string, operands: Node[]) => operands.reduce((x, y) => b.apply(kind, [x, y]));
const variadic = (kind: string) => itemwise(null, (b, operands) => fold(b, kind, operands));

/** For ops that ONNX allows on integers and the engine does not. */
export function throughFloat(b: Builder, x: Node, build: (x: Node) => Node): Node {
  return isFloat(x.dtype) ? build(x) : b.cast(build(b.cast(x, "float64")), x.dtype);
}

/** True where rounding an integer quotient down differs from rounding it towards zero. */
function roundsDown(b: Builder, x: Node, y: Node, remainder: Node): Node {
  const signsDiffer = b.apply("not_equal", [b.apply("less", [x, 0]), b.apply("less", [y, 0])]);
  return b.apply("logical_and", [signsDiffer, b.apply("not_equal", [remainder, 0])]);
}

const divide: Formula = (b, [x, y]) => {
  if (isFloat(x.dtype)) return b.apply("divide", [x, y]);
  const correction = b.cast(roundsDown(b, x, y, b.apply("mod", [x, y])), x.dtype);
  return b.apply("add", [b.apply("floor_divide", [x, y]), correction]);
};

const modulo: Formula = (b, [x, y], call) => {
  if (!call.int("fmod", 0)) return b.apply("mod", [x, y]);
  if (isFloat(x.dtype)) {
    const magnitude = b.apply("mod", [b.apply("abs", [x]), b.apply("abs", [y])]);
    return b.apply("multiply", [magnitude, b.apply("sign", [x])]);
  }
  const remainder = b.apply("mod", [x, y]);
  return b.apply("where", [roundsDown(b, x, y, remainder), b.apply("subtract", [remainder, y]), remainder]);
};

/** A float rounds a large odd exponent to an even one, which would lose the sign of a negative base. */
function wholePower(b: Builder, x: Node, y: Node): Node {
  const isSmall = b.stored.get(y)?.data.every((item) => Math.abs(Number(item)) <= 2 ** 24);
  if (isSmall) return b.apply("pow", [x, b.cast(y, x.dtype)]);
  const [base, exponent] = [b.cast(x, "float64"), b.cast(y, "float64")];
  const result = b.apply("pow", [base, exponent]);
  if (y.dtype === "int32") return b.cast(result, x.dtype);
  const isRounded = b.apply("not_equal", [
    b.cast(b.apply("mod", [y, 2]), "float64"),
    b.apply("mod", [exponent, 2]),
  ]);
  // With its reciprocal, -0 counts as negative too.
  const isNegative = b.apply("less", [b.apply("add", [base, b.apply("reciprocal", [base])]), 0]);
  const flips = b.apply("logical_and", [isRounded, isNegative]);
  return b.cast(b.apply("where", [flips, b.apply("negative", [result]), result]), x.dtype);
}

const power: Formula = (b, [x, y]) => {
  if (isFloat(x.dtype) && x.dtype === y.dtype) return b.apply("pow", [x, y]);
  if (isFloat(x.dtype) && !isFloat(y.dtype)) return wholePower(b, x, y);
  const wide = isFloat(y.dtype) ? "float64" : x.dtype === y.dtype ? x.dtype : "int64";
  return b.cast(b.apply("pow", [b.cast(x, wide), b.cast(y, wide)]), x.dtype);
};

const FLOAT32_MAX = 3.4028234663852886e38;

const clip: Formula = (b, [x], call) => {
  if (call.opset < 11)
    return b.apply("clip", [x, call.float("min", -FLOAT32_MAX), call.float("max", FLOAT32_MAX)]);
  const [low, high] = [call.optional(1), call.optional(2)].map((bound) => bound && b.asScalar(bound));
  return b.apply("clip", [x, low ?? b.extreme(x.dtype, "lowest"), high ?? b.extreme(x.dtype, "highest")]);
};

const isInfinite: Formula = (b, [x], call) => {
  const is = (flag: string, end: number) => b.apply("equal", [x, call.int(flag, 1) ? end : Number.NaN]);
  return b.apply("logical_or", [is("detect_negative", -Infinity), is("detect_positive", Infinity)]);
};

const identity: Rule = (call, b) => {
  const x = call.input(0);
  const value = b.stored.get(x);
  const y = unary("identity")(call, b) as Node;
  if (value) b.stored.set(y, value);
  return y;
};

const dropout: Rule = (call, b) => {
  const [ratio, training] = [call.optional(1), call.optional(2)];
  const dropsNothing = ratio && b.stored.get(ratio)?.data[0] === 0;
  if (training && !dropsNothing && b.fixed(training)[0]) throw new Unsupported("training mode");
  const y = identity(call, b) as Node;
  if (!call.wants(1)) return y;
  return [y, b.cast(b.apply("ones_like", [y]), call.opset < 10 ? y.dtype : "bool")];
};

export const ELEMENTWISE: Rules = {
  Abs: unary("abs"),
  Acos: unary("acos"),
  Add: binary("add"),
  And: binary("logical_and"),
  Asin: unary("asin"),
  Atan: unary("atan"),
  Cast: (call, b) => {
    const dtype = readDType(call.int("to"));
    return inAnyLayout(b, [call.input(0)], ([x]) => b.cast(x, dtype));
  },
  CastLike: itemwise(1, (b, [x], call) => b.cast(x, call.input(1).dtype)),
  Ceil: unary("ceil"),
  Clip: itemwise(1, clip),
  Cos: unary("cos"),
  Cosh: unary("cosh"),
  Div: itemwise(2, divide),
  Dropout: dropout,
  Equal: binary("equal"),
  Erf: itemwise(1, (b, [x]) => throughFloat(b, x, (real) => b.apply("erf", [real]))),
  Exp: unary("exp"),
  Floor: unary("floor"),
  Greater: binary("greater"),
  GreaterOrEqual: binary("greater_equal"),
  Identity: identity,
  IsInf: itemwise(1, isInfinite),
  IsNaN: unary("is_nan"),
  Less: binary("less"),
  LessOrEqual: binary("less_equal"),
  Log: unary("log"),
  Max: variadic("maximum"),
  Mean: itemwise(null, (b, operands) => b.apply("divide", [fold(b, "add", operands), operands.length])),
  Min: variadic("minimum"),
  Mod: itemwise(2, modulo),
  Mul: binary("multiply"),
  Neg: unary("negative"),
  Not: unary("logical_not"),
  Or: binary("logical_or"),
  Pow: itemwise(2, power),
  Reciprocal: unary("reciprocal"),
  Round: unary("round"),
  Sign: unary("sign"),
  Sin: unary("sin"),
  Sinh: unary("sinh"),
  Sqrt: unary("sqrt"),
  Sub: binary("subtract"),
  Sum: variadic("add"),
  Tan: unary("tan"),
  Where: itemwise(3, (b, operands) => b.apply("where", operands)),
  Xor: binary("not_equal"),
};
