// Elementwise kinds as standard ops. onnxruntime has no float64 Erf, Gelu or Softplus, no int64 Relu
// and no bool Where, so those are spelt out.
import { isFloat } from "../../internal.ts";
import type { Body, Rule, Rules, Value } from "./body.ts";

export const same =
  (opType: string): Rule =>
  (b) =>
    b.op(opType, b.inputs);
const byDType =
  (test: (b: Body) => boolean, rule: Rule, otherwise: Rule): Rule =>
  (b) =>
    (test(b) ? rule : otherwise)(b);
const onBools = (b: Body) => b.dtypeOf(0) === "bool";
const onFloats = (b: Body) => isFloat(b.dtypeOf(0));
const onFloat32 = (b: Body) => b.dtype === "float32";

const ordering =
  (opType: string): Rule =>
  (b) =>
    b.op(opType, onBools(b) ? b.inputs.map((x) => b.cast(x, "int32")) : b.inputs);
const differs = (b: Body, x: Value, y: Value) => b.op("Not", [b.op("Equal", [x, y])]);
const positivePart = (b: Body, x: Value) => b.op("Max", [x, b.scalar(0)]);

/** Adds back what rounding 1 + x lost. */
function log1p(b: Body, x: Value): Value {
  const sum = b.op("Add", [x, b.scalar(1)]);
  const rough = b.op("Log", [sum]);
  const lost = b.op("Sub", [x, b.op("Sub", [sum, b.scalar(1)])]);
  const small = b.op("Less", [b.op("Abs", [x]), b.scalar(1)]);
  return b.op("Where", [small, b.op("Add", [rough, b.op("Div", [lost, sum])]), rough]);
}

/** log(1 + exp(-|x|)), which softplus and the sigmoid's cross-entropy add to max(x, 0). */
function softTail(b: Body, x: Value): Value {
  return log1p(b, b.op("Exp", [b.op("Neg", [b.op("Abs", [x])])]));
}

/**
 * erf(x) is 2/pi times the integral of exp(-t^2) sin(2xt) / t over t > 0. For |x| <= 6 the trapezoid rule
 * with 26 steps of 1/4 gives it to float64 precision, and beyond that erf is 1 or -1.
 */
function erfSeries(b: Body, x: Value): Value {
  const terms = Array.from({ length: 26 }, (_, i) => i + 1);
  const near = b.op("Clip", [x, b.scalar(-6), b.scalar(6)]);
  const waves = b.op("Sin", [b.op("Mul", [b.unsqueeze(near, -1), b.vector(terms.map((n) => n / 2))])]);
  const weights = b.vector(terms.map((n) => (2 / Math.PI) * (Math.exp((-n * n) / 16) / n)));
  const sum = b.op("Squeeze", [b.op("MatMul", [waves, b.unsqueeze(weights, 1)]), b.ints([-1])]);
  const value = b.op("Add", [b.op("Mul", [near, b.scalar(0.5 / Math.PI)]), sum]);
  return b.op("Where", [b.op("GreaterOrEqual", [b.op("Abs", [x]), b.scalar(6)]), b.op("Sign", [x]), value]);
}

const geluSeries: Rule = (b) => {
  const erf = erfSeries(b, b.op("Mul", [b.inputs[0], b.scalar(Math.SQRT1_2)]));
  return b.op("Mul", [b.op("Mul", [b.inputs[0], b.scalar(0.5)]), b.op("Add", [erf, b.scalar(1)])]);
};

/** ONNX rounds quotients towards zero. `roundsUp` is true where that is not downwards. */
function truncatedRemainder(b: Body): { remainder: Value; roundsUp: Value } {
  const [x, y] = b.inputs;
  const zero = b.scalar(0);
  const remainder = onFloats(b)
    ? b.op("Mod", b.inputs, { fmod: 1 })
    : b.op("Sub", [x, b.op("Mul", [b.op("Div", b.inputs), y])]);
  const signsDiffer = b.op("Xor", [b.op("Less", [remainder, zero]), b.op("Less", [y, zero])]);
  return { remainder, roundsUp: b.op("And", [signsDiffer, differs(b, remainder, zero)]) };
}

const floatModulo: Rule = (b) => {
  const { remainder, roundsUp } = truncatedRemainder(b);
  return b.op("Where", [roundsUp, b.op("Add", [remainder, b.inputs[1]]), remainder]);
};

