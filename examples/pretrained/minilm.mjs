// A sentence encoder, imported from its ONNX file.
import * as lg from "lazygrad";
import { importOnnx } from "lazygrad/onnx";
import { loadTokenizer, readModelFile } from "./hub.mjs";

/** As in sentence-transformers, a longer text loses its end. */
const MOST_TOKENS = 256;

/**
 * Gives a function from sentences to their embeddings, which are rows of length 1.
 * @returns {Promise<(sentences: string[]) => lg.Tensor>}
 */
export async function loadEncoder(name = "Xenova/all-MiniLM-L6-v2") {
  const tokenizer = await loadTokenizer(name);
  const { inputs, outputs } = importOnnx(await readModelFile(name, "onnx/model.onnx"));
  const counts = inputs
    .find((input) => input.name === "attention_mask")
    .cast("float32")
    .expandDims(-1);
  const embeddings = outputs[0].mul(counts).sum(1).normalize(-1);
  const session = new lg.Session();

  return (sentences) => {
    const rows = sentences.map((sentence) => {
      const { ids } = tokenizer.encode(sentence);
      return [...ids.slice(0, -1).slice(0, MOST_TOKENS - 1), ids.at(-1)];
    });
    const length = Math.max(...rows.map((ids) => ids.length));
    /** @type {(item: (id: number) => number) => number[][]} */
    const padded = (item) => rows.map((ids) => [...ids.map(item), ...Array(length - ids.length).fill(0)]);
    const feeds = {
      input_ids: padded((id) => id),
      attention_mask: padded(() => 1),
      token_type_ids: padded(() => 0),
    };
    return session.run(embeddings, feeds);
  };
}
