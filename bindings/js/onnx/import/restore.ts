// Imports one of our own exports from its records, node for node.
import {
  constant,
  controlDependencies,
  defaultGraph,
  identity,
  type Node,
  placeholder,
  sparsePlaceholder,
  variable,
} from "../../index.ts";
import {
  addControl,
  addListedNode,
  addParameter,
  atDepth,
  checkDtype,
  openBodies,
  ownershipByName,
  rawNode,
  restoreDepth,
  restoreLinks,
  restoreRecomputations,
  restoreUnnamed,
  SOURCE_KINDS,
  setOwnership,
  show,
  writeStream,
} from "../../internal.ts";
import { formatError, reading } from "../errors.ts";
import type { Entry, GraphProto, NodeProto, TensorProto, ValueInfoProto } from "../proto/messages.ts";
import { readSparseMatrix, readTensor } from "../proto/tensors.ts";
import { type NodeRecord, readRecord } from "../records.ts";
import { declaredType, type Request } from "./inputs.ts";
import { claimName } from "./names.ts";
import type { Subgraphs } from "./subgraphs.ts";

/** The optimizer state that an export may hold with no `stateOf` in its record. */
const UNRECORDED_ROLES = ["momentum", "rmsprop_v", "adam_m", "adam_v", "adam_step"];

interface Stored {
  record: NodeRecord;
  name: string;
  /** The ONNX values that other nodes read. */
  outputs: string[];
  /** Its inputs, then its controls. */
  links: string[];
}

/** A graph's nodes, and those of its subgraphs. */
function allNodes(graph: GraphProto | undefined, subgraphs: Subgraphs): NodeProto[] {
  return (graph?.nodes ?? []).flatMap((node) => [
    node,
    ...node.attributes.flatMap(({ graph: bytes }) => allNodes(bytes && subgraphs.get(bytes), subgraphs)),
  ]);
}

function storedNodes({ inputs, initializers }: GraphProto, nodes: NodeProto[]): Stored[] {
  const stored: Stored[] = [];
  const add = (metadata: Entry[], outputs: string[], links: string[], nodeName = "") => {
    const record = readRecord(metadata);
    if (!record) return;
    // A source with controls is the first input of the node that waits for them.
    const waits = SOURCE_KINDS.includes(record.kind) && links.length > 0;
    stored.push({
      record,
      outputs,
      name: waits ? links[0] : record.results ? nodeName : (outputs[0] ?? ""),
      links: waits ? links.slice(1) : links,
    });
  };
  for (const { metadata, name } of [...inputs, ...initializers]) add(metadata, [name], []);
  for (const node of nodes) add(node.metadata, node.outputs, node.inputs, node.name);
  return stored.sort((a, b) => a.record.index - b.record.index);
}

class Restorer {
  readonly values = new Map<string, Node>();
  /** A model may be imported inside a body, which makes its nodes that much deeper. */
  private readonly outerDepth = openBodies(defaultGraph());
  private readonly byIndex = new Map<number, Node>();
  private readonly inputs: Map<string, ValueInfoProto>;
  private readonly initializers: Map<string, TensorProto>;
  private readonly constants: Map<string, NodeProto>;

  constructor(
    proto: GraphProto,
    nodes: NodeProto[],
    private readonly request: Request,
  ) {
    this.inputs = new Map(proto.inputs.map((input) => [input.name, input]));
    this.initializers = new Map(proto.initializers.map((value) => [value.name, value]));
    this.constants = new Map(nodes.map((node) => [node.outputs[0], node]));
  }