const floorDivide: Rule = (b) => {
  const [x, y] = b.inputs;
  const { remainder, roundsUp } = truncatedRemainder(b);
  const whole = b.op("Div", [b.op("Sub", [x, remainder]), y]);
  const quotient = b.op("Sub", [onFloats(b) ? b.op("Round", [whole]) : whole, b.cast(roundsUp, b.dtype)]);
  return onFloats(b)
    ? b.op("Where", [b.op("Equal", [y, b.scalar(0)]), b.op("Div", [x, y]), quotient])
    : quotient;
};

const where: Rule = (b) => {
  const [condition, x, y] = b.inputs;
  if (b.dtype !== "bool") return b.op("Where", b.inputs);
  return b.op("Or", [b.op("And", [condition, x]), b.op("And", [b.op("Not", [condition]), y])]);
};

const clip: Rule = (b) => {
  const [x, low, high] = b.inputs;
  const scalarBounds = b.node.inputs.slice(1).every(({ shape }) => shape?.length === 0);
  return scalarBounds ? b.op("Clip", b.inputs) : b.op("Min", [b.op("Max", [x, low]), high]);
};

export const ELEMENTWISE: Rules = {
  abs: same("Abs"),
  add: same("Add"),
  cast: (b) => b.cast(b.inputs[0], b.dtype),
  clip,
  cos: same("Cos"),
  divide: same("Div"),
  dropout: (b) => {
    const [x, noise, rate] = b.inputs;
    const scaled = b.op("Div", [x, b.op("Sub", [b.scalar(1), rate])]);
    return b.op("Where", [b.op("GreaterOrEqual", [noise, rate]), scaled, b.scalar(0)]);
  },
  equal: same("Equal"),
  erf: byDType(onFloat32, same("Erf"), (b) => erfSeries(b, b.inputs[0])),
  exp: same("Exp"),
  floor: byDType(onFloats, same("Floor"), same("Identity")),
  floor_divide: floorDivide,
  gelu: byDType(onFloat32, same("Gelu"), geluSeries),
  greater: ordering("Greater"),
  greater_equal: ordering("GreaterOrEqual"),
  identity: same("Identity"),
  recompute: same("Identity"),
  is_nan: byDType(onFloats, same("IsNaN"), (b) => differs(b, b.inputs[0], b.inputs[0])),
  leaky_relu: (b) =>
    b.op("Where", [b.op("Greater", [b.inputs[0], b.scalar(0)]), b.inputs[0], b.op("Mul", b.inputs)]),
  less: ordering("Less"),
  less_equal: ordering("LessOrEqual"),
  log: same("Log"),
  log1p: (b) => log1p(b, b.inputs[0]),
  logical_and: same("And"),
  logical_not: same("Not"),
  logical_or: same("Or"),
  add_flushing: (b) => {
    const sum = b.op("Add", b.inputs);
    const smallestNormal = b.scalar(b.dtype === "float32" ? 2 ** -126 : 2 ** -1022);
    return b.op("Where", [b.op("Less", [b.op("Abs", [sum]), smallestNormal]), b.scalar(0), sum]);
  },
  mask: (b) => b.op("Where", [b.op("Equal", [b.inputs[1], b.scalar(0)]), b.scalar(0), b.inputs[0]]),
  maximum: byDType(onBools, same("Or"), same("Max")),
  minimum: byDType(onBools, same("And"), same("Min")),
  mod: byDType(onFloats, floatModulo, same("Mod")),
  multiply: same("Mul"),
  negative: same("Neg"),
  not_equal: (b) => differs(b, b.inputs[0], b.inputs[1]),
  pow: same("Pow"),
  reciprocal: same("Reciprocal"),
  relu: byDType(onFloats, same("Relu"), (b) =>
    b.op("Where", [b.op("Less", [b.inputs[0], b.scalar(0)]), b.scalar(0), b.inputs[0]]),
  ),
  same_shape: (b) => b.inputs[0],
  sigmoid: same("Sigmoid"),
  sigmoid_cross_entropy: (b) => {
    const [logits] = b.inputs;
    return b.op("Add", [b.op("Sub", [positivePart(b, logits), b.op("Mul", b.inputs)]), softTail(b, logits)]);
  },
  sign: same("Sign"),
  sin: same("Sin"),
  softplus: byDType(onFloat32, same("Softplus"), (b) =>
    b.op("Add", [positivePart(b, b.inputs[0]), softTail(b, b.inputs[0])]),
  ),
  sqrt: same("Sqrt"),
  square: (b) => b.op("Mul", [b.inputs[0], b.inputs[0]]),
  step: (b) => b.cast(b.op("Greater", [b.inputs[0], b.scalar(0)]), b.dtype),
  stop_gradient: same("Identity"),
  subtract: same("Sub"),
  tanh: same("Tanh"),
  where,
};
