// Writes the records from which our importer restores a graph.
import type { Node } from "../../index.ts";
import {
  depthOfBodies,
  ownershipOf,
  rawNode,
  readStreams,
  recomputationsOf,
  type Stream,
} from "../../internal.ts";
import type { Entry } from "../proto/messages.ts";
import { type NodeRecord, writeRecord } from "../records.ts";

export class Recorder {
  readonly streams: Stream[];
  private readonly hasBodies: boolean;
  private readonly indices = new Map<Node, number>();
  /** A recomputed node's bodies name outer nodes that may not be exported, and are given their copies. */
  private readonly copies = new Map<Node | null, Node>();

  constructor(nodes: Node[]) {
    this.streams = readStreams(nodes[0].graph);
    this.hasBodies = nodes.some((node) => depthOfBodies(node) > 0);
  }

  has(node: Node): boolean {
    return this.indices.has(node);
  }

  /** Before the nodes of a body. */
  enter({ inputs, bodies }: Node): void {
    for (const [i, parameter] of bodies[0].parameters.entries())
      if (parameter !== inputs[i]) this.copies.set(parameter, inputs[i]);
  }

  private indexOf(node: Node): number {
    return this.indices.get(node) ?? this.indexOf(this.copies.get(node) as Node);
  }

  private controlFlowOf(node: Node, versions: (Node | null)[]): Partial<NodeRecord> {
    const links = [...node.inputs.map((input, i) => versions[i] ?? input), ...node.controlInputs];
    const { bodies } = node;
    return {
      links: links.map((link) => this.indexOf(link)),
      depth: node.depth || undefined,
      ...(node.kind === "parameter" && { dtype: node.dtype, shape: node.shape?.slice() }),
      ...(bodies.length > 0 && {
        parameters: bodies[0].parameters.map((parameter) => parameter && this.indexOf(parameter)),
        results: bodies.flatMap(({ results }) => results.map((result) => this.indexOf(result))),
        bodyDepth: depthOfBodies(node),
      }),
    };
  }

  /** A node has its record only where it is first written. */
  record(node: Node): Entry[] {
    if (this.has(node)) return [];
    const index = this.indices.size;
    const { attributes, versions, named, sparse, stream: streamIndex } = rawNode(node);
    const stream: Stream | undefined = this.streams[streamIndex];
    const versioned = versions.flatMap((version, input) => (version ? [input] : []));
    const ownership = ownershipOf(node);
    this.indices.set(node, index);
    return writeRecord({
      index,
      kind: node.kind,
      inputs: node.inputs.length || undefined,
      controls: node.controlInputs.length || undefined,
      attributes: attributes.map((value) => (Object.is(value, -0) ? "-0" : value)).join(" ") || undefined,
      versioned: versioned.length ? versioned : undefined,
      gradientOf: node.gradientOf ? this.indices.get(node.gradientOf) : undefined,
      stateOf: ownership && this.indices.get(ownership.owner),
      role: ownership?.role,
      recomputations: recomputationsOf(node) || undefined,
      named: named || undefined,
      trainable: node.trainable || undefined,
      sparse: sparse || undefined,
      stream: stream && `${stream.key.join(" ")} ${stream.counter}`,
      ...(this.hasBodies && this.controlFlowOf(node, versions)),
    });
  }
}
