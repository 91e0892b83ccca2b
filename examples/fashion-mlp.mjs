// Trains a 784-128-10 network on Fashion-MNIST:  node examples/fashion-mlp.mjs [folder of IDX files]
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";
import { loadFashion } from "./fashion-data.mjs";

const { train: data, test } = loadFashion(process.argv[2]);

const x = lg.placeholder([null, 28, 28], { name: "x" });
const y = lg.placeholder([null], { name: "y", dtype: "int32" });
const logits = nn.sequential([lg.flatten, nn.dense(128), lg.relu, nn.dense(10)])(x);
const prediction = logits.argMax(1);
const accuracy = prediction.equal(y).mean().mul(100);
const loss = lg.softmaxCrossEntropy(logits, y).mean();
const train = new lg.AdamOptimizer(0.001).minimize(loss);

const session = new lg.Session();
const evaluated = () => `evaluated ${session.evaluated} of ${x.graph.nodes.length} nodes`;

// Prediction needs no labels, no loss and no gradients, so they are not computed.
session.run(prediction, { x: test.x });
console.log(`inference: ${evaluated()}`);

/** @type {(record: nn.Epoch) => void} */
function onEpoch({ epoch, loss }) {
  console.log(`epoch ${epoch}: loss ${loss.toFixed(3)}; a train step ${evaluated()}`);
  console.log(`  test accuracy ${session.run(accuracy, test).item().toFixed(1)}%`);
}
await nn.fit({ loss, train, data, epochs: 3, batchSize: 128, session, onEpoch });
