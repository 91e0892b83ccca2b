// Writing an lg_request.
import { type Pointer, REQUEST } from "../engine/abi.ts";
import { refuseInCallback } from "../engine/callbacks.ts";
import { writeInt } from "../engine/memory.ts";
import { stage } from "../engine/staging.ts";
import type { Graph, Node } from "../graph/graph.ts";
import { idIn } from "../graph/membership.ts";
import { type FlatFeeds, stageFeeds } from "./feeds.ts";

/** Call it inside staging(). */
export function stageRequest(
  graph: Graph,
  fetches: readonly Node[],
  feeds: FlatFeeds,
  flags: number,
): Pointer {
  refuseInCallback("run a session");
  const request = stage(REQUEST.SIZE + 4 * fetches.length);
  const ids = request + REQUEST.SIZE;
  for (let index = 0; index < fetches.length; index++) writeInt(ids + 4 * index, idIn(graph, fetches[index]));
  writeInt(request + REQUEST.fetches, ids);
  writeInt(request + REQUEST.fetchCount, fetches.length);
  writeInt(request + REQUEST.feeds, stageFeeds(graph, feeds));
  writeInt(request + REQUEST.feedCount, feeds.nodes.length);
  writeInt(request + REQUEST.flags, flags);
  // Handles are read last, because a getter in a feed may have deleted them.
  writeInt(request + REQUEST.graph, graph.pointer);
  return request;
}
