// Reads which weight each use stands for in a model from torch.onnx.export's default exporter. That exporter
// stores literals and buffers as initializers, merges equal ones, and drops biases of zeros. Its metadata has
// what came before: the module's tensors, what was folded from which, and the call behind each node.
import { type Tensor, zeros } from "../../../index.ts";
import type { GraphProto } from "../../proto/messages.ts";
import { lookUp } from "../../records.ts";
import type { Step } from "../steps.ts";
import { type Initializer, setApart, type Use } from "./uses.ts";

const SIGNATURE = "pkg.torch.export.ExportedProgram.graph_signature";
const KIND = "pkg.torch.export.graph_signature.InputSpec.kind";
const FOLDED_FROM = "pkg.onnxscript.optimizer.folded_from";
const CALL = "pkg.torch.onnx.fx_node";

/** A parameter, buffer or constant tensor of the module. */
interface Held {
  name: string;
  isParameter: boolean;
}

/** The arguments in "%y : ... call_function[target=f](args = (%x, [4, 4], %p_weight, None), kwargs = {})". */
function argumentsOf(call: string): string[] {
  const list = call.slice(call.indexOf("args = (") + "args = (".length, call.lastIndexOf("), kwargs"));
  return list.match(/\[[^[\]]*\]|[^\s,[\]]+/g) ?? [];
}

/** That exporter's nodes have names such as "node_linear", which outlast its metadata. */
export function isTorchExport(producer: string, { metadata, nodes }: GraphProto): boolean {
  if (lookUp(metadata, SIGNATURE) !== undefined) return true;
  return producer === "pytorch" && nodes.some(({ name }) => name.startsWith("node_"));
}

export class TorchExport {
  /** By the name that calls know them by, such as "%p_fc_weight". */
  private readonly held = new Map<string, Held>();
  private readonly parameters = new Set<string>();
  private readonly others = new Set<string>();
  private readonly foldedFrom = new Map<string, string[]>();
  private readonly isSigned: boolean;

