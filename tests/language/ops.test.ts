// Each op, called from Python, against the same call made directly on the package.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as lg from "lazygrad";
import { catalogue } from "../../web/src/language/editor.ts";
import { snakeCase } from "../../web/src/language/wrappers.ts";
import { caseArguments } from "../support/case-arguments.mjs";
import { build, output } from "./support.ts";

const A = [
  [0.5, 2],
  [1.5, 0.25],
];
const B = [
  [1, 2],
  [3, 0.125],
];
const PRELUDE = `a, b = Variable(${JSON.stringify(A)}), Constant(${JSON.stringify(B)})
image = reshape(Constant(arange(16)), [1, 4, 4, 1])
yes = a > 1
`;

const byName = { ...lg };
const words = (text: string) => text.split(" ");
const camel = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const UNARY = words(
  "negative reciprocal abs sign square sqrt exp log log1p sin cos tanh erf floor sigmoid relu step " +
    "shape_of zeros_like ones_like identity stop_gradient transpose softmax log_softmax layer_norm normalize squeeze",
);
const BINARY = words(
  "add subtract multiply divide pow maximum minimum floor_divide mod matmul equal not_equal less less_equal greater " +
    "greater_equal sum_to_shape_of broadcast_like softmax_cross_entropy sigmoid_cross_entropy assign assign_add assign_sub",
);
const REDUCTIONS = words("sum mean max min prod log_sum_exp norm");

