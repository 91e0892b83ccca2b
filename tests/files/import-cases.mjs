// One ONNX op each: [op, inputs, attributes, { opset, outputs }]. An input is a tensor to feed, a shape to
// feed noise of, fixed(tensor) for an initializer, or null for an optional input that is left out.
import * as lg from "lazygrad";
import { DATA_TYPES, float, floats, ints, node, noise, subgraph } from "./make-model.mjs";

const fixed = (value) => ({ fixed: value });
const list = (...values) => fixed(ints(values, [values.length]));
const positive = (shape, dtype) => noise(shape, dtype).abs();
const flags = (shape, seed) => noise(shape, "bool", seed);
const whole = (shape, seed) => noise(shape, "int32", seed);
const each = (ops, ...rest) => ops.split(" ").map((op) => [op, ...rest]);
const [MIN, MAX] = [-(2n ** 63n), 2n ** 63n - 1n];
const BOX = [2, 3, 4];
const IMAGE = [2, 4, 7, 6];
const REDUCTIONS =
  "ReduceL1 ReduceL2 ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare";

export const ELEMENTWISE = [
  ...each(
    "Abs Ceil Cos Elu Erf Exp Floor Gelu Identity LeakyRelu Neg Reciprocal Relu Sigmoid Sign Sin Softplus Tanh",
    [BOX],
  ),
  ...each("Atan Celu Cosh HardSigmoid HardSwish Mish Round Selu Sinh Softsign Tan ThresholdedRelu", [BOX]),
  ...each("Acos Asin", [noise(BOX).div(3)]),
  ...each("Celu HardSigmoid Selu ThresholdedRelu", [BOX], { alpha: float(0.6) }),
  ["Selu", [BOX], { gamma: float(2) }, { opset: 7 }],
  ["Swish", [BOX], {}, { opset: 24 }],
  ["Swish", [BOX], { alpha: float(-2) }, { opset: 24 }],
  ["PRelu", [IMAGE, [4, 1, 1]]],
  ["Round", [floats([-2.5, -0.5, 0.5, 1.5, 2.5])]],
  ...[{}, { detect_negative: 0 }, { detect_positive: 0 }].map((signs) => [
    "IsInf",
    [floats([1, Number.NaN, Infinity, -Infinity])],
    signs,
  ]),
  ...each("Log Sqrt", [positive(BOX)]),
  ...each("Abs Neg Relu Sign", [whole(BOX)]),
  ...each("Elu LeakyRelu", [BOX], { alpha: float(0.3) }),
  ["Gelu", [BOX], { approximate: "tanh" }],
  ["IsNaN", [floats([1, Number.NaN, Infinity])]],
  ...each("Add Sub Mul Div Less Greater", [BOX, [3, 1]]),
  ...each("Add Sub Mul Div Mod Equal LessOrEqual GreaterOrEqual Max Min", [whole([5, 6]), whole([6], 2)]),
  ["Mod", [whole([5, 6]), whole([6], 2)], { fmod: 1 }],
  ["Mod", [BOX, [4]], { fmod: 1 }],
  ...each("And Or Xor", [flags(BOX), flags([4], 2)]),
  ["Not", [flags(BOX)]],
  ...each("Max Min Sum Mean", [BOX, [4], [3, 1]]),
  ...each("Max Sum Mean", [BOX]),
  ["Where", [flags([3, 1]), BOX, []]],
  ["Pow", [positive(BOX), [4]]],
  ["Pow", [BOX, noise([4], "int64")]],
  ["Pow", [positive(BOX, "int32"), floats([0.5, 1, 2, 2.5])]],
  ["Pow", [whole(BOX), positive([4], "int64")]],
  ...Object.keys(DATA_TYPES)
    .filter((dtype) => !["string", "float16", "bfloat16"].includes(dtype))
    .map((dtype) => ["Cast", [BOX], { to: DATA_TYPES[dtype] }]),
  ["CastLike", [BOX, whole([1])]],
  ["Clip", [BOX], { min: float(-1) }, { opset: 9 }],
  ["Clip", [BOX, floats(-1), floats(0.5)]],
  ["Clip", [BOX, floats(1), floats(-1)]],
  ["Clip", [whole(BOX), null, lg.tensor(2, { dtype: "int32" })]],
  ["Clip", [BOX, floats(0)]],
  ["Dropout", [BOX], { ratio: float(0.3) }, { opset: 10 }],
  ["Dropout", [BOX, floats(0.3), fixed(lg.tensor(false))], {}, { outputs: 2 }],
];