  constructor({ metadata, valueInfo }: GraphProto) {
    const signature = lookUp(metadata, SIGNATURE) ?? "";
    for (const [, argument, kind, name] of signature.matchAll(/^(\w+): (\w+) target='([^'\n]*)'/gm)) {
      this.held.set(`%${argument}`, { name, isParameter: kind === "PARAMETER" });
      this.note(name, kind);
    }
    this.isSigned = this.held.size > 0;
    for (const { name, metadata } of valueInfo) {
      const [kind, sources] = [lookUp(metadata, KIND), lookUp(metadata, FOLDED_FROM)];
      if (kind) this.note(name, kind);
      if (sources)
        this.foldedFrom.set(
          name,
          Array.from(sources.matchAll(/'([^']*)'/g), ([, source]) => source),
        );
    }
  }

  private note(name: string, kind: string): void {
    (kind === "PARAMETER" ? this.parameters : this.others).add(name);
  }

  /** With no signature to list them, parameters are known by their dots: "fc.weight". */
  private isParameter(name: string): boolean {
    return this.parameters.has(name) || (!this.isSigned && !this.others.has(name) && name.includes("."));
  }

  private sourcesOf({ name }: Initializer): string[] {
    return this.foldedFrom.get(name) ?? [name];
  }

  private isFromParameter(initializer: Initializer): boolean {
    const { name, value } = initializer;
    if (this.sourcesOf(initializer).some((source) => this.isParameter(source))) return true;
    // Fusing two ops leaves tensors with no record, and so does a plain number.
    return !this.foldedFrom.has(name) && !this.others.has(name) && (value.size > 1 || name.includes("."));
  }

  /** The bias that a step lacks because it was all zeros. */
  droppedBias({ opType, inputs, attributes, metadata }: Step, weights: Tensor | undefined) {
    if ((opType !== "Gemm" && opType !== "Conv") || inputs[2] || !weights) return undefined;
    const call = lookUp(metadata, CALL) ?? "";
    const bias = this.held.get(argumentsOf(call)[2]);
    if (!bias?.isParameter || call.includes("aten.addmm")) return undefined;
    const outputsFirst = opType === "Conv" || attributes.some(({ name, int }) => name === "transB" && int);
    return {
      name: bias.name,
      value: zeros(weights.shape.slice(outputsFirst ? 0 : 1).slice(0, 1), { dtype: weights.dtype }),
    };
  }

  attribute(uses: Use[]): void {
    const byCall = new Map<string, Use[]>();
    for (const use of uses) {
      const call = lookUp(use.step.metadata, CALL);
      if (!call) continue;
      if (!byCall.has(call)) byCall.set(call, []);
      byCall.get(call)?.push(use);
    }
    const matched = new Set([...byCall].flatMap(([call, group]) => this.match(call, group)));
    const known = new Set([...matched].filter(({ weight }) => weight).map(({ initializer }) => initializer));
    for (const use of uses) if (!matched.has(use)) this.guess(use, known.has(use.initializer));
  }

  /** Pairs the uses in the nodes of one call with the module's tensors among its arguments. Gives those it paired. */
  private match(call: string, uses: Use[]): Use[] {
    const isFused = call.includes("batch_norm") && uses[0].step.opType !== "BatchNormalization";
    const free = (call.match(/%\w+/g) ?? [])
      .flatMap((argument) => this.held.get(argument) ?? [])
      .filter(({ isParameter }) => isParameter || !isFused);
    const paired: Use[] = [];
    const pair = (use: Use, place: number) => {
      const [{ name, isParameter }] = free.splice(place, 1);
      use.weight = isParameter ? name : null;
      use.parameter = use.weight ?? undefined;
      use.isAsDeclared = !this.foldedFrom.has(use.initializer.name) && !isFused;
      paired.push(use);
    };
    // A call may read one weight several times, as a recurrent layer does for each gate.
    const firsts = new Map(uses.toReversed().map((use) => [use.initializer, use]));
    const firstOf = (use: Use) => (use.initializer.isUniform ? use : (firsts.get(use.initializer) as Use));
    const merged = uses.filter((use) => {
      if (firstOf(use) !== use) return false;
      const sources = this.sourcesOf(use.initializer);
      const place = free.findIndex(({ name }) => sources.includes(name));
      if (place >= 0) pair(use, place);
      return place < 0 && (this.others.has(use.initializer.name) || this.isFromParameter(use.initializer));
    });
    // The rest were merged into others. A call's own literals come before its weights, so pair from the end.
    for (const use of merged.reverse()) if (free.length) pair(use, free.length - 1);
    const repeats = uses.filter((use) => firstOf(use) !== use && paired.includes(firstOf(use)));
    for (const use of repeats) {
      const { weight, parameter, isAsDeclared } = firstOf(use);
      Object.assign(use, { weight, parameter, isAsDeclared });
    }
    return [...paired, ...repeats];
  }

  /** For a use that its call does not name. `isKnown` says that another use was shown to be a weight. */
  private guess(use: Use, isKnown: boolean): void {
    const { initializer, step, input } = use;
    const call = lookUp(step.metadata, CALL);
    if (!this.isFromParameter(initializer)) use.weight = null;
    else if (!initializer.isUniform || initializer.uses.length === 1) this.keepWhole(use);
    else if (!call) {
      if (initializer.value.size > 1) setApart(use);
      else if (isKnown) use.weight = null;
    } else {
      // It is a value folded from parameters, unless the call was given a number or made the tensor itself.
      const argument = argumentsOf(call)[input] ?? "";
      const isLiteral = !argument.includes("%") || /^%(ones|zeros|full|scalar_tensor)/.test(argument);
      use.weight = isLiteral && !call.includes(`%${initializer.name},`) ? null : argument;
    }
  }

  /** Joins the uses that were paired with the parameter which the initializer came from. */
  private keepWhole(use: Use): void {
    const sources = this.sourcesOf(use.initializer).filter((source) => this.isParameter(source));
    if (sources.length === 1) use.weight = use.parameter = sources[0];
  }
}
