import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { fails, fresh, holds } from "./helpers.mjs";

/** Calls `action` at every depth from the end of the stack back, until it has worked a few times. */
function nearEndOfStack(action) {
  const seen = { overflows: 0, successes: 0, others: [] };
  function descend() {
    try {
      descend();
    } catch {}
    if (seen.successes >= 20) return;
    try {
      action();
      seen.successes++;
    } catch (error) {
      if (error instanceof RangeError || error.cause instanceof RangeError) seen.overflows++;
      else seen.others[seen.others.length] = error;
    }
  }
  descend();
  assert.deepEqual(seen.others, []);
  assert.ok(seen.overflows > 0 && seen.successes > 0);
  return seen.successes;
}

fresh("a run that overflows the stack changes nothing, and the next one works", () => {
  const twice = lg.defineOp({ name: "twice", forward: (x) => x.mul(2) });
  const count = lg.variable(0);
  const ones = lg.placeholder([300, 300]);
  const step = count.assignAdd(twice(ones.matmul(ones).mean()));
  const feeds = [[ones, lg.ones([300, 300])]];
  const session = new lg.Session();
  session.run(step, feeds);
  const { liveBytes } = lg.engineInfo();
  const runs = nearEndOfStack(() => session.run(step, feeds));
  holds(session.run(step, feeds), 600 * (runs + 2));
  assert.equal(lg.engineInfo().liveBytes, liveBytes);
});

fresh("overflows while planning or computing at once leak nothing", () => {
  const y = lg.constant([1, 2]).exp().log().sum();
  const { liveBytes } = lg.engineInfo();
  const sessions = [];
  nearEndOfStack(() => sessions[sessions.push(new lg.Session()) - 1].run(y));
  for (const session of sessions) session.delete();
  nearEndOfStack(() => lg.matmul([[1, 2]], [[3], [4]]));
  assert.ok(lg.engineInfo().liveBytes <= liveBytes);
  holds(lg.matmul([[1, 2]], [[3], [4]]), [[11]]);
});

fresh("overflows while building leave no node and no open scope", (graph) => {
  const x = lg.variable(3);
  const cube = x.pow(3);
  const size = graph.nodes.length;
  const sums = nearEndOfStack(() =>
    lg.nameScope("deep", () => lg.controlDependencies([cube], () => x.add(1))),
  );
  assert.equal(graph.nodes.length, size + 2 * sums);
  const after = x.neg().named("after");
  assert.deepEqual([after.name, after.controlInputs], ["after", []]);
  nearEndOfStack(() => lg.gradients(cube, [x]));
  holds(new lg.Session().run(lg.gradients(cube, [x])[0]), 27);
});

fresh("endless recursion in a callback fails that run alone", () => {
  const forward = (x) => forward(x.add(1));
  const x = lg.constant(1);
  const session = new lg.Session();
  const error = fails(() => session.run(lg.defineOp({ name: "endless", forward })(x)), "graph");
  assert.ok(error.cause instanceof RangeError);
  holds(session.run(x.add(1)), 2);
});
