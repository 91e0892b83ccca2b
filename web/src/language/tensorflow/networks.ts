// tf.nn and tf.layers.
import { nodeOf } from "../library/convert.ts";
import type { NodeValue } from "../library/node-value.ts";
import { raise } from "../python/errors.ts";
import { apply } from "../python/functions.ts";
import { getItem } from "../python/items.ts";
import { binary } from "../python/operators.ts";
import { isTrue, Tuple, textOf, type Value } from "../python/values.ts";
import { gather } from "./arrays.ts";
import { type Context, mayAgree, type Table } from "./context.ts";
import { pairOf, sizeAt } from "./images.ts";
import { crossEntropy, fixed } from "./losses.ts";
import type { Randomness } from "./random.ts";
import type { Variables } from "./variables.ts";

const spatial = (sizes: Value): Value => (sizes === null ? null : pairOf(sizes).map(BigInt));

export function nnFunctions(tf: Context, random: Randomness): Table {
  const unary = (op: string) => (x: Value) => tf.op(op, [x]);
  const pool = (op: string) => (x: Value, window: Value, strides: Value, padding: Value) =>
    tf.op(op, [x], spatial(window), spatial(strides), padding);
  return {
    "Relu relu(features)": unary("relu"),
    "Sigmoid sigmoid(x)": unary("sigmoid"),
    "Tanh tanh(x)": unary("tanh"),
    "Softplus softplus(features)": unary("softplus"),
    "Relu6 relu6(features)": (given) => {
      const x = tf.tensor(given);
      return tf.world.op("where", tf.op("greater_equal", [x, 6]), 6, tf.op("relu", [x]));
    },
    "Softsign softsign(features)": (given) => {
      const x = tf.tensor(given);
      return tf.apply("/", x, tf.apply("+", tf.op("abs", [x]), 1));
    },
    "LeakyRelu leaky_relu(features, alpha?)": (x, alpha) => tf.op("leaky_relu", [x], alpha ?? 0.2),
    "Elu elu(features)": unary("elu"),
    "Selu selu(features)": (x) => tf.apply("*", tf.call("elu", [x], 1.6732632423543772), 1.0507009873554805),
    "swish_f32 swish(features)": unary("silu"),
    "Softmax softmax(logits, axis?, name?, dim?)": (x, axis, dim) => tf.op("softmax", [x], axis ?? dim),
    "LogSoftmax log_softmax(logits, axis?, name?, dim?)": (x, axis, dim) =>
      tf.op("log_softmax", [x], axis ?? dim),
    "BiasAdd bias_add(value, bias, *)": (...given) => {
      const [x, bias] = tf.alike(given);
      if (!mayAgree(x.handle.shape?.slice(-1) ?? [null], bias.handle.shape ?? [null]))
        raise("ValueError", "BiasAdd needs a vector as long as the last dimension of its value");
      return tf.op("add", [x, bias]);
    },
    "xw_plus_b xw_plus_b(x, weights, biases)": (x, weights, bias) =>
      tf.op("add", [tf.op("matmul", [x, weights]), bias]),
    "L2Loss l2_loss(t)": (x) => tf.apply("/", tf.op("sum", [tf.op("square", [x])]), 2),
    "l2_normalize l2_normalize(x, axis?, epsilon?, name?, dim?)": (x, axis, epsilon, dim) =>
      tf.apply(
        "/",
        x,
        tf.op("sqrt", [
          tf.op("maximum", [tf.op("sum", [tf.op("square", [x])], axis ?? dim, true), epsilon ?? 1e-12]),
        ]),
      ),
    "moments(x, axes, *, keep_dims?, keepdims?)": (given, axes, keep, keeps) => {
      const x = tf.tensor(given);
      const gaps = tf.op("subtract", [x, tf.op("stop_gradient", [tf.op("mean", [x], axes, true)])]);
      return new Tuple(
        [x, tf.op("square", [gaps])].map((each) => tf.op("mean", [each], axes, keep ?? keeps)),
      );
    },
    "batchnorm/add_1 batch_normalization(x, mean, variance, offset, scale, variance_epsilon)": (
      x,
      mean,
      variance,
      offset,
      scale,
      epsilon,
    ) => {
      const standard = tf.apply(
        "/",
        tf.op("subtract", [x, mean]),
        tf.op("sqrt", [tf.apply("+", variance, epsilon)]),
      );
      return tf.apply("+", scale === null ? standard : tf.apply("*", standard, scale), offset ?? 0);
    },
    "embedding_lookup/Identity embedding_lookup(params, ids, *)": (table, ids) => gather(tf, table, ids),
    "dropout/mul_1 dropout(x, keep_prob?, *, seed?, rate?)": (x, keep, seed, rate) => {
      if ((keep === null) === (rate === null)) raise("ValueError", "Give dropout either keep_prob or rate.");
      return random.dropout(x, rate ?? binary("-", 1, keep), seed);
    },
    "Conv2D conv2d(input, filter?, strides?, padding?, *, filters?)": (
      x,
      filter,
      strides,
      padding,
      filters,
    ) =>
      tf.op(
        "conv2d",
        [x, filter ?? filters],
        spatial(strides),
        padding ?? raise("TypeError", "conv2d needs its padding"),
      ),
    "MaxPool max_pool(value, ksize, strides, padding, *)": pool("max_pool2d"),
    "AvgPool avg_pool(value, ksize, strides, padding, *)": pool("avg_pool2d"),
    "softmax_cross_entropy_with_logits_sg/Reshape_2 softmax_cross_entropy_with_logits(*, labels, logits)": (
      labels,
      logits,
    ) => crossEntropy(tf, logits, fixed(tf, labels), "dense"),
    "softmax_cross_entropy_with_logits/Reshape_2 softmax_cross_entropy_with_logits_v2(labels, logits, *)": (
      labels,
      logits,
    ) => crossEntropy(tf, logits, labels, "dense"),
    "SparseSoftmaxCrossEntropyWithLogits sparse_softmax_cross_entropy_with_logits(*, labels, logits)": (
      labels,
      logits,
    ) => crossEntropy(tf, logits, labels, "sparse"),
    "logistic_loss sigmoid_cross_entropy_with_logits(*, labels, logits)": (labels, logits) =>
      crossEntropy(tf, logits, labels, "sigmoid"),
  };
}