export const REDUCE = [
  ...each(REDUCTIONS, [BOX]),
  ...each(REDUCTIONS, [BOX, list(-1, 0)], { keepdims: 0 }),
  ...each(REDUCTIONS, [BOX], { axes: [1] }, { opset: 11 }),
  ...each(REDUCTIONS, [BOX, list()], { noop_with_empty_axes: 1 }),
  ...each(REDUCTIONS.replace("ReduceMean ", ""), [[2, 0, 3], list(1)]),
  ...each("ReduceL1 ReduceL2 ReduceMax ReduceMean ReduceProd ReduceSum", [whole(BOX), list(1)]),
  ...each("ReduceMax ReduceMin", [flags(BOX), list(2)]),
  ...each("ArgMax ArgMin", [whole([5, 9])]),
  ...each("ArgMax ArgMin", [whole([5, 9])], { axis: -1, keepdims: 0, select_last_index: 1 }),
  ["ReduceLogSum", [positive(BOX), list(1)]],
  ["ReduceLogSum", [positive(BOX)], { axes: [0, 2], keepdims: 0 }, { opset: 11 }],
  ["CumSum", [BOX, fixed(ints(-1))]],
  ["CumSum", [whole(BOX), list(1)], { exclusive: 1, reverse: 1 }],
  ...each("GlobalAveragePool GlobalMaxPool", [IMAGE]),
  ...each("GlobalAveragePool GlobalMaxPool", [BOX]),
];

