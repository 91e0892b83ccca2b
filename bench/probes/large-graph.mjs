// In a fresh process: the time and memory to build, differentiate and plan a chain of this many nodes.
import * as lg from "../../dist/index.js";

/** @param {number} count */
function planChain(count) {
  const graph = lg.resetDefaultGraph();
  const session = new lg.Session();
  const w = lg.variable([0.5, 0.25, 0.125, 1]);
  let y = w;
  for (let nodes = 1; nodes < count; nodes += 3) y = y.mul(w).add(w).tanh();
  session.explain(lg.gradients(y.sum(), [w]));
  return { graph, session };
}

function bytesInUse() {
  globalThis.gc();
  return lg.engineInfo().liveBytes + process.memoryUsage().heapUsed;
}

// Without a warm-up, compiling would count in the small graph's time and flatter the ratio.
for (let i = 0; i < 10; i++) {
  const { graph, session } = planChain(3000);
  session.delete();
  graph.delete();
}
const before = bytesInUse();
const start = performance.now();
const { session } = planChain(Number(process.argv[2]));
const ms = performance.now() - start;
console.log(JSON.stringify({ ms, bytes: bytesInUse() - before }));
session.delete();
