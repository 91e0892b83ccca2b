// The work that every library is given, and its inputs.

/**
 * @typedef {object} Workload
 * @property {string} name
 * @property {"matmul" | "chain" | "softmax" | "inferMlp" | "trainMlp" | "trainCnn" | "trainAttention"} model
 * @property {number[][]} inputs Shapes passed in on every call. In training, the last is the one-hot labels.
 * @property {number[][]} weights Shapes that stay inside the library.
 * @property {"relu" | "tanh"} [activation]
 * @property {number} [flops] Where the work is all multiply-adds.
 * @property {number} [target] The least ratio of the fastest peer's time to ours, on Node with one thread.
 * @property {boolean} [threaded] Also timed on two threads.
 */
/** @typedef {{ shape: number[], data: Float32Array }} Values */
/** @typedef {Omit<Workload, "inputs" | "weights"> & { inputs: Values[], weights: Values[] }} Job */
/** @typedef {{ call: () => Float32Array | Promise<Float32Array>, dispose: () => unknown }} Prepared */

export const LEARNING_RATE = 0.05;

/** @type {(m: number, k: number, n: number, target?: number) => Workload} */
const matmul = (m, k, n, target) => ({
  name: m === k && k === n ? `matmul ${m} cubed` : `matmul ${m}x${k}x${n}`,
  model: "matmul",
  inputs: [
    [m, k],
    [k, n],
  ],
  weights: [],
  flops: 2 * m * k * n,
  target,
});

/** @type {(widths: number[]) => number[][]} */
const denseWeights = (widths) => widths.slice(1).flatMap((width, i) => [[widths[i], width], [width]]);

/** @type {(widths: number[], activation: "relu" | "tanh", batch: number, target: number) => Workload} */
const trainMlp = (widths, activation, batch, target) => ({
  name: `train MLP ${widths.join("-")} ${activation}, batch ${batch}`,
  model: "trainMlp",
  inputs: [
    [batch, widths[0]],
    [batch, widths[widths.length - 1]],
  ],
  weights: denseWeights(widths),
  activation,
  target,
});

/**
 * One head, then an MLP: on the mean of the tokens if there is a label a sequence, else on every token.
 * @type {(name: string, labels: number) => Workload}
 */
const trainAttention = (name, labels) => ({
  name,
  model: "trainAttention",
  inputs: [
    [16, 32, 64],
    [labels, 10],
  ],
  weights: [[64, 64], [64, 64], [64, 64], ...denseWeights([64, 128, 10])],
  activation: "relu",
  target: 2,
});

/** @type {(name: string, shape: number[], target?: number) => Workload} */
const chain = (name, shape, target) => ({
  name,
  model: "chain",
  inputs: [shape, shape],
  weights: [],
  target,
});

/** @type {Workload[]} */
export const WORKLOADS = [
  matmul(64, 64, 64, 2),
  matmul(256, 256, 256, 1.25),
  matmul(251, 263, 257, 1.25),
  matmul(512, 512, 512),
  { ...matmul(1024, 1024, 1024, 1.25), threaded: true },
  matmul(1021, 1031, 1019, 1.25),
  chain("elementwise chain 1024x1024", [1024, 1024], 2),
  { ...chain("cached small run: the chain on 4 numbers", [4]), threaded: true },
  { name: "softmax 1024x1000", model: "softmax", inputs: [[1024, 1000]], weights: [], target: 1.1 },
  {
    name: "infer MLP 784-128-10, batch 1",
    model: "inferMlp",
    inputs: [[1, 784]],
    weights: denseWeights([784, 128, 10]),
    activation: "relu",
    target: 1.5,
  },
  { ...trainMlp([2, 8, 8, 2], "tanh", 32, 20), threaded: true },
  { ...trainMlp([784, 128, 10], "relu", 128, 1.75), threaded: true },
  trainMlp([13, 37, 21, 5], "relu", 50, 8),
  trainMlp([57, 93, 41, 7], "tanh", 33, 8),
  {
    name: "train CNN 28x28, batch 32",
    model: "trainCnn",
    inputs: [
      [32, 28, 28, 1],
      [32, 10],
    ],
    weights: [[3, 3, 1, 8], [8], [3, 3, 8, 16], [16], ...denseWeights([7 * 7 * 16, 10])],
    target: 20,
    threaded: true,
  },
  trainAttention("train attention 16x32x64, pooled", 16),
  trainAttention("train attention 16x32x64, each token", 16 * 32),
];

/**
 * The same numbers for every library, in every process.
 * @param {Workload} workload
 * @returns {Job}
 */
export function makeJob(workload) {
  let state = 1;
  const uniform = () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
  /** @type {(shape: number[]) => number} */
  const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);
  /** @type {(shape: number[], bound: number) => Values} */
  const random = (shape, bound) => ({
    shape,
    data: new Float32Array(sizeOf(shape)).map(() => (2 * uniform() - 1) * bound),
  });

  const inputs = workload.inputs.map((shape) => random(shape, 1));
  if (workload.model.startsWith("train")) {
    const { data, shape } = inputs[1];
    data.fill(0);
    for (let row = 0; row < shape[0]; row++) data[row * shape[1] + Math.floor(uniform() * shape[1])] = 1;
  }
  const weights = workload.weights.map((shape) =>
    random(shape, shape.length === 1 ? 0.1 : Math.sqrt(3 / sizeOf(shape.slice(0, -1)))),
  );
  return { ...workload, inputs, weights };
}