export const LAYOUT = [
  ["Concat", [BOX, [2, 0, 4], [2, 1, 4]], { axis: -2 }],
  ["Constant", [], { value: noise(BOX, "int64") }],
  ["Constant", [], { value_ints: [3, -4] }],
  ["Constant", [], { value_int: 0 }],
  ["Constant", [], { value_float: float(1.5) }],
  ["ConstantOfShape", [list(2, 3)]],
  ["ConstantOfShape", [list()], { value: ints([7]) }],
  ["Expand", [[3, 1], list(2, 1, 4)]],
  ["Expand", [BOX, list(1)]],
  ...[0, 1, -1, 3].map((axis) => ["Flatten", [BOX], { axis }]),
  ["Flatten", [[0, 3, 2]]],
  [
    "Gather",
    [
      BOX,
      ints([
        [0, -1],
        [2, 2],
      ]),
    ],
    { axis: 1 },
  ],
  ["GatherElements", [BOX, ints([0, -1, 2, 1, 3, -4], [1, 2, 3])], { axis: -1 }],
  ["GatherElements", [[3, 2], ints([2, 0, 1, 1], [2, 2])]],
  [
    "OneHot",
    [
      ints([
        [0, -1],
        [2, 9],
      ]),
      fixed(floats(4)),
      floats([-1, 5]),
    ],
    { axis: 1 },
  ],
  ["OneHot", [floats([1, 0]), fixed(floats([3])), floats([0, 1])], {}, { opset: 9 }],
  ["Pad", [[3, 4]], { pads: [1, 0, 0, 2], value: float(5) }, { opset: 10 }],
  ["Pad", [BOX, list(0, -1, 2, 1, 0, -2)]],
  ["Pad", [whole(BOX), list(1, 2, 3, 0), whole([]), list(-1, 0)]],
  ...["reflect", "edge", "wrap"].map((mode) => ["Pad", [BOX, list(0, 2, 1, 1, 0, 3)], { mode }]),
  ["Pad", [[2, 5], list(0, 2, 0, -1)], { mode: "wrap" }],
  ["Range", [1, 2.1, 0.25].map((bound) => fixed(floats(bound)))],
  ["Range", [10, -3, -4].map((bound) => fixed(ints(bound)))],
  ["Range", [3, 1, 1].map((bound) => fixed(ints(bound)))],
  ["Reshape", [BOX, list(2, 0, -1, 2)]],
  ["Reshape", [[0, 3], list(3, 0)], { allowzero: 1 }],
  ["Shape", [BOX]],
  ["Shape", [BOX], { start: -2, end: 9 }],
  ["Shape", [BOX], { start: 2, end: 1 }],
  ["Size", [BOX]],
  ["Slice", [BOX], { starts: [1, -3], ends: [MAX, -1], axes: [0, 2] }, { opset: 9 }],
  ["Slice", [BOX, list(1, 0), list(1000, -1)]],
  ["Slice", [BOX, list(MAX, -1), list(MIN, 0), list(-1, 1), list(-2, -1)]],
  ["Slice", [BOX, list(-9), list(MIN), list(1), list(-1)]],
  ["Slice", [BOX, list(MIN), list(MAX), list(2), list(1000)]],
  ["Split", [BOX], { axis: -1 }, { opset: 13, outputs: 2 }],
  ["Split", [BOX], { axis: 1, split: [2, 1] }, { opset: 11, outputs: 2 }],
  ["Split", [BOX, list(0, 3, 1)], { axis: 2 }, { outputs: 3 }],
  ["Split", [[7, 2]], { num_outputs: 4 }, { outputs: 4 }],
  ["Squeeze", [[1, 3, 1]]],
  ["Squeeze", [[1, 3, 1], list(-1)]],
  ["Squeeze", [[1, 3, 1]], { axes: [0] }, { opset: 11 }],
  ["Unsqueeze", [BOX, list(4, -5)]],
  ["Unsqueeze", [BOX], { axes: [1] }, { opset: 9 }],
  ["Tile", [BOX, list(2, 1, 3)]],
  ["Tile", [BOX, list(1, 0, 1)]],
  ["TopK", [BOX, list(2)], {}, { outputs: 2 }],
  ["TopK", [whole([9, 2]), list(5)], { axis: 0, largest: 0 }, { outputs: 2 }],
  ["TopK", [BOX], { k: 1, axis: 1 }, { opset: 9, outputs: 2 }],
  ["Transpose", [BOX]],
  ["Transpose", [BOX], { perm: [1, 2, 0] }],
  ["Trilu", [BOX]],
  ["Trilu", [noise(BOX, "int64"), ints(-1)], { upper: 0 }],
];

const STATISTICS = [[4], [4], noise([4], "float32", 9), positive([4])];
const POOLS = [
  { kernel_shape: [2, 3] },
  { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 0, 2, 1] },
  { kernel_shape: [3, 2], strides: [3, 2], pads: [1, 1, 1, 1], ceil_mode: 1 },
  { kernel_shape: [2, 2], strides: [2, 3], dilations: [2, 1], ceil_mode: 1 },
  { kernel_shape: [2, 3], strides: [2, 2], auto_pad: "SAME_UPPER" },
  { kernel_shape: [2, 3], strides: [1, 2], auto_pad: "SAME_LOWER" },
  { kernel_shape: [3, 3], strides: [2, 2], auto_pad: "VALID" },
];

