// Gives a model that is imported for training the weights that it had before it was exported: merged ones
// come apart, a transposed copy is tied to its original again, and literals are marked to stay still.
import type { Tensor } from "../../../index.ts";
import { type GraphProto, type ModelProto, NODE } from "../../proto/messages.ts";
import { create } from "../../proto/wire.ts";
import type { Step } from "../steps.ts";
import { attributeByValue, attributeTorchScript } from "./plain.ts";
import { Role, rolesOf } from "./roles.ts";
import { findTies } from "./ties.ts";
import { isTorchExport, TorchExport } from "./torch-export.ts";
import { findUses, type Initializer, type Use } from "./uses.ts";

export interface Weights {
  /** The steps that make the transposed copies of tied weights. */
  ties: Step[];
  /** The float initializers, with more for the weights that came apart, and none for those that were tied. */
  values: Map<string, Tensor>;
  roles: Map<string, number>;
  /** For each value that the file lacks, the initializer that it is a copy of, if any. */
  origins: Map<string, string | null>;
}

class Rewriter {
  /** The strongest role that each may have: the model's own stay variables, and copies become constants. */
  readonly literals = new Map<string, number>();
  readonly origins = new Map<string, string | null>();

  constructor(
    readonly values: Map<string, Tensor>,
    private readonly names: Set<string>,
  ) {}

  add(wanted: string, value: Tensor): string {
    let name = wanted;
    for (let n = this.names.size; this.names.has(name); n++) name = `${wanted}_${n}`;
    this.names.add(name);
    this.values.set(name, value);
    this.origins.set(name, null);
    return name;
  }

  /** The initializer stays with the weight of its own name, or else the first to read it itself. The others get copies. */
  separate({ name, value, uses }: Initializer): void {
    const trained = uses.filter(({ weight }) => weight);
    const keeper =
      trained.find(({ weight }) => weight === name) ??
      trained.find(({ step }) => step.opType !== "Identity") ??
      trained[0] ??
      uses[0];
    if (keeper?.weight === null) this.literals.set(name, Role.setting);
    const homes = new Map([[keeper?.weight, name]]);
    for (const use of uses) {
      const home = homes.get(use.weight) ?? this.copyFor(use, value);
      if (use.weight === null && home !== name) this.literals.set(home, Role.statistic);
      homes.set(use.weight, home);
      if (home !== name) this.origins.set(home, name);
      use.step.inputs[use.input] = home;
    }
  }

  private copyFor({ step, weight, parameter, isAsDeclared, initializer }: Use, value: Tensor): string {
    if (step.opType !== "Identity" || !step.outputs[0]) {
      const made = `${initializer.name}/${weight === null ? "literal" : "copy"}`;
      return this.add(isAsDeclared ? (parameter ?? made) : made, value);
    }
    step.isDropped = true;
    this.values.set(step.outputs[0], value);
    return step.outputs[0];
  }
}

/** `floats` has the float initializers, and `names` all values of the model. It and the steps are changed. */
export function recoverWeights(
  { producer }: ModelProto,
  graph: GraphProto,
  steps: Step[],
  floats: ReadonlyMap<string, Tensor>,
  names: Set<string>,
): Weights {
  const rewriter = new Rewriter(new Map(floats), names);
  const { values } = rewriter;
  const torchExport = isTorchExport(producer, graph) ? new TorchExport(graph) : undefined;
  for (const step of steps) {
    const bias = torchExport?.droppedBias(step, values.get(step.inputs[1]));
    // A layer that is called twice lacks the same bias twice.
    if (bias) step.inputs[2] = values.has(bias.name) ? bias.name : rewriter.add(bias.name, bias.value);
  }

  const { initializers, uses } = findUses(values, steps);
  if (torchExport) torchExport.attribute(uses);
  else if (producer === "pytorch" && steps.some(({ name }) => name)) attributeTorchScript(uses, steps);
  else if (producer !== "lazygrad") attributeByValue(uses);
  for (const initializer of initializers.values()) rewriter.separate(initializer);

  const ties = findTies([...initializers.values()]).map(([copy, original]): Step => {
    values.delete(copy.name);
    const node = create(NODE, { opType: "Transpose", inputs: [original.name], outputs: [copy.name] });
    return { ...node, opset: copy.uses[0].step.opset };
  });
  const rewritten = [...ties, ...steps.filter((step) => !step.isDropped)];
  const roles = rolesOf(rewritten);
  for (const [name, most] of rewriter.literals) {
    const role = roles.get(name) ?? most;
    if (role !== Role.size) roles.set(name, Math.min(role, most));
  }
  return { ties, values, roles, origins: rewriter.origins };
}
