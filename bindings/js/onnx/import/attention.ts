// Lowers Attention and RotaryEmbedding.
import type { Node } from "../../index.ts";
import { formatError } from "../errors.ts";
import { type Builder, range, rankOf, type Size } from "./builder.ts";
import { type Call, type Rule, type Rules, requireRank } from "./call.ts";
import { transpose } from "./channels.ts";
import { areSame, calculate, product } from "./sizes.ts";
import { countTo } from "./sources.ts";

const Input = { mask: 3, past: 4, keyCounts: 6 };
const SCORES_OUTPUT = 3;

/** An input as [batch, heads, tokens, width]. One of rank 3 has its heads side by side. */
function splitHeads(call: Call, b: Builder, input: number, attribute: string): Node {
  const x = call.input(input);
  requireRank(`input ${input}`, x, 3, 4);
  if (rankOf(x) === 4) return x;
  const [heads, [batch, tokens, hidden]] = [call.count(attribute), b.dims(x)];
  return transpose(
    b,
    b.reshape(x, [batch, tokens, heads, calculate(b, "floor_divide", hidden, heads)]),
    [0, 2, 1, 3],
  );
}

/** The opposite, where input 0 has rank 3. */
function joinHeads(call: Call, b: Builder, y: Node): Node {
  if (rankOf(call.input(0)) === 4) return y;
  const [batch, heads, tokens, width] = b.dims(y);
  return b.reshape(transpose(b, y, [0, 2, 1, 3]), [batch, tokens, product(b, [heads, width])]);
}

/** The input mask with all that the attributes hide, in rank 4: bool, or floats to add. */
function maskOf(call: Call, b: Builder, queries: Size, keys: Size, causal: boolean): Node | undefined {
  const [given, past, counts] = [Input.mask, Input.past, Input.keyCounts].map((i) => call.optional(i));
  if (past && counts) throw formatError("it has both past keys and nonpad_kv_seqlen");
  const ends = counts && b.expandDims(counts, [1, 2, 3]);
  const rules: Node[] = ends ? [b.apply("less", [countTo(b, keys), ends])] : [];
  const [left, right] = [call.int("left_window_size", -1), causal ? 0 : call.int("right_window_size", -1)];
  if (left >= 0 || right >= 0) {
    const offset = ends ? b.subtract(ends, queries) : past ? b.dim(past, 2) : 0;
    const ahead = b.subtract(countTo(b, keys), b.add(b.expandDims(countTo(b, queries), [1]), offset));
    if (left >= 0) rules.push(b.apply("greater_equal", [ahead, -left]));
    if (right >= 0) rules.push(b.apply("less_equal", [ahead, right]));
  }

  let mask = given && given.dtype !== "bool" ? b.cast(given, call.input(0).dtype) : given;
  const hidden = mask && mask.dtype !== "bool" ? -Infinity : 0;
  if (mask && call.opset >= 24 && rankOf(mask) > 0 && !areSame(b, b.dim(mask, -1), keys)) {
    const missing = calculate(b, "maximum", calculate(b, "subtract", keys, b.dim(mask, -1)), 0);
    mask = b.pad(mask, rankOf(mask) - 1, 0, missing, hidden);
  }
  for (const rule of rules) mask = mask ? b.where(rule, mask, hidden) : rule;
  if (mask && rankOf(mask) > 4) throw formatError(`the mask has rank ${rankOf(mask)}, over 4`);
  return mask && b.expandDims(mask, range(0, 4 - rankOf(mask)));
}

/** For when the scores are capped or wanted. Gives the result, and the scores at the stage that the op asks for. */
function stepByStep(call: Call, b: Builder, [q, k, v]: Node[], mask: Node | undefined): Node[] {
  const scale = call.has("scale")
    ? call.float("scale", 1)
    : b.apply("rsqrt", [b.scalar(b.dim(q, -1), q.dtype)]);
  const scores = b.apply("matmul", [b.multiply(q, scale), b.apply("matrix_transpose", [k])]);
  const [cap, mode] = [call.float("softcap", 0), call.int("qk_matmul_output_mode", 0)];
  const capped = (x: Node) => (cap ? b.multiply(b.apply("tanh", [b.divide(x, cap)]), cap) : x);
  const withMask = (x: Node) =>
    !mask ? x : mask.dtype === "bool" ? b.where(mask, x, -Infinity) : b.add(x, mask);
  // Opsets 23 and 24 were published with the mask before the cap, so mode 1 was the masked scores, and 2 the capped.
  const masksFirst = call.opset < 25 && call.wants(SCORES_OUTPUT) && mode === (cap ? 2 : 1);
  const between = masksFirst ? withMask(scores) : capped(scores);
  const masked = masksFirst
    ? b.where(b.apply("equal", [between, -Infinity]), between, capped(between))
    : withMask(between);
  const sees = b.apply("any", [b.apply("not_equal", [masked, -Infinity])], {
    keepDims: true,
    all: false,
    axes: [-1],
  });
  const weights = b.where(sees, b.apply("softmax", [b.where(sees, masked, 0)], { axis: -1 }), 0);
  const stage = [scores, between, masked, weights][mode];
  if (!stage) throw formatError('"qk_matmul_output_mode" must be from 0 to 3');
  return [b.apply("matmul", [weights, v]), stage];
}

