// A character-level transformer that learns to go on with a text:
//   node examples/transformer.mjs [steps] [text file]
import { readFileSync } from "node:fs";
import * as lg from "lazygrad";

const [CONTEXT, WIDTH, HEADS, BLOCKS, BATCH] = [32, 48, 4, 2, 16];
const steps = Number(process.argv[2] ?? 600);
const text = [...readFileSync(process.argv[3] ?? new URL("transformer.txt", import.meta.url), "utf8")];
if (text.length <= CONTEXT) throw new Error(`The text needs more than ${CONTEXT} characters.`);
const alphabet = [...new Set(text)];
const codes = text.map((character) => alphabet.indexOf(character));

/** @type {(rows: number, columns: number, std?: number) => lg.Node} */
const weights = (rows, columns, std = 0.5 / Math.sqrt(rows)) =>
  lg.variable(lg.randomNormal([rows, columns], { std }));

/** @type {(x: lg.Node) => lg.Node} */
function attention(x) {
  const heads = () =>
    x
      .matmul(weights(WIDTH, WIDTH))
      .reshape([-1, CONTEXT, HEADS, WIDTH / HEADS])
      .transpose([0, 2, 1, 3]);
  const [queries, keys, values] = [heads(), heads(), heads()];
  const scores = queries.matmul(keys.transpose([0, 1, 3, 2])).div(Math.sqrt(WIDTH / HEADS));
  const place = lg.arange(CONTEXT);
  const isPast = place.lessEqual(place.expandDims(1));
  const mixed = lg.where(isPast, scores, -Infinity).softmax().matmul(values);
  return mixed.transpose([0, 2, 1, 3]).reshape([-1, CONTEXT, WIDTH]).matmul(weights(WIDTH, WIDTH));
}

/** @type {(x: lg.Node) => lg.Node} */
function block(x) {
  const attended = x.add(attention(x.layerNorm()));
  const hidden = attended
    .layerNorm()
    .matmul(weights(WIDTH, 4 * WIDTH))
    .gelu();
  return attended.add(hidden.matmul(weights(4 * WIDTH, WIDTH)));
}

const input = lg.placeholder([null, CONTEXT], { name: "input", dtype: "int32" });
const target = lg.placeholder([null, CONTEXT], { name: "target", dtype: "int32" });
let state = weights(alphabet.length, WIDTH, 0.3)
  .gather(input)
  .add(weights(CONTEXT, WIDTH, 0.3));
for (let i = 0; i < BLOCKS; i++) state = lg.nameScope("block", () => block(state));
const logits = state.layerNorm().matmul(weights(WIDTH, alphabet.length));
const loss = lg.softmaxCrossEntropy(logits, target).mean();
const train = new lg.AdamOptimizer(0.004).minimize(loss);

// The largest of the logits plus Gumbel noise is a draw from their softmax. Doubling them favours the likely.
const noise = lg.randomUniform([alphabet.length]).log().neg().log().neg();
const next = logits
  .gather(CONTEXT - 1, 1)
  .mul(2)
  .add(noise)
  .argMax(1);
const starts = lg.randomUniform([BATCH], { high: codes.length - CONTEXT }).cast("int32");

const session = new lg.Session();

/** @type {(length: number) => string} */
function sample(length) {
  const written = codes.slice(0, CONTEXT);
  while (written.length < CONTEXT + length)
    written.push(session.run(next, { input: [written.slice(-CONTEXT)] }).item());
  return written
    .slice(CONTEXT)
    .map((code) => alphabet[code])
    .join("");
}

for (let step = 0; step <= steps; step++) {
  const offsets = Array.from(session.run(starts).data, Number);
  /** @type {(shift: number) => number[][]} */
  const windows = (shift) => offsets.map((offset) => codes.slice(offset + shift, offset + shift + CONTEXT));
  const [value] = session.run([loss, train], { input: windows(0), target: windows(1) });
  if (step % 100 === 0 || step === steps) {
    console.log(`step ${step}: loss ${value.item().toFixed(3)}  ${JSON.stringify(sample(80))}`);
  }
}
