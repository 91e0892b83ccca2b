import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { bothWays } from "./helpers.mjs";

bothWays(
  "upstream weighs each element of y, and may be a node, a value or anything that broadcasts",
  (run) => {
    const x = lg.placeholder([null]);
    const feeds = { [x]: [1, 2, 3] };
    const by = (upstream) => run(lg.gradients(x.square(), [x], { upstream })[0], feeds).toArray();
    assert.deepEqual(by([1, 10, 100]), [2, 40, 600]);
    assert.deepEqual(by(lg.variable([1, 10, 100])), [2, 40, 600]);
    assert.deepEqual(by(0.5), [1, 2, 3]);
  },
);

bothWays("upstream is held still, but the result can be differentiated by it", (run) => {
  const x = lg.variable([1, 2, 3]);
  const [gradient] = lg.gradients(x.square(), [x], { upstream: x });
  assert.deepEqual(run(gradient).toArray(), [2, 8, 18]);
  assert.deepEqual(run(lg.gradients(gradient, [x])[0]).toArray(), [4, 8, 12]);
});

bothWays("an upstream that does not fit y is refused, and adds nothing", () => {
  const x = lg.variable([1, 2, 3]);
  const [y, whole] = [x.exp(), x.cast("int32")];
  const size = x.graph.nodes.length;
  assert.throws(() => lg.gradients(y, [x], { upstream: [1, 2] }), { code: "shape", message: /upstream/ });
  assert.throws(() => lg.gradients(y, [x], { upstream: whole }), { code: "dtype", message: /upstream/ });
  assert.equal(x.graph.nodes.length, size);
});