export const NETWORK = [
  ["MatMul", [BOX, [4, 5]]],
  ["MatMul", [whole([3]), whole(BOX)]],
  [
    "Gemm",
    [
      [2, 3],
      [3, 4],
    ],
  ],
  [
    "Gemm",
    [
      [3, 2],
      [4, 3],
      [2, 1],
    ],
    { transA: 1, transB: 1, alpha: float(0.5), beta: float(-2) },
  ],
  ...[9, 11, 13].flatMap((opset) => each("Softmax LogSoftmax", [BOX], {}, { opset })),
  ...[11, 13].flatMap((opset) => each("Softmax LogSoftmax", [BOX], { axis: -3 }, { opset })),
  ["BatchNormalization", [IMAGE, ...STATISTICS], { epsilon: float(0.1) }],
  ["BatchNormalization", [[3, 4], ...STATISTICS], {}, { opset: 9 }],
  ["LayerNormalization", [BOX, [4]]],
  ["LayerNormalization", [BOX, [3, 4], [3, 4]], { axis: 1, epsilon: float(0.1) }, { outputs: 3 }],
  ["Conv", [IMAGE, [3, 4, 3, 2]]],
  [
    "Conv",
    [IMAGE, fixed(noise([6, 2, 2, 3])), [6]],
    { group: 2, strides: [2, 1], dilations: [2, 1], pads: [0, 1, 2, 3] },
  ],
  ["Conv", [IMAGE, [4, 1, 2, 2]], { group: 4, strides: [2, 1], auto_pad: "SAME_LOWER" }],
  ["Conv", [[2, 3, 9], fixed(noise([5, 3, 3])), [5]], { strides: [2], dilations: [2], pads: [2, 1] }],
  ...POOLS.flatMap((pool) => [
    ["MaxPool", [IMAGE], pool, { outputs: 2 }],
    ["MaxPool", [IMAGE], { ...pool, storage_order: 1 }, { outputs: 2 }],
    ["AveragePool", [IMAGE], pool],
    ["AveragePool", [IMAGE], { ...pool, count_include_pad: 1 }],
  ]),
  ["MaxPool", [[2, 3, 9]], { kernel_shape: [3], strides: [2], pads: [0, 1] }, { outputs: 2 }],
  ["AveragePool", [[2, 3, 9]], { kernel_shape: [3], pads: [2, 1], count_include_pad: 1 }],
];

const reductions = ["none", "add", "mul", "max", "min"].map((reduction) => ({ reduction }));
const indices = (shape, ...values) => ints(values, shape);

export const INDEXING = [
  ["GatherND", [BOX, fixed(indices([3, 2], 1, -1, 0, 2, -2, 0))]],
  ["GatherND", [whole(BOX), fixed(indices([2, 2, 1], 2, -1, 0, 1))], { batch_dims: 1 }],
  ["GatherND", [BOX, fixed(indices([1, 3], 1, 2, 3))], {}, { opset: 11 }],
  ...reductions.flatMap((reduction) => [
    ["ScatterElements", [[3, 5], indices([2, 3], 1, -4, 4, 0, 2, 0), [2, 3]], { axis: -1, ...reduction }],
    ["ScatterElements", [whole([4]), indices([5], 3, 3, 0, 3, 0), whole([5], 2)], reduction],
    ["ScatterND", [BOX, indices([2, 2, 2], 1, -1, 0, 0, 1, 2, 0, 1), [2, 2, 4]], reduction],
  ]),
  ["ScatterND", [flags(BOX), indices([1, 1], 1), flags([1, 3, 4], 2)]],
  ["ScatterND", [BOX, indices([0, 3]), [0]]],
  ["Scatter", [[3, 2], indices([1, 2], 2, 0), [1, 2]], {}, { opset: 10 }],
  ["EyeLike", [[3, 5]], { k: 1 }],
  ["EyeLike", [[4, 2]], { k: -1, dtype: DATA_TYPES.int64 }],
  ["DepthToSpace", [[2, 18, 2, 4]], { blocksize: 3 }],
  ["DepthToSpace", [[2, 8, 3, 5]], { blocksize: 2, mode: "CRD" }],
  ["SpaceToDepth", [[2, 3, 4, 6]], { blocksize: 2 }],
];

const classes = indices([2, 4], 0, 2, 1, 1, 2, 0, 0, 1);

