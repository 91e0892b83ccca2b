// Writes nodes as an ONNX model: one ONNX node for each, under its name.
import {
  type DType,
  engineInfo,
  LazygradError,
  type Node,
  type SparseTensor,
  type Tensor,
} from "../../index.ts";
import {
  defaultOf,
  ownershipOf,
  rawNode,
  readStreams,
  recomputationsOf,
  SOURCE_KINDS,
  type Stream,
} from "../../internal.ts";
import {
  ATTRIBUTE,
  AttributeType,
  type FunctionProto,
  type GraphProto,
  type ModelProto,
  NODE,
  type NodeProto,
  type ValueInfoProto,
} from "../proto/messages.ts";
import { DATA_TYPES, writeSparseMatrix, writeTensor } from "../proto/tensors.ts";
import { create, encode } from "../proto/wire.ts";
import { DOMAIN, DOMAIN_VERSION, fingerprint, ModelKey, type NodeRecord, writeRecord } from "../records.ts";
import { Body, constantNode, type Value } from "./body.ts";
import { nodesToExport } from "./nodes.ts";
import { outputRead, outputsOf } from "./outputs.ts";
import { ruleFor, STATEFUL_KINDS } from "./rules.ts";

const IR_VERSION = 10;
const STANDARD_OPSET = { domain: "", version: 20 };

function valueInfo(node: Node, name: Value): ValueInfoProto {
  // A group has no value, and stands in the file as a bool scalar.
  const [dtype, shape] = node.kind === "group" ? (["bool", []] as const) : [node.dtype as DType, node.shape];
  const symbol = (axis: number) => (node.kind === "placeholder" ? `${node.name}_dim${axis}` : undefined);
  const dims = shape?.map((size, axis) =>
    size === null ? { symbol: symbol(axis) } : { value: BigInt(size) },
  );
  return { name, type: { tensor: { dataType: DATA_TYPES[dtype], shape: dims && { dims } } }, metadata: [] };
}

function sparseConstantNode(output: Value, matrix: SparseTensor): NodeProto {
  const value = create(ATTRIBUTE, {
    name: "sparse_value",
    type: AttributeType.sparse,
    sparse: writeSparseMatrix(matrix),
  });
  return create(NODE, { opType: "Constant", outputs: [output], attributes: [value] });
}

function requireWritable(nodes: Node[]): void {
  const isWritable = ({ kind }: Node) =>
    ruleFor(kind) || STATEFUL_KINDS.has(kind) || SOURCE_KINDS.includes(kind);
  const refused = nodes.filter((node) => rawNode(node).custom || !isWritable(node));
  if (!refused.length) return;
  const reason = (node: Node) => (rawNode(node).custom ? "was made with defineOp" : "has no ONNX form");
  const list = refused.slice(0, 20).map((node) => `${node.name} (the op "${node.kind}" ${reason(node)})`);
  throw new LazygradError("format", `Cannot export ${list.join(", ")}. Build it from other ops.`, {
    node: refused[0],
  });
}

class ModelWriter {
  readonly graph: GraphProto = {
    name: "lazygrad",
    nodes: [],
    initializers: [],
    inputs: [],
    outputs: [],
    valueInfo: [],
    sparseInitializers: [],
    metadata: [],
  };
  /** Keyed by their contents, so that equal nodes share one. */
  readonly functions = new Map<string, FunctionProto>();
  private readonly variants = new Map<string, number>();
  private readonly indices: Map<Node, number>;
  private readonly names: Set<string>;
  private readonly streams: Stream[];
  /** For a node with several outputs, all of them. For a source with control inputs, the value that waits for them. */
  private readonly values = new Map<Node, Value[]>();

  constructor(nodes: Node[]) {
    this.indices = new Map(nodes.map((node, index) => [node, index]));
    this.streams = readStreams(nodes[0].graph);
    this.names = new Set(nodes.map(({ name }) => name));
  }

  valueOf(node: Node, output = 0): Value {
    return this.values.get(node)?.[output] ?? node.name;
  }

  add(node: Node): void {
    if (SOURCE_KINDS.includes(node.kind)) this.addSource(node);
    else this.addOperation(node);
  }

  private addOperation(node: Node): void {
    const { name } = node;
    const outputs = [
      name,
      ...outputsOf(node)
        .slice(1)
        .map((output) => this.freshName(`${name}/${output}`)),
    ];
    if (outputs.length > 1) this.values.set(node, outputs);
    this.graph.nodes.push({ ...this.operation(node), name, outputs, metadata: this.record(node) });
  }

  private freshName(wanted: string): string {
    let name = wanted;
    while (this.names.has(name)) name += "_";
    this.names.add(name);
    return name;
  }

  private record(node: Node) {
    const { attributes, versions, named, sparse, stream: streamIndex } = rawNode(node);
    const stream: Stream | undefined = this.streams[streamIndex];
    const versioned = versions.flatMap((version, input) => (version ? [input] : []));
    const ownership = ownershipOf(node);
    const record: NodeRecord = {
      index: this.indices.get(node) as number,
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
    };
    return writeRecord(record);
  }

