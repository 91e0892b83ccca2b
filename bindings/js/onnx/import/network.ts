// Lowers matrix products, softmax and normalisation.
import type { Node } from "../../index.ts";
import { isFloat } from "../../internal.ts";
import { Unsupported } from "../errors.ts";
import { readDType } from "../proto/tensors.ts";
import { type Builder, range, rankOf } from "./builder.ts";
import type { Rule, Rules } from "./call.ts";
import { commonLayout, transpose } from "./channels.ts";
import { throughFloat } from "./elementwise.ts";
import { flatten } from "./layout.ts";

function scale(b: Builder, x: Node, factor: number): Node {
  if (factor === 1) return x;
  const multiply = (y: Node) => b.apply("multiply", [y, factor]);
  return Number.isInteger(factor) ? multiply(x) : throughFloat(b, x, multiply);
}

const gemm: Rule = (call, b) => {
  const sides = ["transA", "transB"].map((flag, i) => {
    const x = call.input(i);
    // From opset 29, the first may have any rank.
    const rank = call.opset < 29 || !call.int(flag, 0) ? 2 : rankOf(x);
    return call.int(flag, 0) && rank > 1 ? transpose(b, x, [...range(0, rank - 2), rank - 1, rank - 2]) : x;
  });
  const [alpha, beta] = [call.float("alpha", 1), call.float("beta", 1)];
  const bias = beta === 0 ? undefined : call.optional(2);
  const product = b.apply("matmul", sides);
  if (!bias) return scale(b, product, alpha);
  // Integers with a fractional factor are rounded once, at the end.
  const exact = isFloat(product.dtype) || (Number.isInteger(alpha) && Number.isInteger(beta));
  const [left, right] = [product, bias].map((term) => (exact ? term : b.cast(term, "float64")));
  return b.cast(b.apply("add", [scale(b, left, alpha), scale(b, right, beta)]), product.dtype);
};

function softmax(kind: string): Rule {
  return (call, b) => {
    const x = call.input(0);
    if (call.opset >= 13) return b.apply(kind, [x], { axis: call.int("axis", -1) });
    // Before opset 13, all axes from `axis` on count as one.
    const axis = call.axis(x, 1);
    if (axis === rankOf(x) - 1) return b.apply(kind, [x], { axis: -1 });
    return b.apply("reshape_like", [b.apply(kind, [flatten(b, x, axis)], { axis: -1 }), x]);
  };
}

const batchNorm: Rule = (call, b) => {
  if (call.int("training_mode", 0) || call.step.outputs.slice(1).some(Boolean))
    throw new Unsupported("training mode");
  if (!call.int("spatial", 1)) throw new Unsupported("statistics for each position");
  const { operands, axisOf, restore } = commonLayout(b, [call.input(0)]);
  const [x] = operands;
  const trailing = range(1, rankOf(x) - axisOf(1));
  const [gain, shift, mean, variance] = range(1, 5).map((i) => {
    // Exporters merge equal initializers, so a statistic may share its node with a trained weight.
    const shared = i >= 3 && call.input(i).kind !== "constant" && b.stored.get(call.input(i));
    const vector = b.cast(shared ? b.constant(shared) : call.input(i), x.dtype);
    return trailing.length ? b.apply("expand_dims", [vector], { axes: trailing }) : vector;
  });
  const deviation = b.apply("sqrt", [b.apply("add", [variance, call.float("epsilon", 1e-5)])]);
  const scaled = b.apply("multiply", [b.apply("subtract", [x, mean]), b.apply("divide", [gain, deviation])]);
  return restore(b.apply("add", [scaled, shift]));
};

const layerNorm: Rule = (call, b) => {
  const [x, bias] = [call.input(0), call.optional(2)];
  const axis = call.int("axis", -1);
  const axes = axis < 0 && !x.shape ? range(Math.max(axis, -64), 0) : range(call.axis(x, -1), rankOf(x));
  const epsilon = call.float("epsilon", 1e-5);
  const scaled = b.apply("multiply", [b.apply("layer_norm", [x], { epsilon, axes }), call.input(1)]);
  const y = bias ? b.apply("add", [scaled, bias]) : scaled;
  if (!call.wants(1) && !call.wants(2)) return y;

  const stash = readDType(call.int("stash_type", 1));
  const over = { keepDims: true, all: false, axes };
  const mean = b.apply("mean", [x], over);
  const variance = b.apply("mean", [b.apply("square", [b.apply("subtract", [x, mean])])], over);
  const inverse = b.apply("reciprocal", [b.apply("sqrt", [b.apply("add", [variance, epsilon])])]);
  return [y, b.cast(mean, stash), b.cast(inverse, stash)];
};

export const NETWORK: Rules = {
  BatchNormalization: batchNorm,
  Gemm: gemm,
  LayerNormalization: layerNorm,
  LogSoftmax: softmax("log_softmax"),
  MatMul: (call, b) => b.apply("matmul", [call.input(0), call.input(1)]),
  Softmax: softmax("softmax"),
};