export const NORMS_AND_LOSSES = [
  ["InstanceNormalization", [IMAGE, [4], [4]], { epsilon: float(0.1) }],
  ["InstanceNormalization", [BOX, [3], [3]]],
  ["GroupNormalization", [IMAGE, [4], [4]], { num_groups: 2 }],
  ["RMSNormalization", [BOX, [4]], {}, { opset: 23 }],
  ["RMSNormalization", [BOX, [3, 4]], { axis: 1, epsilon: float(0.5) }, { opset: 23 }],
  ["LpNormalization", [BOX], {}, { opset: 21 }],
  ["LpNormalization", [floats([0, 1, 0, -3], [2, 2])], { p: 1, axis: 0 }, { opset: 21 }],
  ["LRN", [IMAGE], { size: 3, alpha: float(2), beta: float(0.5), bias: float(1.5) }],
  ["Einsum", [BOX, [4, 5]], { equation: "...j, jk -> k..." }],
  ["Einsum", [[3, 3]], { equation: "ii" }],
  ...["none", "sum", "mean"].flatMap((reduction) => [
    ["NegativeLogLikelihoodLoss", [BOX, classes], { reduction }],
    ["NegativeLogLikelihoodLoss", [BOX, classes, positive([3])], { reduction, ignore_index: 1 }],
    [
      "SoftmaxCrossEntropyLoss",
      [[3, 4], ints([3, -100, 0])],
      { reduction, ignore_index: -100 },
      { outputs: 2 },
    ],
  ]),
];

