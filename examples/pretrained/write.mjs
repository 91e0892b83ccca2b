// Goes on with a text, taking the likeliest token each time:
//   node examples/pretrained/write.mjs [text] [tokens] [model]
import * as lg from "lazygrad";
import { loadGpt2 } from "./gpt2.mjs";
import { loadTokenizer } from "./hub.mjs";

const [prompt = "A computation graph is", count = "30", name = "distilbert/distilgpt2"] =
  process.argv.slice(2);
if (!/^\d+$/.test(count)) throw new Error(`The number of tokens must be a whole number, not "${count}".`);
const tokenizer = await loadTokenizer(name);
const { logits, mostTokens, endOfText } = await loadGpt2(name);
const next = logits.argMax();

const ids = prompt ? tokenizer.encode(prompt).ids : [endOfText];
const end = ids.length + Number(count);
if (end > mostTokens) throw new Error(`That makes ${end} tokens, and the model has room for ${mostTokens}.`);

const session = new lg.Session();
process.stdout.write(prompt);
const { length: given } = ids;
let [position, shown] = [0, 0];
while (ids.length < end) {
  const id = session.run(next, { tokens: [ids.slice(position)], position }).item();
  if (id === endOfText) break;
  position = ids.length;
  ids.push(id);
  // A character may take several tokens, and waits for the last.
  const text = tokenizer
    .decode(ids.slice(given), { clean_up_tokenization_spaces: false })
    .replace(/\uFFFD+$/, "");
  process.stdout.write(text.slice(shown));
  shown = text.length;
}
console.log();
