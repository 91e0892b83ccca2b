// An LSTM learns to tell the last marked digit of a sequence of any length:  node examples/lstm.mjs
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";

const [ROWS, LONGEST] = [4000, 12];
const session = new lg.Session();

/**
 * Rows of `least` to `width` tokens, padded to `width`. Tokens 0 to 9 are plain digits, and 10 to 19 marked ones.
 * @type {(least: number, width: number) => lg.Feeds}
 */
function examples(least, width) {
  const length = lg.randomInteger([ROWS, 1], { low: least, high: width + 1 });
  const digits = lg.randomInteger([ROWS, width], { high: 10 });
  const place = lg.arange(width, { dtype: "int32" });
  const marked = lg.randomUniform([ROWS, width]).less(0.2).logicalOr(place.equal(0));
  const last = lg.where(marked.logicalAnd(place.less(length)), place, 0).max(1, { keepDims: true });
  const tokens = lg.where(marked, digits.add(10), digits);
  return session.run({ tokens, lengths: length.squeeze(), answer: digits.takeAlongAxis(last, 1).squeeze() });
}

const tokens = lg.placeholder([null, null], { name: "tokens", dtype: "int32" });
const lengths = lg.placeholder([null], { name: "lengths", dtype: "int32" });
const answer = lg.placeholder([null], { name: "answer", dtype: "int32" });
const { state } = nn.lstm(32).withState(nn.embedding(20, 16)(tokens), { lengths });
const logits = nn.dense(10)(state[0]);
const loss = logits.softmaxCrossEntropy(answer).mean();
const accuracy = logits.argMax(1).equal(answer).mean().mul(100);
const train = new lg.AdamOptimizer(0.01).minimize(loss, { clipNorm: 1 });

const data = examples(1, LONGEST);
for (const { epoch, loss: value } of await nn.fit({ loss, train, data, epochs: 4 }))
  console.log(`epoch ${epoch}: loss ${value.toFixed(3)}`);

// The same nodes serve any length, even far past those of the training.
for (const length of [5, 20, 80]) {
  const right = session.run(accuracy, examples(length, length));
  console.log(`length ${length}: accuracy ${right.item().toFixed(1)}%, evaluated ${session.evaluated}`);
}
