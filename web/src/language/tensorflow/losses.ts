// The cross-entropies, and tf.losses.
import { nodeOf } from "../library/convert.ts";
import { neededBy } from "../library/graphs.ts";
import { raise } from "../python/errors.ts";
import { floatOf, Namespace, type Value } from "../python/values.ts";
import type { Context, Table } from "./context.ts";

export const REDUCTION = new Namespace(
  "tf.losses.Reduction",
  Object.entries({
    NONE: "none",
    SUM: "weighted_sum",
    MEAN: "weighted_mean",
    SUM_OVER_BATCH_SIZE: "weighted_sum_over_batch_size",
    SUM_BY_NONZERO_WEIGHTS: "weighted_sum_by_nonzero_weights",
  }),
);

export function crossEntropy(
  tf: Context,
  logits: Value,
  labels: Value,
  kind: "dense" | "sparse" | "sigmoid",
): Value {
  const scores = tf.tensor(logits);
  const targets = tf.tensor(labels, kind === "sparse" ? undefined : (scores.handle.dtype ?? undefined));
  const [a, b] = [scores.handle.shape, targets.handle.shape];
  const differ =
    a &&
    b &&
    (a.length !== b.length + Number(kind === "sparse") ||
      b.some((size, i) => size !== null && size !== (a[i] ?? size)));
  if (differ) raise("ValueError", `logits of shape [${a}] do not fit labels of shape [${b}]`);
  const cast =
    kind === "sparse" || targets.handle.dtype === scores.handle.dtype
      ? targets
      : tf.op("cast", [targets], scores.handle.dtype);
  return tf.world.op(kind === "sigmoid" ? "sigmoid_cross_entropy" : "softmax_cross_entropy", scores, cast);
}

/** Labels that no gradient reaches. */
export function fixed(tf: Context, labels: Value): Value {
  const node = nodeOf(labels);
  return node && neededBy([node]).some(({ kind }) => kind === "variable")
    ? tf.op("stop_gradient", [labels])
    : labels;
}

export function lossFunctions(tf: Context): Table {
  const floats = (pair: Value[]) =>
    pair
      .map((each) => tf.tensor(each))
      .map((x) => (x.handle.dtype === "float32" ? x : tf.op("cast", [x], "float32")));
  const paired = (labels: Value, predictions: Value) =>
    tf.sameShaped(floats([predictions, labels]), "the loss");
  const gaps = (labels: Value, predictions: Value) => tf.op("subtract", paired(labels, predictions));
  const classes = (given: Value, logits: Value) => {
    const labels = tf.tensor(given);
    const hasColumn = labels.handle.shape && labels.handle.shape.length === nodeOf(logits)?.shape?.length;
    return hasColumn ? tf.op("squeeze", [labels], -1n) : labels;
  };
  const reduced = (losses: Value, given: Value, reduction: Value) => {
    if (reduction !== null && ![...REDUCTION.members.values()].includes(reduction))
      raise("ValueError", "Invalid Reduction Key.");
    tf.madeLosses = true;
    const [weights] = given === null ? [] : floats([given]);
    if (weights?.handle.shape?.length && weights.handle.shape.length !== tf.rankOf(losses))
      raise("ValueError", "weights can not be broadcast to values: it must be a scalar, or have their rank.");
    const weighted = weights ? tf.apply("*", losses, weights) : losses;
    if (reduction === "none") return weighted;
    if (reduction === "weighted_sum") return tf.op("sum", [weighted]);
    if (!weights || reduction === "weighted_sum_over_batch_size") return tf.op("mean", [weighted]);
    const shares =
      reduction === "weighted_mean" ? weights : tf.op("cast", [tf.op("not_equal", [weights, 0])], "float32");
    const count = tf.op("sum", [tf.op("broadcast_like", [shares, losses])]);
    return tf.apply(
      "/",
      tf.op("sum", [weighted]),
      tf.world.op("where", tf.op("equal", [count, 0]), 1, count),
    );
  };
  /** Each takes `weights` after its two operands, and then perhaps one `setting` of its own. */
  const loss = (
    start: string,
    setting: string,
    each: (labels: Value, predictions: Value, setting: Value) => Value,
  ): Table => ({
    [`${start}, weights?, ${setting && `${setting}?, `}*, reduction?)`]: (
      labels,
      predictions,
      weights,
      ...rest
    ) => reduced(each(labels, predictions, setting ? rest[0] : null), weights, rest.at(-1) ?? null),
  });
  const smoothed = (labels: Value, share: Value, count: () => Value) =>
    floatOf(share ?? 0) === 0
      ? labels
      : tf.apply(
          "+",
          tf.apply("*", floats([labels])[0], 1 - floatOf(share)),
          tf.apply("/", floatOf(share), count()),
        );
  return {
    ...loss("mean_squared_error/value mean_squared_error(labels, predictions", "", (labels, predictions) =>
      tf.op("square", [gaps(labels, predictions)]),
    ),
    ...loss("absolute_difference/value absolute_difference(labels, predictions", "", (labels, predictions) =>
      tf.op("abs", [gaps(labels, predictions)]),
    ),
    ...loss("huber_loss/value huber_loss(labels, predictions", "delta", (labels, predictions, delta) => {
      const size = tf.op("abs", [gaps(labels, predictions)]);
      const near = tf.op("minimum", [size, delta ?? 1]);
      return tf.apply("*", near, tf.op("subtract", [size, tf.apply("*", near, 0.5)]));
    }),
    ...loss("log_loss/value log_loss(labels, predictions", "epsilon", (labels, predictions, epsilon) => {
      const pair = paired(labels, predictions);
      const term = ([p, y]: Value[]) => tf.apply("*", y, tf.op("log", [tf.apply("+", p, epsilon ?? 1e-7)]));
      return tf.op("negative", [
        tf.apply("+", term(pair), term(pair.map((side) => tf.op("subtract", [1, side])))),
      ]);
    }),
    ...loss("hinge_loss/value hinge_loss(labels, logits", "", (labels, logits) => {
      const [scores, y] = paired(labels, logits);
      return tf.op("relu", [
        tf.op("subtract", [1, tf.apply("*", scores, tf.op("subtract", [tf.apply("*", y, 2), 1]))]),
      ]);
    }),
    ...loss(
      "softmax_cross_entropy_loss/value softmax_cross_entropy(onehot_labels, logits",
      "label_smoothing",
      (labels, logits, share) => {
        const count = () => tf.op("sum", [tf.op("ones_like", [logits])], -1n, true);
        return crossEntropy(tf, logits, fixed(tf, smoothed(labels, share, count)), "dense");
      },
    ),
    ...loss(
      "sparse_softmax_cross_entropy_loss/value sparse_softmax_cross_entropy(labels, logits",
      "",
      (labels, logits) => crossEntropy(tf, logits, classes(labels, logits), "sparse"),
    ),
    ...loss(
      "sigmoid_cross_entropy_loss/value sigmoid_cross_entropy(multi_class_labels, logits",
      "label_smoothing",
      (labels, logits, share) =>
        crossEntropy(
          tf,
          logits,
          smoothed(labels, share, () => 2),
          "sigmoid",
        ),
    ),
  };
}
