// Lowers the losses on classes.
import type { Node } from "../../index.ts";
import { type Builder, rankOf } from "./builder.ts";
import { type Call, type Rules, requireRank } from "./call.ts";

/** The classes are along axis 1 of `logProbabilities`. */
function negativeLogLikelihood(call: Call, b: Builder, logProbabilities: Node): Node {
  const reduction = call.choice("reduction", ["mean", "sum", "none"]);
  const [labels, classWeights] = [b.cast(call.input(1), "int64"), call.optional(2)];
  requireRank("the target", labels, rankOf(logProbabilities) - 1);
  const counts = call.has("ignore_index")
    ? b.apply("not_equal", [labels, call.int("ignore_index")])
    : undefined;
  const kept = (x: Node) => (counts ? b.where(counts, x, 0) : x);
  // A negative label must fail as an index, and not count from the end.
  const classes = kept(
    b.where(b.apply("less", [labels, 0]), b.subtract(labels, b.dim(logProbabilities, 1)), labels),
  );
  const chosen = b.apply("take_along_axis", [logProbabilities, b.expandDims(classes, [1])], { axis: 1 });
  const unweighted = kept(b.apply("negative", [b.apply("squeeze", [chosen], { axes: [1] })]));
  const weights = kept(classWeights ? b.gather(classWeights, classes) : b.apply("ones_like", [unweighted]));
  const losses = classWeights ? b.multiply(unweighted, weights) : unweighted;
  const total = (x: Node) => b.apply("reduce_sum", [x], { keepDims: false, all: true, axes: [] });
  if (reduction === "none") return losses;
  return reduction === "sum" ? total(losses) : b.divide(total(losses), total(weights));
}

export const LOSSES: Rules = {
  NegativeLogLikelihoodLoss: (call, b) => negativeLogLikelihood(call, b, call.input(0)),
  SoftmaxCrossEntropyLoss: (call, b) => {
    const logProbabilities = b.apply("log_softmax", [call.input(0)], { axis: 1 });
    return [negativeLogLikelihood(call, b, logProbabilities), logProbabilities];
  },
};
