// Teaches a ResNet that knows ImageNet ten kinds of clothes, from a hundred images:
//   node examples/pretrained/fine-tune.mjs [folder of Fashion-MNIST] [epochs]
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";
import { loadFashion } from "../fashion-data.mjs";
import { loadResnet } from "./resnet.mjs";

const { train, test } = loadFashion(process.argv[2]);
/** @type {(part: typeof train, count: number) => typeof train} */
const first = ({ x, y }, count) => ({ x: x.slice(0, [0, count]), y: y.slice(0, [0, count]) });

const x = lg.placeholder([null, 28, 28], { name: "x" });
const y = lg.placeholder([null], { name: "y", dtype: "int32" });
const images = x.expandDims(-1).resize2d([96, 96], { method: "bilinear" }).tile([1, 1, 1, 3]);
const { features, variables } = await loadResnet(images);
const head = nn.dense(10, { name: "head" });
const logits = head(features);
const loss = logits.softmaxCrossEntropy(y).mean();
const accuracy = logits.argMax(1).equal(y).cast("float32").mean();

// The new head learns fast, and the last stage slowly. Nothing before that has a gradient computed.
const lastStage = variables.filter(({ name, trainable }) => trainable && name.startsWith("layer4/"));
await nn.fit({
  loss,
  train: [
    new lg.AdamOptimizer(1e-2).minimize(loss, { variables: head.variables }),
    new lg.AdamOptimizer(1e-4).minimize(loss, { variables: lastStage }),
  ],
  data: first(train, 100),
  validation: first(test, 200),
  metrics: { accuracy },
  epochs: Number(process.argv[3] ?? 4),
  batchSize: 10,
  onEpoch: ({ epoch, loss, validationMetrics }) =>
    console.log(
      `epoch ${epoch}: loss ${loss.toFixed(3)}, test accuracy ${validationMetrics.accuracy.toFixed(3)}`,
    ),
});