const attention: Rule = (call, b) => {
  const [q, ...fresh] = range(0, 3).map((i) => splitHeads(call, b, i, i ? "kv_num_heads" : "q_num_heads"));
  const [k, v] = fresh.map((x, i) => {
    if (!call.optional(Input.past) && !call.optional(Input.past + 1)) return x;
    return b.apply("concat", [call.input(Input.past + i), x], { axis: 2 });
  });
  const [batch, heads, queries] = b.dims(q);
  const isFused = !call.float("softcap", 0) && !call.wants(SCORES_OUTPUT);
  const isCausal = call.int("is_causal", 0) !== 0;
  // The engine lines the last query up with the last key, and ONNX the first query with the first new key.
  const causal =
    isCausal && isFused && !call.optional(Input.keyCounts) && areSame(b, queries, b.dim(fresh[0], 2));
  const mask = maskOf(call, b, queries, b.dim(k, 2), isCausal && !causal);

  // Heads that share keys get an axis of their own, along which those keys broadcast.
  const groups = b.dim(k, 1);
  const shares = groups !== 1 && !areSame(b, groups, heads);
  const grouped = (x: Node) => {
    if (!shares) return x;
    const [outer, count, ...inner] = b.dims(x);
    const own = calculate(b, "minimum", count, groups);
    return b.reshape(x, [outer, own, calculate(b, "floor_divide", count, own), ...inner]);
  };
  const ungrouped = (x: Node) => (shares ? b.reshape(x, [batch, heads, queries, b.dim(x, -1)]) : x);
  const operands = [q, k, b.cast(v, q.dtype)].map(grouped);
  const settings = { causal, perWidth: !call.has("scale"), scale: call.float("scale", 1) };
  const [y, scores] = isFused
    ? [b.apply("attention", [...operands, mask ? grouped(mask) : b.scalar(1, "bool")], settings)]
    : stepByStep(call, b, operands, mask && grouped(mask));
  return [joinHeads(call, b, ungrouped(y)), k, v, scores && ungrouped(scores)];
};

const rotaryEmbedding: Rule = (call, b) => {
  const [x, positions] = [splitHeads(call, b, 0, "num_heads"), call.optional(3)];
  const width = call.int("rotary_embedding_dim", 0) || b.dim(x, 3);
  const half = calculate(b, "floor_divide", width, 2);
  const [cos, sin] = [1, 2].map((i) => {
    const table = positions ? b.gather(call.input(i), positions) : call.input(i);
    requireRank(`input ${i}, at the tokens' positions,`, table, 3);
    return b.reshape(table, [b.dim(table, 0), 1, b.dim(table, 1), half]);
  });
  const interleaved = call.int("interleaved", 0) !== 0;
  const [first, second] = interleaved
    ? [b.slice(x, 3, 0, width, 2), b.slice(x, 3, 1, width, 2)]
    : [b.slice(x, 3, 0, half), b.slice(x, 3, half, width)];
  const turned = [
    b.subtract(b.multiply(first, cos), b.multiply(second, sin)),
    b.add(b.multiply(first, sin), b.multiply(second, cos)),
  ];
  const parts = interleaved
    ? [b.apply("flatten", [b.apply("stack", turned, { axis: 4 })], { axis: 3 })]
    : turned;
  if (call.int("rotary_embedding_dim", 0)) parts.push(b.slice(x, 3, width, Infinity));
  return joinHeads(call, b, b.apply("concat", parts, { axis: 3 }));
};

export const ATTENTION: Rules = { Attention: attention, RotaryEmbedding: rotaryEmbedding };
