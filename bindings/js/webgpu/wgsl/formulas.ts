// Each elementwise op as a WGSL expression of its inputs a, b and c, for each dtype that the GPU computes in.
import type { DType } from "../../base/dtype.ts";

type Formulas = Record<string, string | undefined>;

/** The type of an element in a register. float64 is only ever moved, as its bits. */
export const TYPES: Record<DType, string> = {
  float32: "f32",
  float64: "vec2u",
  int32: "i32",
  int64: "vec2u",
  bool: "bool",
};

const ARITHMETIC: Formulas = { add: "a + b", subtract: "a - b", multiply: "a * b", square: "a * a" };

const FLOAT32: Formulas = {
  ...ARITHMETIC,
  divide: "a / b",
  reciprocal: "1 / a",
  pow: "power(a, b)",
  mod: "modulo(a, b)",
  floor_divide: "floor_quotient(a, b)",
  negative: "negated(a)",
  abs: "abs(a)",
  sign: "keeping_nan(a, f32(a > 0) - f32(a < 0))",
  floor: "floor(a)",
  round: "round(a)",
  maximum: "greatest(a, b)",
  minimum: "least(a, b)",
  sqrt: "root(a)",
  exp: "exponential(a)",
  expm1: "expm1(a)",
  log: "logarithm(a)",
  log1p: "log1p(a)",
  sin: "sine_of(a)",
  cos: "cosine_of(a)",
  tan: "sine_of(a) / cosine_of(a)",
  asin: "angle_of(a, root((1 - a) * (1 + a)))",
  acos: "angle_of(root((1 - a) * (1 + a)), a)",
  atan: "angle_of(a, 1)",
  atan2: "angle_of(a, b)",
  sinh: "hyperbolic_sine(a)",
  cosh: "hyperbolic_cosine(a)",
  tanh: "hyperbolic_tangent(a)",
  erf: "erf(a)",
  relu: "keeping_nan(a, select(a, 0, a < 0))",
  step: "f32(!is_nan(a) && a > 0)",
  leaky_relu: "select(a * b, a, a > 0)",
  sigmoid: "sigmoid(a)",
  softplus: "binary_loss(a, 0)",
  gelu: "gelu(a)",
  sigmoid_cross_entropy: "binary_loss(a, b)",
  mask: "select(a, 0, is_zero(b))",
  add_flushing: "flushed(a + b)",
  dropout: "select(0, a / (1 - c), b >= c)",
  is_nan: "is_nan(a)",
  equal: "neither_nan(a, b) && a == b",
  less: "neither_nan(a, b) && a < b",
  less_equal: "neither_nan(a, b) && a <= b",
  to_int32: "int32_of_float(a)",
  to_int64: "int64_of_float(a)",
  to_bool: "!is_zero(a)",
  key: "key_of_float(a)",
};

const WHOLE: Formulas = { floor: "a", round: "a", is_nan: "false" };

const INT32: Formulas = {
  ...ARITHMETIC,
  ...WHOLE,
  pow: "power32(a, b)",
  mod: "a - b * floor_quotient32(a, b)",
  floor_divide: "floor_quotient32(a, b)",
  negative: "-a",
  abs: "abs(a)",
  sign: "sign(a)",
  maximum: "max(a, b)",
  minimum: "min(a, b)",
  relu: "max(a, 0)",
  step: "i32(a > 0)",
  equal: "a == b",
  less: "a < b",
  less_equal: "a <= b",
  to_float32: "f32(a)",
  to_int64: "int64_of(a)",
  to_bool: "a != 0",
  key: "vec2u(u32(a) ^ 0x80000000u, 0)",
};

const INT64: Formulas = {
  ...WHOLE,
  add: "add64(a, b)",
  subtract: "subtract64(a, b)",
  multiply: "multiply64(a, b)",
  square: "multiply64(a, a)",
  pow: "power64(a, b)",
  mod: "subtract64(a, multiply64(b, floor_quotient64(a, b)))",
  floor_divide: "floor_quotient64(a, b)",
  negative: "subtract64(vec2u(), a)",
  abs: "abs64(a)",
  sign: "int64_of(i32(less64(vec2u(), a)) - i32(is_negative64(a)))",
  maximum: "select(a, b, less64(a, b))",
  minimum: "select(b, a, less64(a, b))",
  relu: "select(a, vec2u(), is_negative64(a))",
  step: "vec2u(u32(less64(vec2u(), a)), 0)",
  equal: "all(a == b)",
  less: "less64(a, b)",
  less_equal: "!less64(b, a)",
  to_float32: "float_of_int64(a)",
  to_int32: "i32(a.x)",
  to_bool: "any(a != vec2u())",
  key: "a ^ vec2u(0, 0x80000000)",
};

const BOOL: Formulas = {
  logical_and: "a && b",
  logical_or: "a || b",
  logical_not: "!a",
  maximum: "a || b",
  minimum: "a && b",
  is_nan: "false",
  equal: "a == b",
  less: "!a && b",
  less_equal: "!a || b",
  to_float32: "f32(a)",
  to_int32: "i32(a)",
  to_int64: "vec2u(u32(a), 0)",
  key: "vec2u(u32(a), 0)",
};

function substitute(formula: string, inputs: readonly string[]): string {
  return formula.replace(/\b[abc]\b/g, (name) => inputs["abc".indexOf(name)]);
}

/** Adds what every dtype has in the same way. */
function completed(dtype: DType, own: Formulas): Formulas {
  return {
    ...own,
    [`to_${dtype}`]: "a",
    where: "select(c, b, a)",
    not_equal: `!(${own.equal})`,
    greater: substitute(own.less as string, ["b", "a"]),
    greater_equal: substitute(own.less_equal as string, ["b", "a"]),
  };
}

/** By the dtype of the last input. `to_DTYPE` is a cast, and `key` gives an unsigned vec2u to sort by. */
export const FORMULAS: Record<DType, Formulas> = {
  float32: completed("float32", FLOAT32),
  float64: {},
  int32: completed("int32", INT32),
  int64: completed("int64", INT64),
  bool: completed("bool", BOOL),
};

/** The inputs must be names, calls or indexed arrays, which need no brackets. */
export function formula(kind: string, dtype: DType, ...inputs: string[]): string {
  return substitute(FORMULAS[dtype][kind] as string, inputs);
}
