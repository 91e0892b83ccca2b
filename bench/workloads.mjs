// The work that every library is given, and its inputs.
import { seededUniform } from "./random.mjs";

/**
 * @typedef {object} Workload
 * @property {string} name
 * @property {"matmul" | "chain" | "softmax" | "inferMlp" | "trainMlp" | "trainCnn" | "trainAttention" | "imported" | "trainGpt"} model
 * @property {number[][]} inputs Shapes passed in on every call. In training, the last is the one-hot labels.
 * @property {number[][]} weights Shapes that stay inside the library.
 * @property {"relu" | "tanh"} [activation]
 * @property {number} [flops] Where the work is all multiply-adds.
 * @property {number} [target] The least ratio of the fastest peer's time to ours, on Node with one thread.
 * @property {boolean} [threaded] Also timed on two threads.
 * @property {"resnet" | "mobilenet" | "encoder" | "decoder" | "unet" | "lstm"} [architecture] Of an imported model.
 * @property {number} [tokens] How many runs a call makes, each on the cache that the last one gave. Times are for one.
 * @property {{ layers: number, batch: number, tokens: number, composed?: boolean }} [gpt]
 */
/** @typedef {{ shape: number[], data: Float32Array }} Values */
/** @typedef {Omit<Workload, "inputs" | "weights"> & { inputs: Values[], weights: Values[] }} Job */
/** @typedef {{ call: () => Float32Array | Promise<Float32Array>, memory?: () => string, dispose: () => unknown }} Prepared */

export const LEARNING_RATE = 0.05;
export const GPT = { width: 128, heads: 4, vocabulary: 256 };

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

/** @type {(name: string, architecture: Workload["architecture"], inputs: number[][], target?: number) => Workload} */
const imported = (name, architecture, inputs, target) => ({
  name,
  model: "imported",
  architecture,
  inputs,
  weights: [],
  target,
});

/** @type {(name: string, gpt: Workload["gpt"]) => Workload} */
function trainGpt(name, gpt) {
  const { width, vocabulary } = GPT;
  // Only products count, and of attention only the half that the mask keeps. Each has two gradients.
  const multiplyAdds = gpt.layers * (12 * width + gpt.tokens) * width + width * vocabulary;
  const flops = 3 * 2 * multiplyAdds * gpt.batch * gpt.tokens;
  return { name, model: "trainGpt", inputs: [], weights: [], gpt, flops };
}

/**
 * These run in Node, against onnxruntime-web on the same file.
 * @type {Workload[]}
 */
export const MODELS = [
  { ...imported("ResNet-18, 224 pixels", "resnet", [[1, 3, 224, 224]], 2.2), threaded: true },
  { ...imported("MobileNetV2, 224 pixels", "mobilenet", [[1, 3, 224, 224]], 2.2), threaded: true },
  { ...imported("encoder, 6 layers of 384, 128 tokens", "encoder", [[1, 128, 384]], 1.7), threaded: true },
  {
    ...imported(
      "decoder, 6 layers of 768, a token of 100",
      "decoder",
      [[1, 1, 768], ...Array(12).fill([1, 12, 16, 64])],
      1,
    ),
    // More cache lengths than a session keeps plans, so every token is planned anew.
    tokens: 100,
  },
  imported("U-Net of 16 to 64 channels, 128 pixels", "unet", [[1, 3, 128, 128]], 1.5),
  imported("LSTM, 2 layers of 256, 100 steps", "lstm", [[1, 100, 128]], 1.25),
  imported("LSTM, the same on a batch of 16", "lstm", [[16, 100, 128]], 1.25),
  {
    ...trainGpt("train GPT, 4 layers, 8 by 128 tokens", { layers: 4, batch: 8, tokens: 128 }),
    threaded: true,
  },
  trainGpt("train GPT, 2 layers, 1,024 tokens", { layers: 2, batch: 1, tokens: 1024 }),
  trainGpt("train GPT, the same without attention()", { layers: 2, batch: 1, tokens: 1024, composed: true }),
];

/**
 * The same numbers for every library, in every process.
 * @param {Workload} workload
 * @returns {Job}
 */
export function makeJob(workload) {
  const uniform = seededUniform();
  /** @type {(shape: number[]) => number} */
  const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);
  /** @type {(shape: number[], bound: number) => Values} */
  const random = (shape, bound) => ({
    shape,
    data: new Float32Array(sizeOf(shape)).map(() => (2 * uniform() - 1) * bound),
  });

  const inputs = workload.inputs.map((shape) => random(shape, 1));
  if (workload.model.startsWith("train") && !workload.gpt) {
    const { data, shape } = inputs[1];
    data.fill(0);
    for (let row = 0; row < shape[0]; row++) data[row * shape[1] + Math.floor(uniform() * shape[1])] = 1;
  }
  const weights = workload.weights.map((shape) =>
    random(shape, shape.length === 1 ? 0.1 : Math.sqrt(3 / sizeOf(shape.slice(0, -1)))),
  );
  return { ...workload, inputs, weights };
}