const scales = (...values) => [null, fixed(floats(values))];
const sizes = (...values) => [null, null, list(...values)];
const MAPPINGS = ["half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "asymmetric"];
const mapped = (mode, mapping, more) => ({ mode, coordinate_transformation_mode: mapping, ...more });

export const ENLARGING = [
  ...[
    {},
    { strides: [2, 3], pads: [1, 0, 2, 1], output_padding: [1, 2] },
    { strides: [2, 2], dilations: [2, 1], group: 2 },
    { strides: [2, 1], auto_pad: "SAME_UPPER" },
    { strides: [2, 1], auto_pad: "SAME_LOWER" },
    { strides: [2, 2], output_shape: [14, 11] },
    { strides: [3, 2], output_shape: [22, 13] },
  ].map((attributes) => ["ConvTranspose", [IMAGE, [4, 3, 3, 2]], attributes]),
  ["ConvTranspose", [BOX, [3, 2, 3], [2]], { strides: [2], pads: [1, 1], output_padding: [1] }],
  ...["nearest", "linear", "cubic"].flatMap((mode) => [
    ...MAPPINGS.flatMap((mapping) => [
      ["Resize", [IMAGE, ...scales(1, 1, 2, 3)], mapped(mode, mapping)],
      ["Resize", [IMAGE, ...scales(1, 1, 0.65, 1.7)], mapped(mode, mapping)],
      ["Resize", [IMAGE, ...sizes(2, 4, 1, 11)], mapped(mode, mapping)],
    ]),
    ["Resize", [IMAGE, ...sizes(2, 4, 4, 11)], mapped(mode, "align_corners")],
  ]),
  ...["floor", "ceil", "round_prefer_ceil"].flatMap((rounding) => [
    ["Resize", [IMAGE, ...scales(1, 1, 2, 4)], mapped("nearest", "asymmetric", { nearest_mode: rounding })],
    ["Resize", [whole([10]), ...scales(0.7)], mapped("nearest", "asymmetric", { nearest_mode: rounding })],
  ]),
  ["Resize", [IMAGE, ...sizes(4, 3)], { mode: "linear", antialias: 1, axes: [2, 3] }],
  [
    "Resize",
    [IMAGE, ...scales(1, 1, 2, 0.8)],
    { mode: "cubic", exclude_outside: 1, cubic_coeff_a: float(-0.5) },
  ],
  ["Resize", [IMAGE, ...sizes(9, 4)], { axes: [3, 2], keep_aspect_ratio_policy: "not_larger" }],
  ["Resize", [IMAGE, ...sizes(9, 4)], { axes: [3, 2], keep_aspect_ratio_policy: "not_smaller" }],
  [
    "Resize",
    [[5, 6], floats([0.25, -0.3, 0.8, 0.9]), null, list(3, 7)],
    mapped("linear", "tf_crop_and_resize", { extrapolation_value: float(9) }),
  ],
  [
    "Resize",
    [IMAGE, fixed(floats([])), scales(1, 1, 2, 1.5)[1]],
    mapped("nearest", "tf_half_pixel_for_nn"),
    { opset: 11 },
  ],
  ...["nearest", "linear"].flatMap((mode) => [
    ["Resize", [IMAGE, scales(1, 1, 0.6, 1.5)[1]], { mode }, { opset: 10 }],
    ["Upsample", [IMAGE, scales(1, 1, 2, 3)[1]], { mode }, { opset: 9 }],
    ["Upsample", [IMAGE], { mode, scales: [1, 1, 2, 1.5].map(float) }, { opset: 7 }],
  ]),
];

/** Five steps of three sequences, from two features to four. */
function recurrent(op, gates, attributes, { lengths = null, all = true } = {}) {
  const directions = attributes.direction === "bidirectional" ? 2 : 1;
  const weights = (...shape) => noise([directions, ...shape], "float32", shape[0]).div(3);
  const [state, memory] = [[directions, 3, 4], op === "LSTM"];
  const optional = [weights(8 * gates), lengths, state, ...(memory ? [state, weights(12)] : [])];
  const inputs = [[5, 3, 2], weights(4 * gates, 2), weights(4 * gates, 4), ...(all ? optional : [])];
  return [op, inputs, { hidden_size: 4, ...attributes }, { outputs: memory ? 3 : 2 }];
}

export const RECURRENT = [
  ...Object.entries({ RNN: 1, GRU: 3, LSTM: 4 }).flatMap(([op, gates]) => [
    recurrent(op, gates, {}, { all: false }),
    recurrent(op, gates, { direction: "reverse", clip: float(0.8) }),
    recurrent(
      op,
      gates,
      { direction: "bidirectional" },
      { lengths: lg.tensor([5, 1, 3], { dtype: "int32" }) },
    ),
  ]),
  recurrent("RNN", 1, { direction: "bidirectional", activations: ["Relu", "Sigmoid"] }),
  recurrent("GRU", 3, { direction: "bidirectional", linear_before_reset: 1 }),
  recurrent("LSTM", 4, { input_forget: 1 }),
  recurrent("LSTM", 4, {
    activations: ["HardSigmoid", "Softsign", "ScaledTanh"],
    activation_alpha: [0.3, 1.5].map(float),
    activation_beta: [0.4, 0.7].map(float),
  }),
];

const attention = (inputs, attributes, outputs = 1, opset = 23) => [
  "Attention",
  inputs,
  attributes,
  { opset, outputs },
];
const GROUPED = [
  [2, 6, 3, 4],
  [2, 2, 3, 4],
  [2, 2, 3, 5],
];
const PAST = [
  [2, 2, 4, 4],
  [2, 2, 4, 5],
];
const rotary = (inputs, attributes) => ["RotaryEmbedding", inputs, attributes, { opset: 23 }];

export const ATTENTION = [
  attention(GROUPED, {}),
  attention(
    [
      [2, 2, 3, 4],
      [2, 2, 5, 4],
      [2, 2, 5, 4],
    ],
    { is_causal: 1, scale: float(0.3) },
  ),
  attention([...GROUPED, [2, 6, 3, 7], ...PAST], { is_causal: 1 }, 3),
  attention([...GROUPED, flags([3, 7]), ...PAST], { qk_matmul_output_mode: 3 }, 4),
  attention([...GROUPED, [3, 7], ...PAST], {}, 4),
  attention(GROUPED, { softcap: float(0.7), is_causal: 1 }),
  attention(
    [
      [2, 3, 16],
      [2, 5, 8],
      [2, 5, 6],
    ],
    { q_num_heads: 4, kv_num_heads: 2 },
  ),
  attention([...GROUPED, null, null, null, ints([3, 2])], {}, 1, 24),
  rotary([[2, 3, 4, 6], [9, 3], [9, 3], classes], {}),
  rotary(
    [
      [2, 4, 12],
      [2, 4, 2],
      [2, 4, 2],
    ],
    { num_heads: 2, rotary_embedding_dim: 4, interleaved: 1 },
  ),
];

const [FLOAT, COUNT, FLAG] = [{}, { dtype: "int64", shape: [] }, { dtype: "bool", shape: [] }];
const branches = {
  then_branch: subgraph({
    nodes: [node("Neg", ["w"], "t")],
    initializers: { w: noise([3]) },
    outputs: ["t"],
  }),
  else_branch: subgraph({ nodes: [node("Constant", [], "t", { value: floats([1, 2, 3]) })], outputs: ["t"] }),
};
const summing = subgraph({
  inputs: { sum: FLOAT, a: FLOAT, b: FLOAT },
  nodes: [node("Mul", ["sum", "a"], "t"), node("Add", ["t", "b"], "next"), node("Neg", ["next"], "out")],
  outputs: ["next", "out"],
});
/** `condition` makes "goesOn", and `stacks` says whether each step also gives an output. */
const looping = (condition, stacks) => ({
  body: subgraph({
    inputs: { i: COUNT, wentOn: FLAG, sum: FLOAT },
    initializers: { three: ints(3) },
    nodes: [
      node("Cast", ["i"], "step", { to: 1 }),
      node("Mul", ["sum", "x2"], "t"),
      node("Add", ["t", "step"], "next"),
      node("Neg", ["next"], "out"),
      condition,
    ],
    outputs: ["goesOn", "next", ...(stacks ? ["out"] : [])],
  }),
});
const [always, untilThree] = [node("Identity", ["wentOn"], "goesOn"), node("Less", ["i", "three"], "goesOn")];
const [yes, no] = [lg.tensor(true), lg.tensor(false)];
/** With no count that is known while importing, a loop has no room for what its gradient needs. */
const UNBOUNDED = { noGradient: true };

export const CONTROL = [
  ["If", [yes], branches],
  ["If", [lg.tensor([false])], branches],
  ["Scan", [[3], [4, 3], [4, 3]], { body: summing, num_scan_inputs: 2 }, { outputs: 2 }],
  [
    "Scan",
    [[3], [3, 4], [4, 3]],
    {
      body: summing,
      num_scan_inputs: 2,
      scan_input_axes: [-1, 0],
      scan_input_directions: [0, 1],
      scan_output_axes: [1],
      scan_output_directions: [1],
    },
    { outputs: 2 },
  ],
  [
    "Scan",
    [null, [2, 3], [2, 4, 3], [2, 4, 3]],
    { body: summing, num_scan_inputs: 2, directions: [1, 0] },
    { outputs: 2, opset: 8 },
  ],
  ["Loop", [fixed(ints(4)), fixed(yes), [2, 3]], looping(always, true), { outputs: 2 }],
  ["Loop", [fixed(ints(9)), fixed(yes), [2, 3]], looping(untilThree, true), { outputs: 2 }],
  ["Loop", [fixed(ints(9)), yes, [2, 3]], looping(untilThree)],
  ["Loop", [ints(2), yes, [2, 3]], looping(untilThree), UNBOUNDED],
  ["Loop", [fixed(ints(MAX)), yes, [2, 3]], looping(untilThree), UNBOUNDED],
  ["Loop", [null, no, [2, 3]], looping(untilThree), UNBOUNDED],
  ["Loop", [ints(5), yes, [2, 3]], looping(always), UNBOUNDED],
];