  private addSource(node: Node): void {
    const { name, kind, controlInputs } = node;
    const metadata = controlInputs.length ? [] : this.record(node);
    if (kind === "placeholder") {
      this.graph.inputs.push({ ...valueInfo(node, name), metadata });
      // In ONNX, an input's default is an initializer of the same name.
      const value = defaultOf(node);
      if (value) this.graph.initializers.push(writeTensor(value, name));
    } else if (kind === "variable")
      this.graph.initializers.push({ ...writeTensor(node.value, name), metadata });
    else {
      const value = node.value as Tensor | SparseTensor;
      const proto = "nnz" in value ? sparseConstantNode(name, value) : constantNode(name, value);
      this.graph.nodes.push({ ...proto, name, metadata });
    }
    if (!controlInputs.length) return;

    const output = this.freshName(`${name}/after`);
    const inputs = [name, ...controlInputs.map((control) => this.valueOf(control))];
    const body = new Body(node, []);
    const results = [body.op("Identity", ["input0"])];
    const call = this.call("after", body.nodes, 1, inputs, results);
    this.graph.nodes.push({ ...call, name: output, outputs: [output], metadata: this.record(node) });
    this.values.set(node, [output]);
  }

  private operation(node: Node): NodeProto {
    const { attributes, versions, stream } = rawNode(node);
    const inputs = [
      ...node.inputs.map((input, i) => this.valueOf(versions[i] ?? input, outputRead(node))),
      ...node.controlInputs.map((control) => this.valueOf(control)),
    ];
    const rule = ruleFor(node.kind);
    if (!rule) return create(NODE, { domain: DOMAIN, opType: node.kind, inputs });

    const body = new Body(node, attributes, this.streams[stream]);
    const written = [rule(body)].flat();
    const last = body.nodes.at(-1);
    const endsBody = String(last?.outputs) === String(written) && last?.opType !== "Constant";
    const results = endsBody ? written : written.map((value) => body.op("Identity", [value]));
    const [only, ...more] = body.nodes.filter(({ opType }) => opType !== "Constant");
    const readsInputsFirst = body.inputs.every((input, i) => only.inputs[i] === input);
    if (more.length || node.controlInputs.length || !readsInputsFirst) {
      return this.call(node.kind, body.nodes, node.inputs.length, inputs, results);
    }

    const values = new Map(body.inputs.map((input, i) => [input, inputs[i]]));
    for (const constant of body.nodes.filter(({ outputs }) => only.inputs.includes(outputs[0]))) {
      const name = this.freshName(`${node.name}/${constant.outputs[0]}`);
      values.set(constant.outputs[0], name);
      this.graph.nodes.push({ ...constant, outputs: [name] });
    }
    return { ...only, inputs: only.inputs.map((input) => values.get(input) as Value) };
  }

  /** Calls a local function with this body. Inputs after the first `used` are control edges. */
  private call(kind: string, nodes: NodeProto[], used: number, inputs: Value[], outputs: Value[]): NodeProto {
    const key = [kind, used, inputs.length, ...nodes.map((node) => encode(NODE, node))].join(" ");
    let fn = this.functions.get(key);
    if (!fn) {
      const variant = (this.variants.get(kind) ?? 0) + 1;
      this.variants.set(kind, variant);
      fn = {
        domain: DOMAIN,
        name: variant === 1 ? kind : `${kind}_${variant}`,
        inputs: inputs.map((_, i) => (i < used ? `input${i}` : `control${i - used}`)),
        outputs,
        nodes,
        opsets: [STANDARD_OPSET],
        defaults: [],
        overload: "",
      };
      this.functions.set(key, fn);
    }
    return create(NODE, { domain: DOMAIN, opType: fn.name, inputs });
  }
}

export function modelOf(fetches: Node[]): ModelProto {
  const whole = fetches.find((node) => outputsOf(node).length);
  if (whole) {
    const problem = `Cannot export ${whole.name}, which has no value of its own. Export its ${outputsOf(whole).join(" or ")}.`;
    throw new LazygradError("argument", problem, { node: whole });
  }
  const nodes = nodesToExport(fetches);
  requireWritable(nodes);
  const writer = new ModelWriter(nodes);
  for (const node of nodes) writer.add(node);
  writer.graph.outputs = fetches.map((node) => valueInfo(node, writer.valueOf(node)));
  const model: ModelProto = {
    irVersion: IR_VERSION,
    producer: "lazygrad",
    producerVersion: engineInfo().version,
    opsets: [STANDARD_OPSET, { domain: DOMAIN, version: DOMAIN_VERSION }],
    metadata: [],
    functions: [...writer.functions.values()],
    graph: writer.graph,
  };
  const { dtype, seed } = fetches[0].graph;
  model.metadata = [
    { key: ModelKey.fingerprint, value: fingerprint(model) },
    { key: ModelKey.dtype, value: dtype },
    { key: ModelKey.seed, value: String(seed) },
  ];
  return model;
}