const CASES = [
  ...UNARY.map((name) => [`${name}(x=a)`, ({ a }) => byName[camel(name)](a)]),
  ...BINARY.map((name) => [`${name}(a, b)`, ({ a, b }) => byName[camel(name)](a, b)]),
  ...REDUCTIONS.map((name) => [
    `${name}(a, axis=1, keep_dims=True)`,
    ({ a }) => byName[camel(name)](a, 1, { keepDims: true }),
  ]),
  ...words("arg_max arg_min reduce_sum expand_dims").map((name) => [
    `${name}(a, axis=0)`,
    ({ a }) => byName[camel(name)](a, 0),
  ]),
  ...words("concat stack").map((name) => [`${name}([a, b], axis=1)`, ({ a, b }) => byName[name]([a, b], 1)]),
  ...words("logical_and logical_or logical_xor").map((name) => [
    `${name}(yes, b > 1)`,
    ({ yes, b }) => byName[camel(name)](yes, b.greater(1)),
  ]),
  ...words("max_pool2d avg_pool2d").map((name) => [
    `${name}(image, window=(2, 3), strides=1, padding="SAME")`,
    ({ image }) => byName[camel(name)](image, [2, 3], { strides: 1, padding: "same" }),
  ]),
  ["identity(tf.constant(0.5, shape=[2]))", () => lg.constant([0.5, 0.5])],
  ["logical_not(yes)", ({ yes }) => lg.logicalNot(yes)],
  ["is_nan(sqrt(a - 1))", ({ a }) => lg.isNaN(a.sub(1).sqrt())],
  ["leaky_relu(-a, alpha=0.5)", ({ a }) => lg.leakyRelu(a.neg(), 0.5)],
  ["clip(a, high=1, low=0.3)", ({ a }) => lg.clip(a, 0.3, 1)],
  ["cast(a, dtype=int)", ({ a }) => lg.cast(a, "int32")],
  ["where(condition=yes, a=0, b=b)", ({ yes, b }) => lg.where(yes, 0, b)],
  ["reshape(a, shape=(shape_of(b)[0], -1, 1))", ({ a }) => lg.reshape(a, [2, -1, 1])],
  ["slice(a, axes=[1], ranges=[(None, None, -1)])", ({ a }) => lg.slice(a, [1], [[null, null, -1]])],
  ["split(a, 2, axis=1)[1]", ({ a }) => lg.split(a, 2, 1)[1]],
  ["broadcast_to(a, shape=[3, 2, 2])", ({ a }) => lg.broadcastTo(a, [3, 2, 2])],
  [
    "pad(a, [[1, 0], [0, 2]], value=7)",
    ({ a }) =>
      lg.pad(
        a,
        [
          [1, 0],
          [0, 2],
        ],
        7,
      ),
  ],
  ["gather(a, np.array([1, 1, 0]), axis=1)", ({ a }) => lg.gather(a, [1, 1, 0], 1)],
  ["top_k(a, 1).values", ({ a }) => a.topK(1).values],
  ["top_k(a, k=2, axis=0)[1]", ({ a }) => a.topK(2, 0).indices],
  ["take_along_axis(a, arg_sort(b), axis=1)", ({ a, b }) => a.takeAlongAxis(b.argSort(), 1)],
  [
    "update_slice(a, b[:1], axis=0, start=arg_max(b[0]))",
    ({ a, b }) => a.updateSlice(b.slice(0, [0, 1]), 0, 1),
  ],
  ["scatter_add(a, [1, 1], b)", ({ a, b }) => a.scatterAdd([1, 1], b)],
  ["unstack(a, axis=1)[1]", ({ a }) => a.gather(1, 1)],
  ['pad(a, [[0, 0], [1, 1]], "wrap")', ({ a }) => a.gather([1, 0, 1, 0], 1)],
  ["any(yes, axis=0) & all(a > 0) & any(n > 1 for n in [1, 2])", ({ yes }) => yes.any(0)],
  ["truncated_normal([3], std=2, seed=5)", () => lg.truncatedNormal([3], { std: 2, seed: 5 })],
  ["random_integer([9], high=7, low=2)", () => lg.randomInteger([9], { low: 2, high: 7 })],
  ["random_categorical(image[0, 0].T, seed=5)", () => lg.randomCategorical([[0, 1, 2, 3]], { seed: 5 })],
  ["one_hot(arg_max(a, 1), depth=3)", ({ a }) => lg.oneHot(a.argMax(1), 3)],
  ["layer_norm(a, axis=0, epsilon=0.5)", ({ a }) => lg.layerNorm(a, 0, { epsilon: 0.5 })],
  ["attention(a, b, a, mask=yes, scale=2)", ({ a, b, yes }) => a.attention(b, a, { mask: yes, scale: 2 })],
  [
    "attention(q=a, k=b, v=a, mask=np.array([0.5, 2]), causal=True)",
    ({ a, b }) => a.attention(b, a, { mask: [0.5, 2], causal: true }),
  ],
  [
    "softmax_cross_entropy(a, np.array([1, -1]), ignore_index=-1, label_smoothing=0.1)",
    ({ a }) => a.softmaxCrossEntropy([1, -1], { ignoreIndex: -1, labelSmoothing: 0.1 }),
  ],
  ["softmax_cross_entropy(a, labels=np.array([1, 0]))", ({ a }) => lg.softmaxCrossEntropy(a, [1, 0])],
  ["softmax_cross_entropy(a, np.array([[0, 1], [1, 0]]))", ({ a }) => lg.softmaxCrossEntropy(a, [1, 0])],
  [
    "conv2d(image, filter=a.reshape(2, 2, 1, 1), strides=[1, 2, 2, 1], padding=[[1, 0], [0, 1]])",
    ({ a, image }) =>
      lg.conv2d(image, a.reshape([2, 2, 1, 1]), {
        strides: 2,
        padding: [
          [1, 0],
          [0, 1],
        ],
      }),
  ],
  ["random_normal([3], mean=1, std=2, seed=5)", () => lg.randomNormal([3], { mean: 1, std: 2, seed: 5 })],
  ["random_uniform(3, low=1, high=2)", () => lg.randomUniform([3], { low: 1, high: 2 })],
  ["dropout(image, rate=0.5, seed=5)", ({ image }) => lg.dropout(image, 0.5, { seed: 5 })],
  ['sharded_matmul(a, b, shards=2, split="inner")', ({ a, b }) => lg.matmul(a, b)],
  ["sparse_matmul(sparse_tensor([0], [1], [2], [1, 2]), a)", ({ a }) => lg.matmul([[0, 2]], a)],
  ["gradients(y=a * b, xs=[a])[0]", ({ b }) => b],
  ['einsum("ij,kj", a, b)', ({ a, b }) => lg.einsum("ij,kj", a, b)],
  ['einsum("ij,kj->k", [a, b])', ({ a, b }) => lg.einsum("ij,kj->k", a, b)],
  ['a.einsum("ii")', ({ a }) => lg.einsum("ii", a)],
  ["group(a, b)", ({ a, b }) => lg.group([a, b])],
];

