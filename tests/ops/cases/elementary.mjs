import { ALL, BROADCASTS, exactly, FLOATS, NUMBERS, positive, SHAPES } from "../inputs.mjs";

const EACH_SHAPE = SHAPES.map((shape) => [shape]);
const AROUND_ZERO = [exactly([-1, 0, 1, 0, 0.5])];
const FAR_OUT = [exactly([-800, -30, 30, 800])];

const unary = (op, torch, dtypes = FLOATS, inputs = [...EACH_SHAPE, AROUND_ZERO]) => ({
  call: (a) => a[op](),
  torch,
  dtypes,
  inputs,
});

export default [
  ...["atan", "sinh", "cosh", "expm1"].map((op) => unary(op, `a.${op}()`)),
  // Scaled, to stay inside the domain and away from the poles.
  ...["tan", "asin", "acos"].map((op) => ({
    call: (a) => a.mul(0.375)[op](),
    torch: `(a * 0.375).${op}()`,
    inputs: [...EACH_SHAPE, AROUND_ZERO],
  })),
  unary(
    "rsqrt",
    "a.rsqrt()",
    FLOATS,
    SHAPES.map((shape) => [positive(shape)]),
  ),
  unary("ceil", "a.ceil()", NUMBERS, EACH_SHAPE),
  unary("round", "a.round()", NUMBERS, EACH_SHAPE),
  unary("round", "torch.round(a)", FLOATS, [[exactly([-2.5, -1.5, -0.5, 0.5, 1.5, 2.5, 8388607.5])]]),
  unary("silu", "F.silu(a)"),
  unary("elu", "F.elu(a)", FLOATS, EACH_SHAPE),
  { call: (a) => a.elu(0.5), torch: "F.elu(a, 0.5)", inputs: [[[7]]] },
  { call: (a) => a.elu(3), torch: "F.elu(a, 3)", inputs: [AROUND_ZERO, FAR_OUT], orders: 1 },
  { call: (a, b) => a.elu(b), torch: "torch.where(a > 0, a, b * a.expm1())", inputs: [[[3, 5], [5]]] },
  {
    call: (a) => a.gelu({ approximate: true }),
    torch: 'F.gelu(a, approximate="tanh")',
    inputs: [...EACH_SHAPE, AROUND_ZERO],
  },
  {
    call: (a) => a.gelu({ approximate: true }),
    torch: "F.gelu(a, approximate='tanh')",
    inputs: [FAR_OUT],
    orders: 1,
  },
  {
    call: (a, b) => a.atan2(b),
    torch: "a.atan2(b)",
    inputs: [...BROADCASTS, [exactly([0, 0, 1, -1, 2, -2]), exactly([1, -1, 0, 0, 2, -2])]],
  },
  { ...unary("isFinite", "a.isfinite()", ALL, EACH_SHAPE), result: "bool" },
  {
    ...unary("isFinite", "torch.isfinite(a)", FLOATS, [[exactly([1, NaN, Infinity, 0, -Infinity, 3e38])]]),
    result: "bool",
  },
  { call: (a, b) => a.logicalXor(b), torch: "a ^ b", dtypes: ["bool"], inputs: BROADCASTS },
];
