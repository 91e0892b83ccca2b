// One ONNX op each: [op, inputs, attributes, { opset, outputs }]. An input is a tensor to feed, a shape to
// feed noise of, fixed(tensor) for an initializer, or null for an optional input that is left out.
import * as lg from "lazygrad";
import { DATA_TYPES, float, floats, ints, noise } from "./make-model.mjs";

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
    .filter((dtype) => !["string", "float16"].includes(dtype))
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
