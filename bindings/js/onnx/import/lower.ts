// Imports a standard model by lowering each of its ops onto ours.
import { constant, type Node, placeholder, type Tensor, variable } from "../../index.ts";
import { formatError, reading, Unsupported } from "../errors.ts";
import type { GraphProto, ModelProto, TensorProto } from "../proto/messages.ts";
import { externalLocation, isFloatType, readTensor } from "../proto/tensors.ts";
import { DOMAIN } from "../records.ts";
import { Builder } from "./builder.ts";
import { Call, Skipped } from "./call.ts";
import { inAnyLayout } from "./channels.ts";
import { declaredType, type Pins } from "./inputs.ts";
import { RULES } from "./rules.ts";
import { densify } from "./sources.ts";
import { isStandard, type Step, stepsOf } from "./steps.ts";
import { Role } from "./training/roles.ts";
import { recoverWeights } from "./training/weights.ts";
import { checkVersion } from "./versions.ts";

class Lowering {
  readonly values = new Map<string, Node>();
  /** What cannot be imported, with the first place where it was met. */
  readonly unsupported = new Map<string, string>();
  readonly builder = new Builder();

  /** `reserved` has the names of all the model's values, and `unread` those of stored tensors that nothing reads. */
  constructor(
    private readonly producer: string,
    private readonly reserved: ReadonlySet<string>,
    private readonly unread: ReadonlySet<string>,
  ) {}

  /** Makes the nodes for some values of the model. Past something unsupported, it goes on to find the rest. */
  define(what: string, names: string[], make: () => Node | (Node | undefined)[]): void {
    const place = names.find(Boolean) ?? "";
    reading(`${what} "${place}"`, () => {
      try {
        this.name(names, [make()].flat());
      } catch (error) {
        if (error instanceof Skipped) return;
        if (!(error instanceof Unsupported)) throw error;
        if (this.unread.has(place)) return;
        const feature = error.message ? `${what} with ${error.message}` : what;
        if (!this.unsupported.has(feature)) this.unsupported.set(feature, place);
      } finally {
        this.builder.added.length = 0;
      }
    });
  }

  /** Each value gets a node of its own under its name, and the helpers go into a scope of that name. */
  private name(names: string[], results: (Node | undefined)[]): void {
    const { builder } = this;
    const fresh = new Set(builder.added);
    const named = new Map<Node, string>();
    names.forEach((name, i) => {
      let node = results[i];
      if (!name) return;
      if (!node) throw formatError(`it has no output ${i}`);
      if (!fresh.delete(node)) node = inAnyLayout(builder, [node], (x) => builder.apply("identity", x));
      named.set(node, name);
    });
    const scope = names.find(Boolean);
    // Helpers move first, because a default name such as "add_3" may be one that a value needs.
    for (const node of builder.added) {
      if (scope && (!named.has(node) || this.reserved.has(node.name))) this.moveInto(scope, node);
    }
    for (const [node, name] of named) this.values.set(name, node.named(name));
  }

  private moveInto(scope: string, node: Node): void {
    let name = `${scope}/${node.kind}`;
    // The name that results may have a suffix, so it is the one to check.
    while (this.reserved.has(node.named(name).name)) name += "_";
  }

  add(step: Step): void {
    const { domain, opType, opset } = step;
    const rule = isStandard(domain) ? RULES.get(opType) : undefined;
    this.define(isStandard(domain) ? opType : `${domain}.${opType}`, step.outputs, () => {
      if (!rule) throw new Unsupported(domain === DOMAIN ? "changes made by another tool" : "");
      return rule(new Call(step, checkVersion(opType, opset), this.producer, this.values), this.builder);
    });
  }
}

function initializer(value: Tensor, role: number): Node {
  if (role === Role.statistic || role === Role.size) return constant(value);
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
  for (const { inputs } of steps) for (const name of inputs) unread.delete(name);
  for (const { name } of outputs) unread.delete(name);
  return unread;
}

/** Builds the model in the default graph, and gives the node for each ONNX value. */
export function lower(
  model: ModelProto,
  proto: GraphProto,
  pins: Pins,
  trainable: boolean,
): Map<string, Node> {
  const dense = proto.initializers.filter(({ name }) => !pins.has(name));
  const stored = new Set(
    [...dense, ...proto.sparseInitializers.map(({ values }) => values)].map((value) => value?.name ?? ""),
  );
  const inputs = proto.inputs.filter(({ name }) => !stored.has(name));
  const given = new Set([...stored, ...inputs.map(({ name }) => name)]);
  if (given.has("") || given.size < dense.length + proto.sparseInitializers.length + inputs.length) {
    throw formatError("the model has an input or initializer with no name, or two with the same name");
  }
  const written = stepsOf(model, proto, given);
  const names = new Set([...given, ...written.flatMap(({ outputs }) => outputs)]);
  const floats = trainable ? readFloats(dense) : undefined;
  const weights = floats && recoverWeights(model, proto, written, floats, names);

  const lowering = new Lowering(model.producer, names, unreadTensors(proto, stored, written));
  const { builder } = lowering;
  for (const input of inputs) {
    lowering.define("the input", [input.name], () => {
      const [{ shape, dtype }, pinned] = [declaredType(input), pins.get(input.name)];
      return pinned ? builder.constant(pinned) : builder.source(placeholder(shape, { dtype }));
    });
  }
  for (const proto of dense.filter(({ name }) => !floats?.has(name)))
    lowering.define("the initializer", [proto.name], () => builder.constant(readTensor(proto)));
  for (const [name, value] of weights?.values ?? []) {
    const role = weights?.roles.get(name) ?? Role.weight;
    lowering.define("the initializer", [name], () => builder.source(initializer(value, role), value));
  }
  for (const sparse of proto.sparseInitializers) {
    lowering.define("the initializer", [sparse.values?.name ?? ""], () => densify(builder, sparse));
  }
  for (const step of weights?.steps ?? written) lowering.add(step);

  if (!lowering.unsupported.size) return lowering.values;
  const list = [...lowering.unsupported].map(([feature, place]) => `${feature} (at "${place}")`);
  throw formatError(`lazygrad does not support ${list.join(", ")}`);
}
