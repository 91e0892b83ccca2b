// GPT-2, written with layers and filled with published weights.
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";
import { readModelFile, readModelJson } from "./hub.mjs";

/**
 * The file's tensors under our names. It has queries, keys and values side by side in one matrix.
 * @type {(tensors: Record<string, lg.Tensor>) => Record<string, lg.Tensor>}
 */
function renamed(tensors) {
  const entries = Object.entries(tensors).flatMap(([key, tensor]) => {
    const name = key.replace("transformer.", "").replaceAll(".", "/").replace("attn/c_proj", "attn/output");
    if (/\/attn\/(masked_)?bias$/.test(name)) return []; // the causal mask
    if (!name.includes("c_attn")) return [[name, tensor]];
    return tensor.split(3, -1).map((part, i) => [name.replace("c_attn", ["query", "key", "value"][i]), part]);
  });
  return Object.fromEntries(entries);
}

/**
 * `logits` is for the token after `tokens`, which start at `position`. Those before it are read from a cache, to
 * which each run adds its own.
 * @returns {Promise<{ logits: lg.Node, mostTokens: number, endOfText: number }>}
 */
export async function loadGpt2(name = "distilbert/distilgpt2") {
  const config = await readModelJson(name, "config.json");
  const { n_embd: width, n_positions: mostTokens } = config;
  const tokens = lg.placeholder([1, null], { name: "tokens", dtype: "int32" });
  const position = lg.placeholder([], { name: "position", dtype: "int32" });
  const empty = () => lg.variable(lg.zeros([1, mostTokens, width]), { trainable: false });

  const words = nn.embedding(config.vocab_size, width, { name: "wte" });
  const places = nn.embedding(mostTokens, width, { name: "wpe" });
  let x = words(tokens).add(places(lg.arange(tokens.shapeOf().gather(1), { dtype: "int32" }).add(position)));
  for (let i = 0; i < config.n_layer; i++) {
    const attend = nn.multiHeadAttention(config.n_head, { name: `h/${i}/attn`, causal: true });
    const think = nn.sequential(
      [
        nn.layerNorm({ name: "ln_2" }),
        nn.dense(4 * width, { name: "mlp/c_fc" }),
        (y) => y.gelu({ approximate: true }),
        nn.dense(width, { name: "mlp/c_proj" }),
      ],
      { name: `h/${i}` },
    );
    const cache = { keys: empty(), values: empty(), position };
    x = x.add(attend(nn.layerNorm({ name: `h/${i}/ln_1` })(x), { cache }));
    x = x.add(think(x));
  }
  // The embedding also serves as the last layer.
  const logits = words.variables[0].matmul(nn.layerNorm({ name: "ln_f" })(x.slice(1, [-1]).reshape([width])));

  const weights = tokens.graph.variables.filter(({ trainable }) => trainable);
  lg.loadWeights(weights, renamed(lg.readWeights(await readModelFile(name, "model.safetensors"))));
  return { logits, mostTokens, endOfText: config.eos_token_id };
}
