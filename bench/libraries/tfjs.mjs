import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import { LEARNING_RATE } from "../workloads.mjs";

/** @typedef {import("../workloads.mjs").Job} Job */

/** @type {(x: tf.Tensor, weights: tf.Tensor[], activation: "relu" | "tanh") => tf.Tensor} */
function mlp(x, [w, bias, ...rest], activation) {
  if (rest.length === 0) return tf.fused.matMul({ a: x, b: w, bias });
  // Its dense layers use this fused kernel, which has relu but no tanh.
  const y = tf.fused.matMul({ a: x, b: w, bias, activation: activation === "relu" ? "relu" : "linear" });
  return mlp(activation === "relu" ? y : tf.tanh(y), rest, activation);
}

/** @type {Record<Job["model"], (inputs: tf.Tensor[], weights: tf.Tensor[], job: Job) => tf.Tensor>} */
const MODELS = {
  matmul: ([a, b]) => tf.matMul(a, b),
  chain: ([a, b]) => tf.mul(tf.sigmoid(tf.add(tf.mul(a, b), a)), tf.tanh(tf.add(a, b))),
  softmax: ([x]) => tf.softmax(x),
  inferMlp: ([x], weights, job) => mlp(x, weights, job.activation),
  trainMlp: ([x], weights, job) => mlp(x, weights, job.activation),
  trainCnn([x], [f1, b1, f2, b2, w, bias]) {
    const first = tf.maxPool(tf.relu(tf.add(tf.conv2d(x, f1, 1, "same"), b1)), 2, 2, "valid");
    const second = tf.maxPool(tf.relu(tf.add(tf.conv2d(first, f2, 1, "same"), b2)), 2, 2, "valid");
    return tf.fused.matMul({ a: tf.reshape(second, [x.shape[0], -1]), b: w, bias });
  },
  trainAttention([x, labels], [wq, wk, wv, ...weights], job) {
    const [batch, , width] = x.shape;
    const tokens = tf.reshape(x, [-1, width]);
    const [q, k, v] = [wq, wk, wv].map((w) => tf.reshape(tf.matMul(tokens, w), x.shape));
    const mixed = tf.matMul(tf.softmax(tf.mul(tf.matMul(q, k, false, true), width ** -0.5)), v);
    const rows = labels.shape[0] === batch ? tf.mean(mixed, 1) : tf.reshape(mixed, [-1, width]);
    return mlp(rows, weights, job.activation);
  },
};

/** @param {{ assets?: string }} settings */
export async function start({ assets }) {
  if (assets) setWasmPaths(`${assets}@tensorflow/tfjs-backend-wasm/dist/`);
  tf.enableProdMode();
  if (!(await tf.setBackend("wasm"))) throw new Error("the wasm backend did not start");
  return tf.version_core;
}

/** @type {(job: Job) => Promise<import("../workloads.mjs").Prepared>} */
export async function prepare(job) {
  const trains = job.model.startsWith("train");
  // This registers the gradients. It is left out otherwise, so that it does not count in start-up time.
  if (trains) await import("@tensorflow/tfjs-layers");
  const weights = job.weights
    .map(({ shape, data }) => tf.tensor(data, shape))
    .map((w) => (trains ? tf.variable(w) : w));
  const optimizer = tf.train.sgd(LEARNING_RATE);
  const compute = () => {
    const inputs = job.inputs.map(({ shape, data }) => tf.tensor(data, shape));
    const output = () => MODELS[job.model](inputs, weights, job);
    if (!trains) return output();
    return optimizer.minimize(() => tf.losses.softmaxCrossEntropy(inputs[1], output()), true, weights);
  };
  return {
    call() {
      // A typed array returned from tidy() would be walked element by element.
      const result = tf.tidy(compute);
      const values = result.dataSync();
      result.dispose();
      return values;
    },
    dispose: () => tf.dispose(weights),
  };
}