  add({ record, name, outputs, links }: Stored): void {
    const { inputs = 0, controls = 0 } = record;
    const versioned = new Set(record.versioned);
    if ([name, ...outputs].some((value) => this.values.has(value))) throw formatError("it is defined twice");
    if ((record.links ?? links).length < inputs + controls)
      throw formatError("some of its inputs are missing");
    const linked = (record.links ?? links).slice(0, inputs + controls).map((link) => this.find(link));
    const versions = linked.slice(0, inputs).map((node, i) => (versioned.has(i) ? node : null));
    const operands = versions.map((version, i) => version?.inputs[0] ?? linked[i]);
    const attributes = record.attributes?.split(" ").map(Number) ?? [];
    const make = () =>
      this.source(record, name) ??
      this.control(record, operands, attributes) ??
      addListedNode(record.kind, operands, attributes);
    const bodies = record.kind === "parameter" ? 1 : (record.bodyDepth ?? 1) - 1;
    const node = atDepth(defaultGraph(), bodies, () =>
      controls ? controlDependencies(linked.slice(inputs), make) : make(),
    );
    if (record.depth || node.depth) restoreDepth(node, (record.depth ?? 0) + this.outerDepth);
    if (node.kind !== record.kind && !this.request.pins.has(name) && !this.request.nodes.has(name))
      throw formatError(`"${record.kind}" is not a kind of node`);

    restoreLinks(node, this.byIndex.get(record.gradientOf ?? -1) ?? null, inputs ? versions : undefined);
    restoreRecomputations(node, record.recomputations ?? 0);
    claimName(node, name);
    if (!record.named) restoreUnnamed(node);
    if (node.kind === "variable") this.restoreOwnership(node, record);
    if (record.stream) {
      const [low, high, counter] = record.stream.split(" ");
      writeStream(node.graph, rawNode(node).stream, {
        key: [Number(low), Number(high)],
        counter: BigInt(counter),
      });
    }
    for (const value of [name, ...outputs]) this.values.set(value, node);
    this.byIndex.set(record.index, node);
  }

  /** By the name of its value, or by its index. */
  private find(link: string | number): Node {
    const node = typeof link === "string" ? this.values.get(link) : this.byIndex.get(link);
    if (!node) throw formatError(`it reads ${show(link)}, which is not defined before it`);
    return node;
  }

  private control(record: NodeRecord, inputs: Node[], attributes: number[]): Node | undefined {
    const { kind, dtype, shape = null, sparse = false, parameters = [], results } = record;
    if (kind === "parameter")
      return addParameter(defaultGraph(), checkDtype(dtype, "a parameter"), shape, sparse);
    if (!results) return undefined;
    if (!inputs.length || parameters.length !== inputs.length)
      throw formatError("some of its parameters are missing");
    const own = parameters.map((index) => (index === null ? null : this.find(index)));
    return addControl(
      kind,
      inputs,
      own,
      results.map((index) => this.find(index)),
      attributes,
    );
  }

  private restoreOwnership(node: Node, { stateOf = -1, role, trainable }: NodeRecord): void {
    const owner = this.byIndex.get(stateOf);
    if (owner?.kind === "variable" && role) setOwnership(node, { owner, role });
    else if (!trainable) {
      const byName = ownershipByName(node);
      if (byName && UNRECORDED_ROLES.includes(byName.role)) setOwnership(node, byName);
    }
  }

  private source({ kind, sparse, trainable = false }: NodeRecord, name: string): Node | undefined {
    const input = kind === "placeholder" && this.inputs.get(name);
    if (input) {
      const { shape, dtype } = declaredType(input);
      const [pinned, given] = [this.request.pins.get(name), this.request.nodes.get(name)];
      if (given) return identity(given);
      if (pinned) return constant(sparse ? pinned.toSparse() : pinned);
      if (sparse) return sparsePlaceholder(shape, { dtype });
      const stored = this.initializers.get(name);
      return placeholder(shape, { dtype, default: stored && readTensor(stored) });
    }
    const initializer = kind === "variable" && this.initializers.get(name);
    if (initializer) return variable(readTensor(initializer), { trainable });
    const value = kind === "constant" ? this.constants.get(name)?.attributes[0] : undefined;
    if (value?.sparse) return constant(readSparseMatrix(value.sparse));
    return value?.tensor && constant(readTensor(value.tensor));
  }
}

/** Builds the model in the default graph, and gives the node for each ONNX value. */
export function restore(proto: GraphProto, subgraphs: Subgraphs, request: Request): Map<string, Node> {
  const nodes = allNodes(proto, subgraphs);
  const restorer = new Restorer(proto, nodes, request);
  for (const stored of storedNodes(proto, nodes)) reading(`"${stored.name}"`, () => restorer.add(stored));
  return restorer.values;
}
