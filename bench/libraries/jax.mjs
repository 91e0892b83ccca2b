import { defaultDevice, init, jit, lax, nn, numpy as np, valueAndGrad } from "@jax-js/jax";
import { LEARNING_RATE } from "../workloads.mjs";

/** @typedef {import("../workloads.mjs").Job} Job */

/** @type {(x: np.Array, weights: np.Array[], activation: "relu" | "tanh") => np.Array} */
function mlp(x, [w, b, ...rest], activation) {
  const y = np.matmul(x, w).add(b);
  return rest.length === 0 ? y : mlp(activation === "relu" ? nn.relu(y) : np.tanh(y), rest, activation);
}

/** @type {(x: np.Array, filter: np.Array, bias: np.Array) => np.Array} */
function convolveAndPool(x, filter, bias) {
  const y = nn.relu(lax.conv(x, filter, [1, 1], "SAME").add(bias.reshape([-1, 1, 1])));
  return lax.reduceWindow(y, np.max, [2, 2], [2, 2]);
}

/**
 * An op uses up its operands in jax-js; `.ref` keeps one for another use.
 * @type {Record<Job["model"], (inputs: np.Array[], weights: np.Array[], job: Job) => np.Array>}
 */
const MODELS = {
  matmul: ([a, b]) => np.matmul(a, b),
  chain: ([a, b]) => nn.sigmoid(a.ref.mul(b.ref).add(a.ref)).mul(np.tanh(a.add(b))),
  softmax: ([x]) => nn.softmax(x),
  inferMlp: ([x], weights, job) => mlp(x, weights, job.activation),
  trainMlp: ([x], weights, job) => mlp(x, weights, job.activation),
  trainCnn([x], [f1, b1, f2, b2, w, b]) {
    const [batch, height, width] = x.shape;
    const features = convolveAndPool(convolveAndPool(x.reshape([batch, 1, height, width]), f1, b1), f2, b2);
    return np.matmul(features.reshape([batch, -1]), w).add(b);
  },
  trainAttention([x], [wq, wk, wv, ...weights], job) {
    const { shape } = x;
    const tokens = x.reshape([-1, shape[2]]);
    const [q, k, v] = [wq, wk, wv].map((w) => np.matmul(tokens.ref, w).reshape(shape));
    tokens.dispose();
    const mixed = np.matmul(nn.softmax(np.matmul(q, k.transpose([0, 2, 1])).mul(shape[2] ** -0.5)), v);
    const pooled = job.inputs[1].shape[0] === shape[0];
    return mlp(pooled ? mixed.mean(1) : mixed.reshape([-1, shape[2]]), weights, job.activation);
  },
};

/** @type {(values: import("../workloads.mjs").Values) => np.Array} */
const toArray = ({ shape, data }) => np.array(data, { shape });

/**
 * Its convolutions are channels first. Reordering the weights beforehand keeps transposes out of its time.
 * @type {(weights: np.Array[]) => np.Array[]}
 */
function channelsFirst([f1, b1, f2, b2, w, b]) {
  const [features, classes] = w.shape;
  const dense = w.reshape([-1, b2.shape[0], classes]).transpose([1, 0, 2]).reshape([features, classes]);
  return [f1.transpose([3, 2, 0, 1]), b1, f2.transpose([3, 2, 0, 1]), b2, dense, b];
}

export async function start() {
  await init("wasm");
  defaultDevice("wasm");
  return "jit";
}

/** @type {(job: Job) => import("../workloads.mjs").Prepared} */
export function prepare(job) {
  let weights = job.weights.map(toArray);
  if (job.model === "trainCnn") weights = channelsFirst(weights);
  const dispose = () => {
    for (const weight of weights) weight.dispose();
  };
  /** @type {(arrays: np.Array[]) => np.Array[]} */
  const kept = (arrays) => arrays.map((array) => array.ref);
  if (!job.model.startsWith("train")) {
    const forward = jit((inputs, parameters) => MODELS[job.model](inputs, parameters, job));
    return { call: () => forward(job.inputs.map(toArray), kept(weights)).dataSync(), dispose };
  }

  const lossAndGradients = valueAndGrad((parameters, x, labels) => {
    const logits = MODELS[job.model]([x], parameters, job);
    return nn
      .logSoftmax(logits)
      .mul(labels)
      .sum()
      .mul(-1 / job.inputs[1].shape[0]);
  });
  const step = jit((parameters, x, labels) => {
    const [loss, gradients] = lossAndGradients(kept(parameters), x, labels);
    return [loss, parameters.map((parameter, i) => parameter.sub(gradients[i].mul(LEARNING_RATE)))];
  });
  return {
    call() {
      const [loss, updated] = step(weights, ...job.inputs.map(toArray));
      weights = updated;
      return loss.dataSync();
    },
    dispose,
  };
}
