// Trains a 784-128-10 network on Fashion-MNIST:  node examples/fashion-mlp.mjs [folder of IDX files]
import * as lg from "lazygrad";
import { batches } from "lazygrad/data";
import { loadFashion } from "./fashion-data.mjs";

const { train, test } = loadFashion(process.argv[2]);

/** @type {(input: lg.Node, from: number, to: number) => lg.Node} */
function dense(input, from, to) {
  const weights = lg.variable(lg.randomNormal([from, to], { std: Math.sqrt(2 / from) }));
  return input.matmul(weights).add(lg.variable(lg.zeros([to])));
}

const x = lg.placeholder([null, 28, 28], { name: "x" });
const y = lg.placeholder([null], { name: "y", dtype: "int32" });
const logits = dense(dense(x.reshape([-1, 784]), 784, 128).relu(), 128, 10);
const prediction = logits.argMax(1);
const accuracy = prediction.equal(y).mean();
const loss = lg.softmaxCrossEntropy(logits, y).mean();
const step = new lg.AdamOptimizer(0.001).minimize(loss);

const session = new lg.Session();
const evaluated = () => `evaluated ${session.evaluated} of ${x.graph.nodes.length} nodes`;

// Prediction needs no labels, no loss and no gradients, so they are not computed.
session.run(prediction, { x: test[0] });
console.log(`inference: ${evaluated()}`);

let steps = 0;
for (let epoch = 1; epoch <= 3; epoch++) {
  for (const [images, labels] of batches(train, { size: 128, shuffle: true, epoch })) {
    const [value] = session.run([loss, step], { x: images, y: labels });
    if (steps === 0) console.log(`train step: ${evaluated()}`);
    if (++steps % 100 === 0) console.log(`  step ${steps}: loss ${value.item().toFixed(3)}`);
  }
  const right = session.run(accuracy, { x: test[0], y: test[1] });
  console.log(`epoch ${epoch}: test accuracy ${(100 * right.item()).toFixed(1)}%`);
}
