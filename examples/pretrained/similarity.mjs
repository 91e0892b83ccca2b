// How close in meaning some sentences are to the first:
//   node examples/pretrained/similarity.mjs [sentence ...]
import { loadEncoder } from "./minilm.mjs";

const EXAMPLES = [
  "The cat is asleep on the sofa.",
  "A kitten naps on the couch.",
  "The dog runs through the park.",
  "Gradients are new nodes in the graph.",
];
const sentences = process.argv.length > 2 ? process.argv.slice(2) : EXAMPLES;

const embeddings = (await loadEncoder())(sentences);
const cosines = embeddings.matmul(embeddings.gather(0)).toArray();
for (const [i, sentence] of sentences.entries())
  console.log(`${cosines[i].toFixed(3).padStart(6)}  ${sentence}`);
