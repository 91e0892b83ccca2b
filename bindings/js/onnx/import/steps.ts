// Turns a model's nodes into a flat list in running order, with its local functions written out.
import { LazygradError } from "../../base/errors.ts";
import { needsFirst } from "../../base/needs-first.ts";
import { formatError } from "../errors.ts";
import type {
  AttributeProto,
  FunctionProto,
  GraphProto,
  ModelProto,
  NodeProto,
  Opset,
} from "../proto/messages.ts";

const MAX_STEPS = 500_000;
const LINKS_A_STEP = 4;
const BYTES_A_STEP = 4096;
const MAX_CALL_DEPTH = 64;

export interface Step extends NodeProto {
  /** The version of the standard ops where the node was written, if they are imported there. */
  opset: number | undefined;
}

export function isStandard(domain: string): boolean {
  return domain === "" || domain === "ai.onnx";
}

/** Of several versions of one domain, the standard says that the highest counts. */
export function highestVersion(opsets: Opset[], isWanted = isStandard): number | undefined {
  const versions = opsets.filter(({ domain }) => isWanted(domain)).map(({ version }) => version);
  return versions.length ? versions.reduce((a, b) => Math.max(a, b)) : undefined;
}

/** A node with many links, long names or large attributes counts as several. */
function weightOf({ name, domain, opType, overload, inputs, outputs, attributes }: NodeProto): number {
  const texts = [name, domain, opType, overload, ...inputs, ...outputs];
  const lists = attributes.flatMap(({ tensor, ints, floats }) => [tensor?.rawData ?? [], ints, floats]);
  const bytes = [...texts, ...lists].reduce((sum, { length }) => sum + length, 0);
  const links = inputs.length + outputs.length + attributes.length;
  return Math.max(1, links / LINKS_A_STEP, bytes / BYTES_A_STEP);
}

class Inliner {
  readonly steps: Step[] = [];
  private readonly functions = new Map<string, FunctionProto>();
  private readonly sizes = new Map<FunctionProto, number>();
  private readonly names: Set<string>;

  constructor(model: ModelProto, graph: GraphProto, given: Set<string>) {
    for (const fn of model.functions) this.functions.set(`${fn.domain}\0${fn.name}\0${fn.overload}`, fn);
    this.names = new Set([...given, ...graph.nodes.flatMap((node) => node.outputs)]);
  }

  private callee({ domain, opType, overload }: NodeProto): FunctionProto | undefined {
    return this.functions.get(`${domain}\0${opType}\0${overload}`);
  }

  /** Counted before anything is written out, as a few nested calls can stand for billions of nodes. */
  size(nodes: NodeProto[], depth: number): number {
    let total = 0;
    for (const node of nodes) {
      total += weightOf(node);
      const fn = this.callee(node);
      if (!fn) continue;
      if (depth === MAX_CALL_DEPTH) {
        throw formatError(
          `the function "${fn.name}" calls itself, or calls nest over ${MAX_CALL_DEPTH} deep`,
        );
      }
      const size =
        this.sizes.get(fn) ?? fn.inputs.length + fn.outputs.length + this.size(fn.nodes, depth + 1);
      this.sizes.set(fn, size);
      total += size + fn.defaults.length;
    }
    return total;
  }

  add(node: NodeProto, opset: number | undefined, depth: number): void {
    const fn = this.callee(node);
    if (!fn) {
      this.steps.push({ ...node, opset });
      return;
    }
    if (depth === MAX_CALL_DEPTH) throw formatError(`function calls nest over ${MAX_CALL_DEPTH} deep`);
    const bound = new Map(fn.inputs.map((name, i) => [name, node.inputs[i] ?? ""]));
    const passedOn: [string, string][] = [];
    fn.outputs.forEach((name, i) => {
      const earlier = bound.get(name);
      if (!node.outputs[i]) return;
      if (earlier === undefined) bound.set(name, node.outputs[i]);
      else passedOn.push([earlier, node.outputs[i]]);
    });
    const rename = (name: string) => {
      if (name && !bound.has(name))
        bound.set(name, this.freshName(`${(node.name || fn.name).slice(-200)}/${name}`));
      return bound.get(name) ?? "";
    };
    const supplied = new Map([...fn.defaults, ...node.attributes].map((value) => [value.name, value]));
    const resolve = (attribute: AttributeProto) => {
      const value = attribute.reference ? supplied.get(attribute.reference) : attribute;
      return value ? [{ ...value, name: attribute.name }] : [];
    };
    const innerOpset = highestVersion(fn.opsets) ?? opset;
    for (const inner of fn.nodes) {
      const [inputs, outputs] = [inner.inputs.map(rename), inner.outputs.map(rename)];
      const attributes = inner.attributes.flatMap(resolve);
      this.add({ ...inner, inputs, outputs, attributes }, innerOpset, depth + 1);
    }
    for (const [input, output] of passedOn) {
      this.steps.push({ ...node, domain: "", opType: "Identity", inputs: [input], outputs: [output], opset });
    }
  }

  private freshName(wanted: string): string {
    let name = wanted;
    for (let n = this.names.size; this.names.has(name); n++) name = `${wanted}_${n}`;
    this.names.add(name);
    return name;
  }
}

/** The standard asks for sorted nodes, but edited models often lack that. A sorted list keeps its order. */
function sorted(steps: Step[], given: Set<string>): Step[] {
  const makers = new Map<string, Step>();
  for (const step of steps) {
    for (const name of step.outputs.filter(Boolean)) {
      if (makers.has(name) || given.has(name)) throw formatError(`the model defines "${name}" twice`);
      makers.set(name, step);
    }
  }
  return needsFirst(steps, (step, open) =>
    step.inputs.flatMap((name) => {
      if (!name || given.has(name)) return [];
      const maker = makers.get(name);
      if (!maker) throw formatError(`a ${step.opType} node reads "${name}", which the model does not define`);
      if (open.has(maker)) throw formatError(`the model has a cycle: "${name}" depends on itself`);
      return maker;
    }),
  );
}

/** `given` has the names of the graph's inputs and initializers. */
export function stepsOf(model: ModelProto, graph: GraphProto, given: Set<string>): Step[] {
  const inliner = new Inliner(model, graph, given);
  if (inliner.size(graph.nodes, 0) > MAX_STEPS) {
    throw new LazygradError(
      "limit",
      `the model has more than ${MAX_STEPS} nodes, counting those in functions`,
    );
  }
  const opset = highestVersion(model.opsets);
  for (const node of graph.nodes) inliner.add(node, opset, 0);
  return sorted(inliner.steps, given);
}
