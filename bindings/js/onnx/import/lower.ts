// Imports a standard model by lowering each of its ops onto ours.

import {
  controlDependencies,
  defaultGraph,
  type Node,
  placeholder,
  type Tensor,
  variable,
} from "../../index.ts";
import { building, onceMerged } from "../../internal.ts";
import { formatError, reading } from "../errors.ts";
import type { GraphProto, ModelProto, TensorProto } from "../proto/messages.ts";
import { externalLocation, isFloatType, readTensor } from "../proto/tensors.ts";
import { type Assumption, assumedItems, assumptionFor, guardFor } from "./assumptions.ts";
import { Builder } from "./builder.ts";
import { storeFilter } from "./channels.ts";
import { declaredType, type Request } from "./inputs.ts";
import { Lowering } from "./lowering.ts";
import { densify } from "./sources.ts";
import { readsOf, type Step, stepsOf, storedNames, withNested } from "./steps.ts";
import type { Subgraphs } from "./subgraphs.ts";
import { Role } from "./training/roles.ts";
import { recoverWeights } from "./training/weights.ts";

/** The standard's ops for quantised values, and those that onnxruntime's quantiser adds. */
const QUANTISED = /[Qq]uantize|^QLinear|^QOrdered|^Q(Attention|Gemm|MoE)$|Integer|^MatMul(NBits|Bnb4|FpQ4)/;

function refuseQuantised(steps: Step[]): void {
  const step = steps.find(({ opType }) => QUANTISED.test(opType));
  if (!step) return;
  throw formatError(
    `it is quantised (it has ${step.opType}), which lazygrad does not support; use its float32 or float16 file`,
  );
}

/** The caller's node for an input, held to the sizes that the model declares. */
function borrowed(b: Builder, name: string, node: Node, shape: (number | null)[] | null): Node {
  const x = b.borrow(name, node);
  if (!shape || (x.shape && shape.every((size, axis) => size === null || size === x.shape?.[axis]))) return x;
  const sizes = shape.map((size, axis) => size ?? b.dim(x, axis));
  return b.reshape(b.apply("same_shape", [x, b.full(sizes, 0, x.dtype)]), sizes);
}

function weight(value: Tensor, role: number): Node {
  // An infinity is a mask, not a weight.
  return variable(value, {
    trainable: role === Role.weight && (value.data as Float32Array).every(Number.isFinite),
  });
}

/** The float initializers that can be read. The others are reported with all else that is unsupported. */
function readFloats(initializers: TensorProto[]): Map<string, Tensor> {
  const floats = new Map<string, Tensor>();
  for (const proto of initializers) {
    if (isFloatType(proto.dataType) && (proto.rawData || externalLocation(proto) === undefined))
      floats.set(
        proto.name,
        reading(`the initializer "${proto.name}"`, () => readTensor(proto)),
      );
  }
  return floats;
}

function unreadTensors({ outputs }: GraphProto, stored: ReadonlySet<string>, steps: Step[]): Set<string> {
  const constants = steps.flatMap(({ opType, outputs }) => (opType === "Constant" ? outputs : []));
  const unread = new Set([...stored, ...constants]);
  for (const step of steps) for (const name of readsOf(step)) unread.delete(name);
  for (const { name } of outputs) unread.delete(name);
  return unread;
}

function build(
  model: ModelProto,
  proto: GraphProto,
  subgraphs: Subgraphs,
  request: Request,
  builder: Builder,
  sizing?: { name: string; assumption: Assumption },
): Map<string, Node> {
  const { pins, nodes, trains } = request;
  const { steps, initializers, sparseInitializers } = stepsOf(model, proto, subgraphs);
  const dense = initializers.filter(({ name }) => !pins.has(name) && !nodes.has(name));
  const stored = new Set(storedNames({ initializers: dense, sparseInitializers }));
  const inputs = proto.inputs.filter(({ name }) => !stored.has(name));
  const given = new Set([...stored, ...inputs.map(({ name }) => name)]);
  if (given.has("") || given.size < dense.length + sparseInitializers.length + inputs.length) {
    throw formatError("the model has an input or initializer with no name, or two with the same name");
  }
  const all = withNested(steps);
  refuseQuantised(all);
  const names = new Set([...given, ...all.flatMap(({ outputs }) => outputs)]);
  const unread = unreadTensors(proto, stored, all);
  const floats = trains && readFloats(dense);
  const weights = floats && recoverWeights(model, proto, all, floats, names);

  const lowering = new Lowering(builder, model.producer, names, unread);
  for (const input of inputs) {
    lowering.define("the input", [input.name], () => {
      const [{ shape, dtype }, pinned] = [declaredType(input), pins.get(input.name)];
      const node = nodes.get(input.name);
      if (node) return borrowed(builder, input.name, node, shape);
      return pinned ? builder.constant(pinned) : builder.input(input.name, placeholder(shape, { dtype }));
    });
  }
  const filters = new Set(
    all.flatMap(({ opType, inputs }) => (/^Conv(Transpose)?$/.test(opType) ? inputs[1] : [])),
  );
  const hold = (name: string, value: Tensor) =>
    filters.has(name) ? storeFilter(builder, value) : builder.constant(value);
  for (const proto of dense.filter(({ name }) => !floats?.has(name)))
    lowering.define("the initializer", [proto.name], () => hold(proto.name, readTensor(proto)));
  for (const [name, value] of weights?.values ?? []) {
    const role = trains?.(name) ? (weights?.roles.get(name) ?? Role.weight) : Role.statistic;
    const isFixed = role === Role.statistic || role === Role.size;
    lowering.define("the initializer", [name], () =>
      isFixed ? hold(name, value) : builder.source(weight(value, role), value),
    );
  }
  for (const [name, origin] of weights?.origins ?? []) {
    const node = lowering.values.get(name);
    if (node) onceMerged.set(node, origin === null ? null : (lowering.values.get(origin) ?? null));
  }
  for (const sparse of sparseInitializers) {
    lowering.define("the initializer", [sparse.values?.name ?? ""], () => densify(builder, sparse));
  }
  const addSteps = () => {
    for (const step of [...(weights?.ties ?? []), ...steps]) lowering.add(step);
  };
  if (sizing) {
    const [input, assumption] = [lowering.read(sizing.name), sizing.assumption];
    builder.assume = (node) => assumedItems(builder, node, input, assumption);
    controlDependencies([guardFor(new Builder(), input, assumption)], addSteps);
  } else addSteps();

  if (!lowering.unsupported.size) return lowering.values;
  const list = [...lowering.unsupported].map(([feature, place]) => `${feature} (at "${place}")`);
  throw formatError(`lazygrad does not support ${list.join(", ")}`);
}

/** Builds the model in the default graph, and gives the node for each ONNX value. */
export function lower(
  model: ModelProto,
  proto: GraphProto,
  subgraphs: Subgraphs,
  request: Request,
): Map<string, Node> {
  const builder = new Builder();
  try {
    return building(defaultGraph(), () => build(model, proto, subgraphs, request, builder));
  } catch (error) {
    const name = builder.unpinned;
    if (name === undefined || request.nodes.has(name)) throw error;
    const assumption = assumptionFor(proto, name, (loose, pin) => {
      const aside = { pins: new Map([...request.pins, [name, pin]]), nodes: new Map(), trains: undefined };
      return build(model, loose, subgraphs, aside, new Builder());
    });
    if (!assumption) throw error;
    return build(model, proto, subgraphs, request, new Builder(), { name, assumption });
  }
}
