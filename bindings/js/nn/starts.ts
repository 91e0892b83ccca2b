// The values that layers' variables start from. They are drawn in a graph of their own, so that they leave no
// node in the user's and move none of its random streams.
import type { FloatDType } from "../base/dtype.ts";
import { outsideScopes } from "../graph/open-scopes.ts";
import { full, Graph, type Node, randomNormal, randomUniform, Session, type Tensor } from "../index.ts";

const drawsByGraph = new WeakMap<Graph, number>();
const SEED_SPACING = 1_000_003n;

/** The draws follow from the graph's seed, and from how many came before. */
function draw(graph: Graph, make: () => Node): Tensor {
  const count = (drawsByGraph.get(graph) ?? 0) + 1;
  drawsByGraph.set(graph, count);
  const scratch = new Graph({
    seed: Number(BigInt.asUintN(53, BigInt(graph.seed) + BigInt(count) * SEED_SPACING)),
  });
  const session = new Session();
  try {
    return session.run(outsideScopes(() => scratch.asDefault(make)));
  } finally {
    session.delete();
    scratch.delete();
  }
}

/** Even draws within 1 / sqrt(fanIn) of 0, in the dtype of x. */
export function uniform(x: Node, shape: number[], fanIn: number): () => Tensor {
  const high = fanIn > 0 ? fanIn ** -0.5 : 0;
  return () => draw(x.graph, () => randomUniform(shape, { low: -high, high, dtype: x.dtype as FloatDType }));
}

export function normal(graph: Graph, shape: number[], std: number): () => Tensor {
  return () => draw(graph, () => randomNormal(shape, { std, dtype: graph.dtype }));
}

/** A vector of one value, in the dtype of x. */
export function filled(x: Node, length: number, value: number): () => Tensor {
  return () => full([length], value, { dtype: x.dtype });
}
