import * as lg from "lazygrad";
import { ALL, BROADCASTS, exactly, FLOATS, flags, NUMBERS, positive, SHAPES } from "../inputs.mjs";

const unary = (op, torch, dtypes = FLOATS, domain = (shape) => shape) => ({
  call: (a) => a[op](),
  torch,
  dtypes,
  inputs: SHAPES.map((shape) => [domain(shape)]),
});
const binary = (op, torch, dtypes = NUMBERS, inputs = BROADCASTS) => ({
  call: (a, b) => a[op](b),
  torch,
  dtypes,
  inputs,
});
const TIES = [exactly([1, 0, 1, 0, 1]), exactly([1, 1, 0, 0, 1])];
const comparison = (op, torch, dtypes = ALL) => ({
  ...binary(op, torch, dtypes, [...BROADCASTS, TIES]),
  result: "bool",
});
const AROUND_ZERO = [[exactly([-1, 0, 1, 0, 0.5])]];

const cube = lg.defineOp({
  name: "cube",
  forward: (a) => a.mul(a).mul(a),
  gradient: (g, node) => [g.mul(node.inputs[0].square()).mul(3)],
});

export default [
  { call: (a) => cube(a), torch: "a * a * a", inputs: SHAPES.map((shape) => [shape]) },
  unary("negative", "-a", NUMBERS),
  unary("abs", "a.abs()", NUMBERS),
  unary("sign", "a.sign()", NUMBERS),
  unary("square", "a * a", NUMBERS),
  unary("floor", "a.floor()", NUMBERS),
  unary("relu", "a.relu()", NUMBERS),
  unary("step", "(a > 0).to(a.dtype)", NUMBERS),
  unary("reciprocal", "1 / a"),
  unary("sqrt", "a.sqrt()", FLOATS, positive),
  unary("exp", "a.exp()"),
  unary("log", "a.log()", FLOATS, positive),
  unary("log1p", "a.log1p()", FLOATS, positive),
  unary("sin", "a.sin()"),
  unary("cos", "a.cos()"),
  unary("tanh", "a.tanh()"),
  unary("erf", "a.erf()"),
  unary("sigmoid", "a.sigmoid()"),
  unary("softplus", "F.softplus(a)"),
  unary("gelu", "F.gelu(a)"),
  unary("identity", "a.clone()", ALL),
  { ...unary("isNaN", "a.isnan()", ALL), result: "bool" },
  { ...unary("isNaN", "a != a"), inputs: [[exactly([1, NaN, Infinity, 0, NaN])]], result: "bool" },
  { ...unary("logicalNot", "~a", ["bool"]) },
  { call: (a) => a.stopGradient().mul(a), torch: "a.detach() * a", inputs: [[[5]]] },
  ...["abs", "relu", "sign", "tanh", "sigmoid"].map((op) => ({
    ...unary(op, `torch.${op}(a)`),
    inputs: AROUND_ZERO,
  })),
  ...["softplus", "gelu"].map((op) => ({ ...unary(op, `F.${op}(a)`), inputs: AROUND_ZERO })),
  {
    call: (a) => a.leakyRelu(0.125),
    torch: "F.leaky_relu(a, 0.125)",
    inputs: [...SHAPES.map((shape) => [shape]), ...AROUND_ZERO],
  },
  { call: (a) => a.leakyRelu(3), torch: "F.leaky_relu(a, 3)", inputs: [[[7]]] },
  {
    call: (a) => a.clip(-1, 1),
    torch: "a.clamp(-1, 1)",
    dtypes: NUMBERS,
    inputs: [...SHAPES.map((shape) => [shape]), [exactly([-2, -1, 0, 1, 2])]],
  },
  {
    call: (a, b, c) => a.clip(b.neg(), c),
    torch: "a.clamp(-b, c)",
    inputs: [[[3, 5], positive([5]), positive([3, 1])]],
  },
  ...ALL.map((to) => ({
    call: (a) => a.cast(to),
    torch: `a.to(torch.${to})`,
    dtypes: ALL,
    result: to,
    // Through float32, the gradients of float64 inputs have only its precision.
    precision: to === "float32" ? to : undefined,
    inputs: [[[]], [[0]], [[19]]],
  })),

  binary("add", "a + b"),
  binary("subtract", "a - b"),
  binary("multiply", "a * b"),
  binary("divide", "a / b", FLOATS),
  binary(
    "pow",
    "a ** b",
    FLOATS,
    BROADCASTS.map(([base, exponent]) => [positive(base), exponent]),
  ),
  binary(
    "pow",
    "torch.pow(a, b)",
    ["int32", "int64"],
    [
      [[3, 5], positive([5])],
      [exactly([0, 0, -1]), exactly([0, 2, 5])],
    ],
  ),
  ...[2, 3, -1].map((n) => ({ call: (a) => a.pow(n), torch: `a ** ${n}`, inputs: [[[9]]] })),
  { call: (a) => a.pow(2), torch: "a ** 2", inputs: AROUND_ZERO },
  { call: (a) => a.pow(0.5), torch: "a ** 0.5", inputs: [[positive([9])]] },
  { call: (a) => lg.pow(2, a), torch: "2 ** a", inputs: [[[9]]] },
  binary("maximum", "torch.maximum(a, b)", ALL, [...BROADCASTS, TIES]),
  binary("minimum", "torch.minimum(a, b)", ALL, [...BROADCASTS, TIES]),
  binary("floorDivide", 'torch.div(a, b, rounding_mode="floor")'),
  binary("mod", "torch.remainder(a, b)"),
  { call: (a) => a.mul(a).sub(a).div(a.exp()), torch: "(a * a - a) / a.exp()", inputs: [[[1031]]] },

  comparison("equal", "a == b"),
  comparison("notEqual", "a != b"),
  comparison("less", "a < b"),
  comparison("lessEqual", "a <= b"),
  comparison("greater", "a > b"),
  comparison("greaterEqual", "a >= b"),
  comparison("logicalAnd", "a & b", ["bool"]),
  comparison("logicalOr", "a | b", ["bool"]),
  {
    call: (a, b, c) => lg.where(a, b, c),
    torch: "torch.where(a, b, c)",
    dtypes: ALL,
    inputs: [
      ...BROADCASTS.map(([first, second]) => [flags(first), second, first]),
      [flags([4, 1, 1]), [3, 1], [5]],
    ],
  },
];
