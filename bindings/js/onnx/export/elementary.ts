// The tangent, the inverse and hyperbolic functions, and rounding. onnxruntime has most of them only in float32,
// and ONNX has no expm1 or atan2, so those are spelt out.
import { isFloat } from "../../internal.ts";
import type { Body, Rule, Rules, Value } from "./body.ts";

const inFloat32 =
  (opType: string, otherwise: (b: Body, x: Value) => Value): Rule =>
  (b) =>
    b.dtype === "float32" ? b.op(opType, b.inputs) : otherwise(b, b.inputs[0]);

const tangent = (b: Body, x: Value) => b.op("Div", [b.op("Sin", [x]), b.op("Cos", [x])]);

/** For a slope from 0 to 1. One step of Newton's method takes the float32 result to float64 precision. */
function slopeAngle(b: Body, slope: Value): Value {
  if (b.dtype === "float32") return b.op("Atan", [slope]);
  const rough = b.cast(b.op("Atan", [b.cast(slope, "float32")]), b.dtype);
  const reached = tangent(b, rough);
  const stretch = b.op("Add", [b.scalar(1), b.op("Mul", [slope, reached])]);
  return b.op("Add", [rough, b.op("Div", [b.op("Sub", [slope, reached]), stretch])]);
}

/** With its reciprocal, -0 counts as negative too. */
const isNegative = (b: Body, x: Value) =>
  b.op("Less", [b.op("Add", [x, b.op("Reciprocal", [x])]), b.scalar(0)]);

function angleOf(b: Body, y: Value, x: Value): Value {
  const [up, across] = [b.op("Abs", [y]), b.op("Abs", [x])];
  const steep = b.op("Greater", [up, across]);
  const ratio = b.op("Where", [steep, b.op("Div", [across, up]), b.op("Div", [up, across])]);
  // Two zeros have the slope 0, and two infinities 1.
  const slope = b.op("Where", [b.op("Equal", [up, across]), b.op("Sign", [up]), ratio]);
  const mirrored = (where: Value, about: number, angle: Value) =>
    b.op("Where", [where, b.op("Sub", [b.scalar(about), angle]), angle]);
  const size = mirrored(isNegative(b, x), Math.PI, mirrored(steep, Math.PI / 2, slopeAngle(b, slope)));
  return b.op("Mul", [size, b.op("Where", [isNegative(b, y), b.scalar(-1), b.scalar(1)])]);
}

const otherLeg = (b: Body, x: Value) =>
  b.op("Sqrt", [b.op("Mul", [b.op("Sub", [b.scalar(1), x]), b.op("Add", [b.scalar(1), x])])]);

/** exp|x| is taken in two factors, since it overflows before the result does. */
function cosh(b: Body, x: Value): Value {
  const root = b.op("Exp", [b.op("Mul", [b.op("Abs", [x]), b.scalar(0.5)])]);
  const half = b.op("Mul", [b.op("Div", [root, b.scalar(2)]), root]);
  return b.op("Add", [half, b.op("Div", [b.scalar(0.25), half])]);
}

export const ELEMENTARY: Rules = {
  acos: inFloat32("Acos", (b, x) => angleOf(b, otherLeg(b, x), x)),
  asin: inFloat32("Asin", (b, x) => angleOf(b, x, otherLeg(b, x))),
  atan: inFloat32("Atan", (b, x) => angleOf(b, x, b.scalar(1))),
  atan2: (b) => angleOf(b, b.inputs[0], b.inputs[1]),
  ceil: (b) => b.op(isFloat(b.dtype) ? "Ceil" : "Identity", b.inputs),
  cosh: inFloat32("Cosh", cosh),
  // tanh(x / 2) (exp(x) + 1), in which nothing cancels.
  expm1: (b) =>
    b.op("Mul", [
      b.op("Tanh", [b.op("Mul", [b.inputs[0], b.scalar(0.5)])]),
      b.op("Add", [b.op("Exp", b.inputs), b.scalar(1)]),
    ]),
  logical_xor: (b) => b.op("Xor", b.inputs),
  round: (b) => b.op(isFloat(b.dtype) ? "Round" : "Identity", b.inputs),
  sinh: inFloat32("Sinh", (b, x) => b.op("Mul", [b.op("Tanh", [x]), cosh(b, x)])),
  tan: inFloat32("Tan", tangent),
};
