// Trains a convolutional network on Fashion-MNIST:  node examples/fashion-cnn.mjs [folder of IDX files]
import * as lg from "lazygrad";
import { batches } from "lazygrad/data";
import { loadFashion } from "./fashion-data.mjs";

const { train, test } = loadFashion(process.argv[2]);

/** @type {(input: lg.Node, from: number, to: number) => lg.Node} */
function convolveAndPool(input, from, to) {
  const filter = lg.variable(lg.randomNormal([3, 3, from, to], { std: Math.sqrt(2 / (9 * from)) }));
  const bias = lg.variable(lg.zeros([to]));
  return input.conv2d(filter, { padding: "same" }).add(bias).relu().maxPool2d(2);
}

const x = lg.placeholder([null, 28, 28], { name: "x" });
const y = lg.placeholder([null], { name: "y", dtype: "int32" });
const rate = lg.placeholder([], { name: "rate" });

const features = convolveAndPool(convolveAndPool(x.expandDims(-1), 1, 16), 16, 32); // [batch, 7, 7, 32]
const weights = lg.variable(lg.randomNormal([7 * 7 * 32, 10], { std: 0.02 }));
const logits = features
  .reshape([-1, 7 * 7 * 32])
  .matmul(weights)
  .add(lg.variable(lg.zeros([10])));
const correct = logits.argMax(1).equal(y).sum();
const loss = lg.softmaxCrossEntropy(logits, y).mean();
const step = new lg.AdamOptimizer(rate).minimize(loss);

const session = new lg.Session();
let steps = 0;
for (const [epoch, epochRate] of [0.004, 0.002, 0.0005].entries()) {
  for (const [images, labels] of batches(train, { size: 64, shuffle: true, epoch })) {
    const [value] = session.run([loss, step], { x: images, y: labels, rate: epochRate });
    if (++steps % 100 === 0) console.log(`  step ${steps}: loss ${value.item().toFixed(3)}`);
  }
  let right = 0;
  for (const [images, labels] of batches(test, { size: 250 })) {
    right += session.run(correct, { x: images, y: labels }).item();
  }
  console.log(`epoch ${epoch + 1}: test accuracy ${((100 * right) / test[1].size).toFixed(1)}%`);
}