const python = (value: unknown) =>
  JSON.stringify(value).replace(
    /true|false|null/g,
    (word) => ({ true: "True", false: "False" })[word] ?? "None",
  );

/** An op with no case above is called as in tests/ops/cases. */
function borrowedCase(name: string) {
  const [first, ...rest] = caseArguments(camel(name));
  const written = rest.flatMap((arg) =>
    arg?.constructor === Object
      ? Object.entries(arg).map(([key, value]) => `${snakeCase(key)}=${python(value)}`)
      : python(arg),
  );
  return [
    `${name}(${[`Constant(${python(first)})`, ...written].join(", ")})`,
    () => byName[camel(name)](lg.constant(first), ...rest),
  ];
}

const called = [
  ...CASES.map(([call]) => call.split("(")[0]),
  ...words("Placeholder Variable Constant minimize"),
];
const others = catalogue.map(({ name }) => name).filter((name) => !called.includes(name));

for (const [call, direct] of [...CASES, ...others.map(borrowedCase)]) {
  test(call, () => {
    const { bindings } = build(`${PRELUDE}out = ${call}`, { seed: 9 });
    lg.resetDefaultGraph({ seed: 9 });
    const [a, b] = [lg.variable(A), lg.constant(B)];
    const image = lg.constant(lg.arange(0, 16, 1, { dtype: "float32" })).reshape([1, 4, 4, 1]);
    const nodes = [bindings.get("out"), direct({ a, b, image, yes: a.greater(1) })];
    const [actual, expected] = nodes.map((node) => new lg.Session({ optimize: false }).run(node));
    assert.deepEqual([actual?.dtype, actual?.toArray()], [expected?.dtype, expected?.toArray()]);
  });
}

test("every function of the package that builds a graph has a Python name", () => {
  const hostOnly = words("init engineInfo toDot saveWeights loadWeights readWeights");
  const functions = Object.keys(lg).filter((name) => /^[a-z]/.test(name) && !hostOnly.includes(name));
  const snake = functions.map(snakeCase);
  assert.equal(output(`print(len([${snake}]))`), String(functions.length));
});

test("optimizers take their options by keyword", () => {
  const options = [
    ["MomentumOptimizer", "momentum=0.5, nesterov=True", { momentum: 0.5, nesterov: true }],
    ["RMSPropOptimizer", "decay=0.5, epsilon=0.1", { decay: 0.5, epsilon: 0.1 }],
    ["AdamOptimizer", "beta1=0.5, beta2=0.6, weight_decay=0.2", { beta1: 0.5, beta2: 0.6, weightDecay: 0.2 }],
  ];
  for (const [name, keywords, given] of options) {
    lg.resetDefaultGraph();
    const [w, session] = [lg.variable(3), new lg.Session()];
    const train = new byName[name](0.1, given).minimize(w.mul(w));
    for (let step = 0; step < 3; step++) session.run(train);
    const source = `w, fixed = Variable(3), Variable(1)
train = ${name}(0.1, ${keywords}).minimize(w * w * fixed, var_list=[w])
for step in range(3): Session().run(train)`;
    assert.equal(build(source).bindings.get("w")?.value.item(), w.value.item(), name);
  }
});
