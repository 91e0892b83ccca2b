// The graphs inside a model's If, Loop and Scan nodes, which its file holds as bytes until they are asked for.
import { formatError } from "../errors.ts";
import { type AttributeProto, GRAPH, type GraphProto, type ModelProto } from "../proto/messages.ts";
import { decode } from "../proto/wire.ts";

const MAX_NESTING = 64;

export type Subgraphs = ReadonlyMap<Uint8Array, GraphProto>;

/** All of them, at any depth, by their bytes. */
export function decodeSubgraphs({ graph, functions }: ModelProto): Subgraphs {
  const subgraphs = new Map<Uint8Array, GraphProto>();
  const budget = { spent: 0 };
  const visit = (attributes: AttributeProto[], depth: number): void => {
    for (const { graph: bytes } of attributes) {
      if (!bytes) continue;
      if (depth === MAX_NESTING) throw formatError("its subgraphs are nested too deeply");
      const subgraph = decode(GRAPH, bytes, budget);
      subgraphs.set(bytes, subgraph);
      for (const node of subgraph.nodes) visit(node.attributes, depth + 1);
    }
  };
  for (const body of [graph, ...functions]) for (const node of body?.nodes ?? []) visit(node.attributes, 0);
  return subgraphs;
}
