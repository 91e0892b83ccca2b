// Whole models in lazygrad: imported ones, and a GPT that trains.
import * as lg from "../../dist/index.js";
import { importOnnx } from "../../dist/onnx.js";
import { GPT } from "../workloads.mjs";

/** @typedef {import("../workloads.mjs").Job} Job */
/** @typedef {import("../workloads.mjs").Prepared} Prepared */

/** @type {(job: Job, model: Uint8Array) => Prepared} */
export function prepareImported({ inputs: [x, ...emptyCache], tokens = 1 }, model) {
  const before = lg.engineInfo().liveBytes;
  const { graph, inputs, outputs } = importOnnx(model);
  const session = new lg.Session();
  return {
    call() {
      let [y, cache] = [x, emptyCache];
      for (let token = 0; token < tokens; token++) {
        const feeds = [x, ...cache].map((value, i) => [inputs[i], value]);
        [y, ...cache] = session.run(outputs, feeds);
      }
      return y.data;
    },
    memory() {
      const held = lg.engineInfo().liveBytes - before - session.lastRun.peakBytes;
      return `${(held / model.length).toFixed(2)} x weights`;
    },
    dispose() {
      session.delete();
      graph.delete();
    },
  };
}

/** @type {(q: lg.Node, k: lg.Node, v: lg.Node) => lg.Node} */
function composedAttention(q, k, v) {
  const [, , tokens, width] = q.shape;
  const scores = q.matmul(k.transpose([0, 1, 3, 2])).mul(width ** -0.5);
  return scores
    .add(lg.full([tokens, tokens], -1e9).triu(1))
    .softmax()
    .matmul(v);
}

/** @type {(job: Job) => Prepared} */
export function prepareGpt({ gpt: { layers, batch, tokens, composed } }) {
  const { width, heads, vocabulary } = GPT;
  const graph = lg.resetDefaultGraph();
  /** @type {(...shape: number[]) => lg.Node} */
  const weights = (...shape) => lg.variable(lg.randomNormal(shape, { std: 0.02 }));
  /** @type {(x: lg.Node, units: number) => lg.Node} */
  const dense = (x, units) => x.matmul(weights(x.shape[2], units)).add(weights(units));
  /** @type {(x: lg.Node) => lg.Node} */
  const norm = (x) =>
    x
      .layerNorm()
      .mul(lg.variable(lg.ones([width])))
      .add(weights(width));

  const [ids, next] = [0, 1].map(() => lg.placeholder([batch, tokens], { dtype: "int32" }));
  let x = weights(vocabulary, width).gather(ids).add(weights(tokens, width));
  for (let layer = 0; layer < layers; layer++) {
    const [q, k, v] = dense(norm(x), 3 * width)
      .split(3, -1)
      .map((part) => part.reshape([batch, tokens, heads, -1]).transpose([0, 2, 1, 3]));
    const mixed = composed ? composedAttention(q, k, v) : lg.attention(q, k, v, { causal: true });
    x = x.add(dense(mixed.transpose([0, 2, 1, 3]).reshape([batch, tokens, width]), width));
    x = x.add(dense(dense(norm(x), 4 * width).gelu(), width));
  }
  const loss = dense(norm(x), vocabulary).softmaxCrossEntropy(next).mean();
  const step = new lg.AdamOptimizer(1e-4).minimize(loss);

  const session = new lg.Session();
  const text = new Int32Array(batch * tokens + 1).map((_, i) => (i * i * 31 + (i >> 3)) % vocabulary);
  const feeds = [ids, next].map((node, i) => [
    node,
    { shape: [batch, tokens], data: text.slice(i, i + batch * tokens) },
  ]);
  return {
    call: () => session.run([loss, step], feeds)[0].data,
    memory: () => `${(session.lastRun.peakBytes / 2 ** 20).toFixed(1)} MiB`,
    dispose() {
      session.delete();
      graph.delete();
    },
  };
}
