// Trains a convolutional network on Fashion-MNIST:
//   node examples/fashion-cnn.mjs [--device webgpu] [folder of IDX files]
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";
import { args, openSession } from "./device.mjs";
import { loadFashion } from "./fashion-data.mjs";

const { train: data, test: validation } = loadFashion(args[0]);
const [epochs, batchSize] = [4, 64];

/** @type {(filters: number) => nn.Layer} */
const stage = (filters) =>
  nn.sequential([nn.conv2d(filters, 3, { padding: "same" }), (x) => x.maxPool2d(2), nn.batchNorm(), lg.relu]);
const model = nn.sequential([stage(16), stage(32), lg.flatten, nn.dense(128), lg.relu, nn.dense(10)]);

const x = lg.placeholder([null, 28, 28], { name: "x" });
const y = lg.placeholder([null], { name: "y", dtype: "int32" });
const logits = model(x.expandDims(-1), { training: true });
const loss = logits.softmaxCrossEntropy(y).mean();
const steps = epochs * Math.ceil(data.y.size / batchSize);
const train = new lg.AdamOptimizer(nn.cosineSchedule(0.003, { steps })).minimize(loss);

const session = await openSession();
await nn.fit({
  session,
  loss,
  train,
  data,
  validation,
  epochs,
  batchSize,
  metrics: { accuracy: logits.argMax(1).equal(y).mean().mul(100) },
  onProgress: ({ step, loss }) => step % 100 || console.log(`  step ${step}: loss ${loss.toFixed(3)}`),
  onEpoch: ({ epoch, loss, validationMetrics }) =>
    console.log(
      `epoch ${epoch}: loss ${loss.toFixed(3)}, test accuracy ${validationMetrics?.accuracy.toFixed(1)}%`,
    ),
});
session.delete();
