// Writes nodes as an ONNX model: one ONNX node for each, under its name.
import {
  type DType,
  engineInfo,
  LazygradError,
  type Node,
  type Body as OurBody,
  type SparseTensor,
  type Tensor,
} from "../../index.ts";
import { defaultOf, rawNode, SOURCE_KINDS } from "../../internal.ts";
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
import { DOMAIN, DOMAIN_VERSION, fingerprint, ModelKey } from "../records.ts";
import { Body, constantNode, type Value } from "./body.ts";
import { CONTROL_RULES } from "./control.ts";
import { inOrder, isStateful, nodesToExport, withBodies } from "./nodes.ts";
import { outputRead, outputsOf } from "./outputs.ts";
import { Recorder } from "./recorder.ts";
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
    ruleFor(kind) ||
    Object.hasOwn(CONTROL_RULES, kind) ||
    kind === "parameter" ||
    STATEFUL_KINDS.has(kind) ||
    SOURCE_KINDS.includes(kind);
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
  private readonly names: Set<string>;
  private readonly recorder: Recorder;
  /** For each node with bodies, the outputs that are read. */
  private readonly read = new Map<Node, Set<number>>();
  private readonly isStateful: boolean;
  /** The graph or subgraph that is being written, with each node's values in it. */
  private scope = { nodes: this.graph.nodes, values: new Map<Node, Value[]>(), inLoop: false };

  /** `nodes` are all that will be added, those in bodies too. */
  constructor(nodes: Node[]) {
    this.recorder = new Recorder(nodes);
    this.isStateful = isStateful(nodes);
    this.names = new Set(nodes.map(({ name }) => name));
    for (const node of nodes) {
      if (node.bodies.length) this.read.set(node, new Set());
    }
    for (const node of nodes)
      if (node.kind === "output") this.read.get(node.inputs[0])?.add(outputRead(node));
  }

  valueOf(node: Node, output = 0): Value {
    return (this.scope.values.get(node) as Value[])[output];
  }

  add(node: Node): void {
    if (SOURCE_KINDS.includes(node.kind)) this.addSource(node);
    else if (this.read.has(node)) this.addControl(node);
    else this.addOperation(node);
  }

  /** A node that several bodies share is written in each, and has its own name only the first time. */
  private nameFor(node: Node): string {
    if (!this.recorder.has(node)) return node.name;
    if (rawNode(node).stream < 0 || !this.scope.inLoop || this.isStateful) return this.freshName(node.name);
    const problem = `Cannot export ${node.name}: ONNX cannot repeat a loop's random draws, as a gradient or a test needs.`;
    throw new LazygradError("format", `${problem} Draw before the loop, and scan over the draws.`, { node });
  }

  private push(node: Node, proto: NodeProto, outputs: Value[]): void {
    this.scope.nodes.push({ ...proto, name: outputs[0], outputs, metadata: this.recorder.record(node) });
    this.scope.values.set(node, outputs);
  }

  private addOperation(node: Node): void {
    const name = this.nameFor(node);
    const later = outputsOf(node)
      .slice(1)
      .map((output) => this.freshName(`${name}/${output}`));
    this.push(node, this.operation(node), [name, ...later]);
  }

  private inputsOf(node: Node): Value[] {
    const { versions } = rawNode(node);
    return node.inputs.map((input, i) => this.valueOf(versions[i] ?? input, outputRead(node)));
  }

  private addControl(node: Node): void {
    const name = this.nameFor(node);
    const newPlace = (): Body => {
      const place = new Body(node, rawNode(node).attributes);
      place.rename = (wanted) => this.freshName(`${name}/${wanted}`);
      return place;
    };
    const place = newPlace();
    const { proto, outputs } = CONTROL_RULES[node.kind](place, this.inputsOf(node), {
      newPlace,
      freshName: (wanted) => this.freshName(`${name}/${wanted}`),
      inline: (body, values, inner) => this.inline(node, body, values, inner),
      isRead: (output) => this.read.get(node)?.has(output) ?? false,
    });
    Object.assign(proto, { name, metadata: this.recorder.record(node) });
    for (const written of place.nodes) this.scope.nodes.push(written);
    this.scope.values.set(node, outputs);
  }

  private inline(
    owner: Node,
    { parameters, results, nodes }: OurBody,
    values: Value[],
    place: Body,
  ): Value[] {
    const outer = this.scope;
    this.scope = { nodes: place.nodes, values: new Map(), inLoop: outer.inLoop || owner.kind !== "cond" };
    this.recorder.enter(owner);
    for (const [i, parameter] of parameters.entries())
      if (parameter) this.scope.values.set(parameter, [values[i]]);
    for (const node of inOrder(nodes)) {
      if (!this.scope.values.has(node)) this.add(node);
      else
        this.push(node, create(NODE, { opType: "Identity", inputs: [this.valueOf(node)] }), [
          this.nameFor(node),
        ]);
    }
    const written = results.map((result) => this.valueOf(result));
    this.scope = outer;
    return written;
  }

  private freshName(wanted: string): string {
    let name = wanted;
    while (this.names.has(name)) name += "_";
    this.names.add(name);
    return name;
  }

  private addSource(node: Node): void {
    const { kind, controlInputs } = node;
    const name = this.nameFor(node);
    const metadata = controlInputs.length ? [] : this.recorder.record(node);
    this.scope.values.set(node, [name]);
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
      this.scope.nodes.push({ ...proto, name, metadata });
    }
    if (!controlInputs.length) return;

    const output = this.freshName(`${name}/after`);
    const inputs = [name, ...controlInputs.map((control) => this.valueOf(control))];
    const body = new Body(node, []);
    const results = [body.op("Identity", ["input0"])];
    this.push(node, this.call("after", body.nodes, 1, inputs, results), [output]);
  }

  private operation(node: Node): NodeProto {
    const { attributes, stream } = rawNode(node);
    const inputs = [...this.inputsOf(node), ...node.controlInputs.map((control) => this.valueOf(control))];
    const rule = ruleFor(node.kind);
    if (!rule) return create(NODE, { domain: DOMAIN, opType: node.kind, inputs });

    const body = new Body(node, attributes, this.recorder.streams[stream]);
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
      this.scope.nodes.push({ ...constant, outputs: [name] });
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
  const whole = fetches.find((node) => outputsOf(node).length || node.bodies.length);
  if (whole) {
    const problem = `Cannot export ${whole.name}, which has no value of its own. Export its ${outputsOf(whole).join(" or ") || "outputs"}.`;
    throw new LazygradError("argument", problem, { node: whole });
  }
  const nodes = nodesToExport(fetches);
  const all = withBodies(nodes);
  requireWritable(all);
  const writer = new ModelWriter(all);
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
