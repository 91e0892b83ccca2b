import * as lg from "lazygrad";
import { BROADCASTS, exactly, flags, indices, positive, python } from "../inputs.mjs";

const ALONG_AN_AXIS = [
  [undefined, [[1]], [[19]], [[3, 5]], [[0, 3]], [[2, 67]]],
  [0, [[5, 3]]],
  [1, [[2, 3, 5]]],
];
const LARGE = exactly([100, 99, -100, -90, -91, -92], [2, 3]);

const CONVOLUTIONS = [
  [[1, 5, 5, 1], [3, 3, 1, 1], {}],
  [[2, 5, 4, 3], [3, 2, 3, 5], {}],
  [[2, 3, 3, 5], [1, 1, 5, 9], {}],
  [[1, 3, 2, 2], [3, 2, 2, 3], { padding: "valid" }],
  [[1, 5, 6, 2], [3, 3, 2, 3], { padding: "same" }],
  [[1, 4, 5, 2], [2, 4, 2, 1], { padding: "same" }],
  [[1, 2, 2, 1], [5, 5, 1, 2], { padding: "same" }],
  [[2, 6, 7, 1], [3, 3, 1, 2], { padding: "same", strides: 2 }],
  [[1, 8, 7, 2], [2, 2, 2, 3], { strides: [3, 2] }],
  [[1, 5, 5, 3], [1, 1, 3, 2], { strides: 2 }],
  [
    [1, 4, 4, 2],
    [3, 3, 2, 2],
    {
      padding: [
        [2, 0],
        [1, 3],
      ],
    },
  ],
  [
    [1, 2, 2, 2],
    [1, 1, 2, 3],
    {
      padding: [
        [1, 0],
        [0, 2],
      ],
    },
  ],
  [[1, 7, 7, 2], [3, 2, 2, 3], { dilations: 2 }],
  [[1, 6, 7, 1], [2, 3, 1, 2], { dilations: [3, 2], padding: "same" }],
  [[2, 4, 4, 4], [2, 2, 2, 6], { groups: 2 }],
  [[1, 5, 5, 5], [3, 3, 1, 5], { groups: 5, padding: "same" }],
  [
    [2, 9, 8, 6],
    [3, 2, 2, 3],
    {
      groups: 3,
      strides: [2, 3],
      dilations: [2, 1],
      padding: [
        [1, 2],
        [0, 1],
      ],
    },
  ],
  [[0, 4, 4, 2], [3, 3, 2, 3], {}],
  [[1, 4, 4, 2], [3, 3, 2, 0], {}],
];

const POOLS = [
  [[1, 4, 4, 1], 2, {}],
  [[2, 5, 7, 3], 2, {}],
  [[1, 3, 3, 2], 1, {}],
  [[1, 3, 5, 9], [3, 5], { padding: "valid" }],
  [[1, 5, 5, 5], 3, { strides: 1 }],
  [[1, 7, 8, 2], [2, 3], { strides: [3, 2] }],
  [[2, 5, 5, 2], 2, { padding: "same" }],
  [[1, 6, 5, 1], [3, 4], { padding: "same", strides: [2, 1] }],
  [
    [1, 4, 4, 3],
    3,
    {
      padding: [
        [1, 2],
        [0, 1],
      ],
      strides: 2,
    },
  ],
  [[1, 7, 7, 2], 2, { dilations: [2, 3], strides: 1 }],
  [[1, 6, 6, 1], 3, { dilations: 2, strides: 2, padding: "same" }],
  [[0, 4, 4, 2], 2, {}],
  [exactly([1, 1, 0, 1, 1, 1, 0, 0, 0], [1, 3, 3, 1]), 2, { strides: 1 }],
];

/** Shapes for q, k and v. */
const heads = (batch, queries, keys, width, valueWidth) => [
  [...batch, queries, width],
  [...batch, keys, width],
  [...batch, keys, valueWidth],
];
const SOME_ROWS_EMPTY = { ...exactly([1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0], [3, 4]), dtype: "bool" };
const HIDING = exactly([0.5, -Infinity, 1, -Infinity, -Infinity, -Infinity], [2, 3]);

const ATTENTIONS = [
  [
    {},
    heads([], 3, 5, 4, 2),
    heads([2, 2], 2, 3, 5, 3),
    heads([], 1, 1, 1, 1),
    [
      [2, 3, 2, 4],
      [2, 1, 3, 4],
      [3, 2],
    ],
    [
      [2, 4],
      [3, 4],
      [2, 3, 2],
    ],
    heads([0], 2, 3, 2, 2),
    heads([], 0, 3, 2, 2),
    heads([], 2, 0, 2, 2),
    [...heads([], 3, 4, 2, 3), SOME_ROWS_EMPTY],
    [...heads([2, 2], 3, 5, 2, 3), flags([2, 1, 1, 5])],
    [...heads([], 3, 5, 2, 3), [2, 3, 5]],
    [...heads([], 2, 3, 2, 3), HIDING],
  ],
  [
    { causal: true },
    heads([2], 4, 4, 3, 3),
    heads([], 2, 5, 3, 2),
    heads([], 5, 2, 3, 2),
    heads([], 1, 19, 17, 5),
    [...heads([], 4, 4, 3, 3), flags([4])],
    [...heads([], 4, 4, 3, 3), [4, 1]],
  ],
  [{ scale: 0.25 }, heads([], 3, 5, 4, 2), heads([], 2, 3, 0, 2)],
];

