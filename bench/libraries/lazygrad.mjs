// bench/ is a package of its own, so the name "lazygrad" does not resolve here.
import * as lg from "../../dist/index.js";
import { LEARNING_RATE } from "../workloads.mjs";

/** @typedef {import("../workloads.mjs").Job} Job */

/** @type {(x: lg.Node, weights: lg.Node[], activation: "relu" | "tanh") => lg.Node} */
function mlp(x, [w, b, ...rest], activation) {
  const y = x.matmul(w).add(b);
  return rest.length === 0 ? y : mlp(y[activation](), rest, activation);
}

/** @type {Partial<Record<Job["model"], (inputs: lg.Node[], weights: lg.Node[], job: Job) => lg.Node>>} */
const MODELS = {
  matmul: ([a, b]) => a.matmul(b),
  chain: ([a, b]) => a.mul(b).add(a).sigmoid().mul(a.add(b).tanh()),
  softmax: ([x]) => x.softmax(),
  inferMlp: ([x], weights, job) => mlp(x, weights, job.activation),
  trainMlp: ([x], weights, job) => mlp(x, weights, job.activation),
  trainCnn([x], [f1, b1, f2, b2, w, b]) {
    const first = x.conv2d(f1, { padding: "same" }).add(b1).relu().maxPool2d(2);
    const second = first.conv2d(f2, { padding: "same" }).add(b2).relu().maxPool2d(2);
    return second.reshape([x.shape[0], -1]).matmul(w).add(b);
  },
  trainAttention([x, labels], [wq, wk, wv, ...weights], job) {
    const [batch, , width] = x.shape;
    const scores = x.matmul(wq).matmul(x.matmul(wk).transpose([0, 2, 1]));
    const mixed = scores
      .mul(width ** -0.5)
      .softmax()
      .matmul(x.matmul(wv));
    return mlp(
      labels.shape[0] === batch ? mixed.mean(1) : mixed.reshape([-1, width]),
      weights,
      job.activation,
    );
  },
};

/** @param {{ threads?: number }} settings */
export async function start({ threads }) {
  if (threads) await lg.init({ threads });
  const { version, simd, threads: started } = lg.engineInfo();
  if (started !== (threads ?? 1)) throw new Error(`asked for ${threads} threads and got ${started}`);
  return `${version}, ${simd}`;
}

/** @type {(job: Job, model?: Uint8Array) => Promise<import("../workloads.mjs").Prepared>} */
export async function prepare(job, model) {
  // Loaded only now, so that the ONNX reader is no part of the start-up row.
  if (job.architecture) return (await import("./lazygrad-models.mjs")).prepareImported(job, model);
  if (job.gpt) return (await import("./lazygrad-models.mjs")).prepareGpt(job);
  const graph = lg.resetDefaultGraph();
  const session = new lg.Session();
  const trains = job.model.startsWith("train");
  const inputs = job.inputs.map(({ shape }, i) => lg.placeholder(shape, { name: `input${i}` }));
  const weights = job.weights.map(({ shape, data }) =>
    (trains ? lg.variable : lg.constant)(lg.tensor(data, { shape })),
  );
  const output = MODELS[job.model](inputs, weights, job);
  const feeds = () =>
    inputs.map((node, i) => [node, { data: job.inputs[i].data, shape: job.inputs[i].shape }]);
  const dispose = () => {
    session.delete();
    graph.delete();
  };
  if (!trains) return { call: () => session.run(output, feeds()).data, dispose };
  const loss = lg.softmaxCrossEntropy(output, inputs[1]).mean();
  const step = new lg.GradientDescentOptimizer(LEARNING_RATE).minimize(loss);
  return { call: () => session.run([loss, step], feeds())[0].data, dispose };
}
