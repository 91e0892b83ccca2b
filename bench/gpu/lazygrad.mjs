import * as lg from "../../dist/index.js";
import { createGpuSession } from "../../dist/webgpu.js";

const headsFirst = (x) => x.transpose([0, 2, 1, 3]);

const OPS = {
  ...lg,
  mul: lg.multiply,
  conv: (x, filter, bias, size, strides) => x.conv2d(filter, { strides, padding: size >> 1 }).add(bias),
  maxPool: (x, size, padding) => x.maxPool2d(size, { strides: 2, padding }),
  meanOfPixels: (x) => x.mean([1, 2]),
  standardize: (x) => x.layerNorm(),
  causalAttention: (...qkv) => headsFirst(lg.attention(...qkv.map(headsFirst), { causal: true })),
};

/** @type {(job: import("./workloads.mjs").Job) => Promise<() => Promise<Float32Array>>} */
export async function prepare({ x, labels, weights, training, vocabulary, apply }) {
  const session = await createGpuSession();
  const input = lg.placeholder(x.shape, { dtype: vocabulary ? "int32" : "float32" });
  const output = apply(
    OPS,
    weights.map((values) => (training ? lg.variable : lg.constant)(values)),
    input,
  );
  if (!training) return async () => (await session.run(output, [[input, x]])).data;
  const classes = lg.placeholder(labels.shape, { dtype: "int32" });
  const loss = output.softmaxCrossEntropy(classes).mean();
  const step = new (training.optimizer === "adam" ? lg.AdamOptimizer : lg.GradientDescentOptimizer)(
    training.rate,
  ).minimize(loss);
  const feeds = [
    [input, x],
    [classes, labels],
  ];
  return async () => (await session.run([loss, step], feeds))[0].data;
}