export function layerFunctions(tf: Context, variables: Variables, random: Randomness): Table {
  /** A kernel whose `shape` depends on the input's channels, then a bias and an activation. */
  const layer = (
    usual: string,
    shape: (channels: bigint) => Value[],
    outputs: Value,
    combine: (x: NodeValue, kernel: NodeValue) => Value,
    given: Value,
    settings: Value[],
  ) => {
    const [activation, hasBias, kernelStart, biasStart, trainable, name, reuse] = settings;
    const x = tf.tensor(given);
    const [channels, dtype] = [x.handle.shape?.at(-1), x.handle.dtype ?? undefined];
    if (typeof channels !== "number")
      raise("ValueError", `The last dimension of the inputs to ${usual} should be defined. Found None.`);
    return variables.within(name, usual, reuse, null, () => {
      const make = (part: string, sizes: Value, start: Value) =>
        variables.get(part, sizes, dtype, start, isTrue(trainable ?? true));
      let result = combine(x, make("kernel", shape(BigInt(channels)), kernelStart));
      if (isTrue(hasBias ?? true))
        result = tf.christen(
          tf.apply("+", result, make("bias", [outputs], biasStart ?? variables.zeros)),
          "BiasAdd",
        );
      return activation === null ? result : apply(activation, result);
    });
  };
  const SETTINGS =
    "activation?, use_bias?, kernel_initializer?, bias_initializer?, *, trainable?, name?, reuse?";
  const pool = (op: string) => (x: Value, window: Value, strides: Value, padding: Value) =>
    tf.op(op, [x], window, strides, padding);
  return {
    [`dense(inputs, units, ${SETTINGS})`]: (x, units, ...settings) =>
      layer(
        "dense",
        (channels) => [channels, units],
        units,
        (a, b) => tf.op("matmul", [a, b]),
        x,
        settings,
      ),
    [`conv2d(inputs, filters, kernel_size, strides?, padding?, *, ${SETTINGS.replace(" *,", "")})`]: (
      x,
      filters,
      size,
      strides,
      padding,
      ...settings
    ) =>
      layer(
        "conv2d",
        (channels) => [...pairOf(size).map(BigInt), channels, filters],
        filters,
        (a, b) => tf.op("conv2d", [a, b], strides, padding),
        x,
        settings,
      ),
    [`conv2d_transpose(inputs, filters, kernel_size, strides?, padding?, *, ${SETTINGS.replace(" *,", "")})`]:
      (x, filters, size, strides, padding, ...settings) =>
        layer(
          "conv2d_transpose",
          (channels) => [...pairOf(size).map(BigInt), filters, channels],
          filters,
          (a, kernel) => {
            const [steps, way] = [pairOf(strides ?? 1n), textOf(padding ?? "valid").toLowerCase()];
            // Each cell gives a whole stride, even where the kernel is narrower.
            const outputPadding = steps.map((step, axis) =>
              way === "same" ? 0 : Math.max(step - sizeAt(kernel, axis), 0),
            );
            return tf.call("conv2dTranspose", [a, kernel], { strides: steps, padding: way, outputPadding });
          },
          x,
          settings,
        ),
    "max_pooling2d/MaxPool max_pooling2d(inputs, pool_size, strides, padding?, *)": pool("max_pool2d"),
    "average_pooling2d/AvgPool average_pooling2d(inputs, pool_size, strides, padding?, *)":
      pool("avg_pool2d"),
    "flatten/Reshape flatten(inputs)": (given) => {
      const x = tf.tensor(given);
      const rest = x.handle.shape?.slice(1).reduce((a, b) => (a === null || b === null ? null : a * b), 1);
      return tf.op("reshape", [x], rest ? [-1n, BigInt(rest)] : [getItem(tf.op("shape_of", [x]), 0n), -1n]);
    },
    "dropout/Identity dropout(inputs, rate?, *, seed?, training?)": (given, rate, seed, training) => {
      const x = tf.tensor(given);
      if (nodeOf(training))
        return random.dropout(x, tf.apply("*", tf.op("cast", [training], x.handle.dtype), rate ?? 0.5), seed);
      return isTrue(training) ? random.dropout(x, rate ?? 0.5, seed) : tf.op("identity", [x]);
    },
  };
}
