// Reductions, and the network kinds that are built on them, as standard ops.
import { isFloat } from "../../internal.ts";
import type { Body, Rule, Rules, Value } from "./body.ts";
import { prodGradient } from "./product.ts";

function reduction(opType: string, overNoAxes = "Identity"): Rule {
  return (b) => {
    const [keepdims, all, axes] = [b.number("keepDims"), b.number("all"), b.list("axes")];
    if (axes.length) return b.reduce(opType, b.inputs[0], axes, keepdims);
    return all ? b.op(opType, b.inputs, { keepdims }) : b.op(overNoAxes, b.inputs);
  };
}

function argExtreme(opType: string): Rule {
  return (b) => {
    const [keepdims, [axis]] = [b.number("keepDims"), b.list("axes")];
    const x = b.dtypeOf(0) === "bool" ? b.cast(b.inputs[0], "int32") : b.inputs[0];
    if (axis !== undefined) return b.cast(b.op(opType, [x], { axis, keepdims }), "int32");
    const index = b.cast(b.op(opType, [b.reshape(x, [-1])], { axis: 0, keepdims: 0 }), "int32");
    return keepdims ? b.reshape(index, [b.op("Min", [b.shape(x), b.ints([1])])]) : index;
  };
}

/** Sums the axes where `like`, aligned as in broadcasting, has the size 1. */
const sumToShape: Rule = (b) => {
  const [g, like] = b.inputs;
  const [from, to] = b.node.inputs.map(({ shape }) => shape);
  if (from && to && !to.includes(null)) {
    const axes = from.flatMap((size, axis) =>
      size !== 1 && (to[axis - from.length + to.length] ?? 1) === 1 ? [axis] : [],
    );
    return b.reshape(axes.length ? b.reduce("ReduceSum", g, axes) : g, to as number[]);
  }
  return sumToShapeOf(b, g, like);
};

/** The same, with shapes that only a run can tell. */
export function sumToShapeOf(b: Body, g: Value, like: Value): Value {
  const extraRank = b.op("Sub", [b.shape(b.shape(g)), b.shape(b.shape(like))]);
  const aligned = b.ints([b.op("Expand", [b.ints([1]), extraRank]), b.shape(like)]);
  const axes = b.op("Squeeze", [b.op("NonZero", [b.op("Equal", [aligned, b.ints([1])])]), b.ints([0])]);
  return b.reshape(b.op("ReduceSum", [g, axes], { noop_with_empty_axes: 1 }), [b.shape(like)]);
}

export function oneHot(b: Body, indices: Value, depth: number | Value): Value {
  return b.cast(b.op("Equal", [b.unsqueeze(b.cast(indices, "int64"), -1), b.countTo(depth)]), b.dtype);
}

const softmaxCrossEntropy: Rule = (b) => {
  const [logits, labels] = b.inputs;
  const weights = isFloat(b.dtypeOf(1)) ? labels : oneHot(b, labels, b.dim(0, -1));
  const terms = b.op("Mul", [weights, b.op("LogSoftmax", [logits], { axis: -1 })]);
  // A class of weight 0 adds nothing, even if its logit is -Infinity.
  const counted = b.op("Where", [b.op("Equal", [weights, b.scalar(0)]), b.scalar(0), terms]);
  return b.op("Neg", [b.reduce("ReduceSum", counted, [-1], 0)]);
};

const softmaxCrossEntropyGradient: Rule = (b) => {
  const [logits, labels] = b.inputs;
  const softmax = b.op("Softmax", [logits], { axis: -1 });
  if (!isFloat(b.dtypeOf(1))) return b.op("Sub", [softmax, oneHot(b, labels, b.dim(0, -1))]);
  return b.op("Sub", [b.op("Mul", [softmax, b.reduce("ReduceSum", labels, [-1])]), labels]);
};

function standardize(b: Body, x: Value) {
  const [epsilon, axes] = [b.number("epsilon"), b.list("axes")];
  const mean = (value: Value) => (axes.length ? b.reduce("ReduceMean", value, axes) : value);
  const centred = b.op("Sub", [x, mean(x)]);
  const deviation = b.op("Sqrt", [b.op("Add", [mean(b.op("Mul", [centred, centred])), b.scalar(epsilon)])]);
  return { y: b.op("Div", [centred, deviation]), deviation, mean };
}

const layerNormGradient: Rule = (b) => {
  const [g, x] = b.inputs;
  const { y, deviation, mean } = standardize(b, x);
  const along = b.op("Mul", [y, mean(b.op("Mul", [g, y]))]);
  return b.op("Div", [b.op("Sub", [b.op("Sub", [g, mean(g)]), along]), deviation]);
};

export const REDUCTIONS: Rules = {
  all_reduce: (b) => b.inputs.reduce((sum, x) => b.op("Add", [sum, x])),
  arg_max: argExtreme("ArgMax"),
  arg_min: argExtreme("ArgMin"),
  layer_norm: (b) => standardize(b, b.inputs[0]).y,
  layer_norm_gradient: layerNormGradient,
  log_softmax: (b) => b.op("LogSoftmax", b.inputs, { axis: b.number("axis") }),
  log_sum_exp: reduction("ReduceLogSumExp"),
  matmul: (b) => b.op("MatMul", b.inputs),
  max: reduction("ReduceMax"),
  mean: reduction("ReduceMean"),
  min: reduction("ReduceMin"),
  norm: reduction("ReduceL2", "Abs"),
  prod: reduction("ReduceProd"),
  prod_gradient: prodGradient,
  reduce_sum: reduction("ReduceSum"),
  softmax: (b) => b.op("Softmax", b.inputs, { axis: b.number("axis") }),
  softmax_cross_entropy: softmaxCrossEntropy,
  softmax_cross_entropy_gradient: softmaxCrossEntropyGradient,
  softmax_gradient: (b) => {
    const [g, y] = b.inputs;
    return b.op("Mul", [y, b.op("Sub", [g, b.reduce("ReduceSum", b.op("Mul", [g, y]), [b.number("axis")])])]);
  },
  sparse_matmul: (b) =>
    b.op("MatMul", [b.number("transposed") ? b.op("Transpose", [b.inputs[0]]) : b.inputs[0], b.inputs[1]]),
  sum_to_shape: sumToShape,
};
