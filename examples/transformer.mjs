// A character-level transformer that learns to go on with a text:
//   node examples/transformer.mjs [--device webgpu] [steps] [text file]
import { readFileSync } from "node:fs";
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";
import { args, openSession } from "./device.mjs";

const [CONTEXT, WIDTH, HEADS, BLOCKS, BATCH, TOP] = [96, 48, 4, 2, 6, 3];
const steps = Number(args[0] ?? 600);
const text = [...readFileSync(args[1] ?? new URL("transformer.txt", import.meta.url), "utf8")];
if (text.length <= CONTEXT) throw new Error(`The text needs more than ${CONTEXT} characters.`);
const alphabet = [...new Set(text)];
const codes = text.map((character) => alphabet.indexOf(character));

const [letters, places] = [alphabet.length, CONTEXT].map((count) => nn.embedding(count, WIDTH, { std: 0.3 }));
const blocks = Array.from({ length: BLOCKS }, () => ({
  norm: nn.layerNorm(),
  attend: nn.multiHeadAttention(HEADS, { causal: true }),
  think: nn.sequential([nn.layerNorm(), nn.dense(4 * WIDTH), lg.gelu, nn.dense(WIDTH)]),
}));
const head = nn.sequential([nn.layerNorm(), nn.dense(alphabet.length)]);
const empty = () => lg.variable(lg.zeros([1, CONTEXT, WIDTH]), { trainable: false });

/**
 * The logits of what follows each token. With a position, there is one token, and those before it are in a cache.
 * @type {(tokens: lg.Node, position?: lg.Node) => lg.Node}
 */
function model(tokens, position) {
  let x = letters(tokens).add(places(position ?? lg.arange(CONTEXT, { dtype: "int32" })));
  for (const { norm, attend, think } of blocks) {
    x = x.add(attend(norm(x), { cache: position && { keys: empty(), values: empty(), position } }));
    x = x.add(think(x));
  }
  return head(x);
}

// Each run draws its own stretches of the text, so a train step needs no feeds.
const starts = lg.randomUniform([BATCH, 1], { high: codes.length - CONTEXT }).cast("int32");
const stretch = starts.add(lg.arange(CONTEXT, { dtype: "int32" }));
const [input, target] = [0, 1].map((shift) =>
  lg.tensor(codes, { dtype: "int32" }).gather(stretch.add(shift)),
);
const loss = model(input).softmaxCrossEntropy(target).mean();
const rate = nn.cosineSchedule(0.01, { steps: steps + 1 });
const train = new lg.AdamOptimizer(rate).minimize(loss, { clipNorm: 1 });

const token = lg.placeholder([1, 1], { name: "token", dtype: "int32" });
const position = lg.placeholder([], { name: "position", dtype: "int32" });
const { values, indices } = model(token, position).reshape([-1]).topK(Math.min(TOP, alphabet.length));
const next = indices.gather(lg.randomCategorical(values));

const session = await openSession();
for (let step = 0; step <= steps; step++) {
  const [value] = await session.run([loss, train]);
  if (step % 100 !== 0 && step !== steps) continue;
  const written = [codes[0]];
  for (let i = 0; i < CONTEXT; i++)
    written.push((await session.run(next, { token: [[written[i]]], position: i })).item());
  const sample = written.map((code) => alphabet[code]).join("");
  console.log(`step ${step}: loss ${value.item().toFixed(3)}  ${JSON.stringify(sample)}`);
}
session.delete();
