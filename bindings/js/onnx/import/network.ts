// Lowers matrix products and softmax.
import type { Node } from "../../index.ts";
import { isFloat } from "../../internal.ts";
import { type Builder, range, rankOf } from "./builder.ts";
import type { Rule, Rules } from "./call.ts";
import { transpose } from "./channels.ts";
import { throughFloat } from "./elementwise.ts";
import { flatten } from "./layout.ts";

const SPACE = 32;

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

const einsum: Rule = (call, b) => {
  const equation = call.attribute("equation", "string")?.string ?? call.missing("equation");
  return b.apply("einsum", call.inputs(), { equation: [...equation].filter((code) => code !== SPACE) });
};

export const NETWORK: Rules = {
  Einsum: einsum,
  Gemm: gemm,
  LogSoftmax: softmax("log_softmax"),
  MatMul: (call, b) => b.apply("matmul", [call.input(0), call.input(1)]),
  Softmax: softmax("softmax"),
};
