import { checkBoolean, checkCount, checkInteger, checkOptions } from "../base/arguments.ts";
import { LazygradError } from "../base/errors.ts";
import { checkNode } from "../graph/membership.ts";
import { arange, type Node, type Operand, type PartialShape, where } from "../index.ts";
import { type Call, type CallOptions, type Layer, Module } from "./layer.ts";
import { type BiasOptions, hasBias } from "./linear.ts";
import { asNode, leadingSizes, widthOf } from "./operands.ts";
import { filled, uniform } from "./starts.ts";

/** Where a layer keeps the keys and values of earlier tokens, so that a run need bring only the new ones. */
export interface AttentionCache {
  /** Variables of `[batch, most tokens, width]`. */
  keys: Node;
  values: Node;
  /** An int32 scalar: how many tokens came before those of this run. */
  position: Node;
}

export interface AttentionCall extends CallOptions {
  /** What the keys and values are made from, as `[..., tokens, features]`. By default x. */
  context?: Operand;
  /** As for the op, broadcast to `[..., queries, keys]`. With one more axis than x, it is `[..., heads, queries, keys]`. */
  mask?: Operand;
  /** By default the layer's own. */
  causal?: boolean;
  cache?: AttentionCache;
}

const OWNER = "nn.multiHeadAttention";
const AXES = ["tokens", "features"];

const rankOf = (x: Node): number => (x.shape as PartialShape).length;

/** From [..., tokens, heads, width] to [..., heads, tokens, width], and back. */
function swapHeadsAndTokens(x: Node): Node {
  return x.transpose([...Array(rankOf(x) - 3).keys(), -2, -3, -1]);
}

function lineUpMask(given: Operand, x: Node): Node {
  const plain = asNode(given);
  const mask = plain.dtype.startsWith("float") ? plain.cast(x.dtype) : plain;
  if (!mask.shape)
    throw new LazygradError("shape", `The mask of ${OWNER} needs a known rank.`, { node: mask });
  return rankOf(mask) > 2 && rankOf(mask) <= rankOf(x) ? mask.expandDims(-3) : mask;
}

/** Writes the new keys and values into the cache. Gives all that it holds, and which of them each query sees. */
function throughCache(given: AttentionCache, keys: Node, values: Node, causal: boolean): Node[] {
  const names = ["keys", "values", "position"] as const;
  const cache = checkOptions(given, names, `The cache of ${OWNER}`);
  const [oldKeys, oldValues, position] = names.map((name) =>
    checkNode(cache[name], `The ${name} of a cache`),
  );
  const store = (old: Node, fresh: Node) => old.assign(old.updateSlice(fresh, -2, position));
  const stored = [store(oldKeys, keys), store(oldValues, values)];
  const places = (x: Node) => arange(x.shapeOf().gather(-2), { dtype: position.dtype });
  const last = causal ? places(keys).expandDims(1) : keys.shapeOf().gather(-2).sub(1).cast(position.dtype);
  return [...stored, places(oldKeys).lessEqual(last.add(position))];
}

function joinMasks(mask: Node | undefined, seen: Node): Node {
  return mask ? where(seen, mask, mask.dtype === "bool" ? false : -Infinity) : seen;
}

/** Attention with `heads` heads on `[..., tokens, width]`, between learned projections of that width. */
export function multiHeadAttention(
  heads: number,
  options?: BiasOptions & { causal?: boolean },
): Layer<AttentionCall> {
  checkCount(OWNER, arguments, 2);
  const given = checkOptions(options, ["causal", "bias", "name"], OWNER);
  const [count, biased] = [checkInteger(heads, `The heads of ${OWNER}`, 1), hasBias(given)];
  const isCausal = checkBoolean(given.causal ?? false, "The option causal");

  function attend({ x, options, own }: Call<AttentionCall>): Node {
    const width = widthOf(x, OWNER, AXES);
    if (width % count !== 0) {
      throw new LazygradError("shape", `The ${count} heads of ${OWNER} must divide the width, ${width}.`, {
        node: x,
      });
    }
    const project = (name: string, input: Node, fanIn: number): Node => {
      const y = input.matmul(own(`${name}/weight`, uniform(x, [widthOf(input, OWNER, AXES), width], fanIn)));
      return biased ? y.add(own(`${name}/bias`, filled(x, width, 0))) : y;
    };
    const context = asNode(options.context ?? x, x.dtype);
    const contextWidth = widthOf(context, OWNER, AXES);
    // Xavier's bound, which PyTorch takes over the three projections together if they have one shape.
    const xavier = (inputs: number) => (contextWidth === width ? 4 * width : inputs + width) / 6;
    const queries = project("query", x, xavier(width));
    let [keys, values] = ["key", "value"].map((name) => project(name, context, xavier(contextWidth)));
    let mask = options.mask === undefined || options.mask === null ? undefined : lineUpMask(options.mask, x);
    let causal = checkBoolean(options.causal ?? isCausal, "The option causal");
    if (options.cache) {
      const [allKeys, allValues, seen] = throughCache(options.cache, keys, values, causal);
      [keys, values, mask, causal] = [allKeys, allValues, joinMasks(mask, seen), false];
    }
    const [q, k, v] = [queries, keys, values].map((y) =>
      swapHeadsAndTokens(y.reshape([...leadingSizes(y, 1), count, width / count])),
    );
    const mixed = swapHeadsAndTokens(q.attention(k, v, { mask, causal }));
    return project("output", mixed.reshape([...leadingSizes(mixed, 2), width]), width);
  }
  return new Module<AttentionCall>("multiHeadAttention", given, ["context", "mask", "causal", "cache"]).layer(
    attend,
  );
}