export default [
  ...[
    ["softmax", "softmax"],
    ["logSoftmax", "log_softmax"],
  ].flatMap(([op, torch]) =>
    [...ALONG_AN_AXIS, [1, [LARGE]]].map(([axis, ...inputs]) => ({
      call: (a) => a[op](axis),
      torch: `a.${torch}(${axis ?? -1})`,
      inputs,
    })),
  ),
  ...ALONG_AN_AXIS.map(([axis, ...inputs]) => ({
    call: (a) => a.layerNorm(axis),
    torch: `layer_norm(a, ${axis ?? -1}, 1e-5)`,
    inputs,
  })),
  { call: (a) => a.layerNorm(-1, { epsilon: 0.5 }), torch: "layer_norm(a, -1, 0.5)", inputs: [[[3, 5]]] },
  ...ALONG_AN_AXIS.map(([axis, ...inputs]) => ({
    call: (a) => a.rmsNorm(axis),
    torch: `rms_norm(a, ${axis ?? -1}, 1e-6)`,
    inputs,
  })),
  {
    call: (a) => a.rmsNorm([0, 2], { epsilon: 0.5 }),
    torch: "F.rms_norm(a.transpose(0, 1), [2, 4], eps=0.5).transpose(0, 1)",
    inputs: [[[2, 3, 4]], [exactly(Array(8).fill(0), [2, 1, 4])]],
  },
  ...[
    [{ ignoreIndex: 2 }, "ignore_index=2", indices([9], 4)],
    [{ ignoreIndex: -100 }, "ignore_index=-100", { ...exactly([3, -100, 0]), dtype: "int64" }],
    [{ labelSmoothing: 0.25 }, "label_smoothing=0.25", indices([3], 4)],
    [{ labelSmoothing: 0.25 }, "label_smoothing=0.25", positive([3, 4])],
    [{ ignoreIndex: 0, labelSmoothing: 0.5 }, "ignore_index=0, label_smoothing=0.5", indices([9], 4)],
  ].map(([options, torch, labels]) => ({
    call: (a, b) => a.softmaxCrossEntropy(b, options),
    torch: `F.cross_entropy(a, b if b.dim() > 1 else b.long(), reduction="none", ${torch})`,
    inputs: [[[labels.shape[0], 4], labels]],
  })),
  ...ATTENTIONS.map(([options, ...inputs]) => ({
    call: (a, b, c, mask) => a.attention(b, c, mask ? { ...options, mask } : options),
    torch: `attention(*inputs, **${python(options)})`,
    inputs,
    // The third order has thousands of nodes, which onnxruntime takes seconds to load.
    orders: options.scale ? 3 : 2,
  })),
  {
    call: (a, b) => lg.softmaxCrossEntropy(a, b.div(8)),
    torch: "-(a.log_softmax(-1) * b / 8).sum(-1)",
    inputs: [[7], [3, 5], [2, 3, 2], [0, 3], [3, 1]].map((shape) => [shape, positive(shape)]),
  },
  {
    call: (a, b) => lg.softmaxCrossEntropy(a, b),
    torch:
      'F.cross_entropy(a.reshape(-1, a.shape[-1]), b.reshape(-1).long(), reduction="none").reshape(b.shape)',
    inputs: [
      [[7], indices([], 7)],
      [[5, 11], indices([5], 11)],
      [[2, 3, 5], indices([2, 3], 5, "int64")],
      [[0, 3], indices([0], 3)],
      [LARGE, indices([2], 2)],
    ],
  },
  {
    call: (a, b) => lg.sigmoidCrossEntropy(a, b.div(4)),
    // PyTorch's own function gives no second gradient by the labels.
    torch: "F.softplus(a, threshold=700) - a * b / 4",
    inputs: [
      ...BROADCASTS.map(([logits, labels]) => [logits, positive(labels)]),
      [exactly([-30, 0, 30, 0]), exactly([4, 4, 4, 0])],
    ],
  },
  ...CONVOLUTIONS.map(([image, filter, options]) => ({
    call: (a, b) => a.conv2d(b, options),
    torch: `conv2d(a, b, **${python(options)})`,
    inputs: [[image, filter]],
  })),
  ...[
    ["maxPool2d", "max_pool2d"],
    ["avgPool2d", "avg_pool2d"],
  ].flatMap(([op, torch]) =>
    POOLS.map(([image, window, options]) => ({
      call: (a) => a[op](window, options),
      torch: `${torch}(a, ${python(window)}, **${python(options)})`,
      inputs: [[image]],
    })),
  ),
  // Some windows hold nothing but padding: beyond the image, or on both sides of it.
  ...[
    [
      [1, 2, 3, 2],
      {
        strides: 1,
        padding: [
          [2, 2],
          [0, 3],
        ],
      },
    ],
    [
      [2, 1, 3, 1],
      {
        strides: 1,
        padding: [
          [1, 1],
          [1, 1],
        ],
        dilations: 2,
      },
    ],
  ].map(([image, options]) => ({
    call: (a) => a.avgPool2d(2, options),
    torch: `avg_pool2d(a, 2, **${python(options)})`,
    inputs: [[image]],
  })),
];
