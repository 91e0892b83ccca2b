// A small training graph with a bit of everything that has to survive being stored.
import * as lg from "lazygrad";
import { noise } from "./make-model.mjs";

export const FEEDS = { x: noise([6, 3]), labels: [0, 1, 1, 0, 1, 0] };

/** With another `seed`, the starting weights and the dropout differ. */
export function buildTraining(seed = 5) {
  const graph = lg.resetDefaultGraph({ seed });
  const x = lg.placeholder([null, 3], { name: "x" });
  const labels = lg.placeholder([null], { name: "labels", dtype: "int32" });
  const hidden = lg.nameScope("hidden", () =>
    x.matmul(lg.variable(lg.randomNormal([3, 8]), { name: "w" })).tanh(),
  );
  const logits = lg.dropout(hidden, 0.25).matmul(lg.variable(noise([8, 2], "float32", seed)));
  const loss = lg.softmaxCrossEntropy(logits, labels).mean().named("loss");
  const steps = lg.variable(0, { name: "steps", trainable: false });
  const rate = lg.controlDependencies([lg.assignAdd(steps, 1)], () => lg.divide(0.1, steps));
  return { graph, loss, train: new lg.AdamOptimizer(rate).minimize(loss) };
}

/** The loss before each step. */
export function trainFor(count, { loss, train }) {
  const session = new lg.Session();
  return Array.from({ length: count }, () => session.run([loss, train], FEEDS)[0].item());
}
