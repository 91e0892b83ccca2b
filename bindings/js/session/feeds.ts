// Feeds, from the forms that users write to an array of lg_feed.
import { isRecord } from "../base/arguments.ts";
import { LazygradError, mustBe, show } from "../base/errors.ts";
import { FEED, type Pointer } from "../engine/abi.ts";
import { writeInt } from "../engine/memory.ts";
import { stage } from "../engine/staging.ts";
import type { Graph } from "../graph/graph.ts";
import { Node } from "../graph/graph.ts";
import { idIn } from "../graph/membership.ts";
import { fromParts, type TensorParts } from "../values/parts.ts";
import type { SparseTensor } from "../values/sparse.ts";
import type { Value } from "../values/tensor.ts";
import { writeTensor } from "../values/transfer.ts";

/** A flat typed array and its shape. Unlike tensor(), it makes no copy of its own on the way to the engine. */
export type FlatFeed = TensorParts;

/** What a node can be fed. */
export type FeedValue = Value | SparseTensor | FlatFeed;

/** Values for nodes: a Map, a list of pairs, or an object keyed by name, as `{ [x]: value }` is. */
export type Feeds =
  | ReadonlyMap<Node | string, FeedValue>
  | readonly (readonly (Node | string | FeedValue)[])[]
  | { readonly [name: string]: FeedValue };

export interface FlatFeeds {
  nodes: readonly Node[];
  values: readonly unknown[];
}

const MOST_NAMES_SHOWN = 8;

function fedNode(graph: Graph, key: unknown): Node {
  if (key instanceof Node) return key;
  if (typeof key !== "string") throw mustBe("The key of a feed", "a node or its name", key, "feed");
  const node = graph.find(key);
  if (node) return node;
  const names = graph.nodes.filter(({ kind }) => kind === "placeholder").map(({ name }) => show(name));
  const known =
    names.slice(0, MOST_NAMES_SHOWN).join(", ") + (names.length > MOST_NAMES_SHOWN ? ", ..." : "");
  const advice = names.length > 0 ? `Its placeholders are ${known}.` : "It has no placeholders.";
  throw new LazygradError("feed", `Cannot feed ${show(key)}: the graph has no node of that name. ${advice}`);
}

export function flattenFeeds(graph: Graph, feeds: unknown): FlatFeeds {
  const nodes: Node[] = [];
  const values: unknown[] = [];
  const add = (value: unknown, key: unknown): void => {
    nodes.push(fedNode(graph, key));
    values.push(value);
  };
  if (feeds instanceof Map) {
    feeds.forEach(add);
  } else if (Array.isArray(feeds)) {
    for (const pair of feeds) {
      if (!Array.isArray(pair) || pair.length !== 2)
        throw mustBe("Each feed in a list", "[node, value]", pair, "feed");
      add(pair[1], pair[0]);
    }
  } else if (isRecord(feeds)) {
    for (const name of Object.keys(feeds)) add(feeds[name], name);
  } else if (feeds !== undefined && feeds !== null) {
    throw mustBe("The feeds", "a Map, a list of [node, value] or an object { name: value }", feeds, "feed");
  }
  return { nodes, values };
}

/** Stages the feeds, each converted to its node's dtype. The engine checks their shapes. */
export function stageFeeds(graph: Graph, { nodes, values }: FlatFeeds): Pointer {
  const feeds = stage(FEED.SIZE * nodes.length);
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    const feed = feeds + FEED.SIZE * index;
    writeInt(feed + FEED.node, idIn(graph, node));
    try {
      if (!node.dtype) throw new LazygradError("feed", `a ${node.kind} has no value.`);
      writeTensor(feed + FEED.value, fromParts(values[index]), node.dtype, "the value");
    } catch (error) {
      if (!(error instanceof LazygradError)) throw error;
      const code = ["limit", "memory", "deleted"].includes(error.code) ? error.code : "feed";
      throw new LazygradError(code, `Cannot feed ${show(node.name)}: ${error.message}`, { node });
    }
  }
  return feeds;
}
