// Turns a model's nodes into a flat list in running order, with its local functions written out.
// Each subgraph becomes such a list too, and its values get names that no other in the model has.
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
  ValueInfoProto,
} from "../proto/messages.ts";
import type { Subgraphs } from "./subgraphs.ts";

export const MAX_STEPS = 500_000;
const LINKS_A_STEP = 4;
const BYTES_A_STEP = 4096;
const MAX_CALL_DEPTH = 64;

export interface Step extends NodeProto {
  /** The version of the standard ops where the node was written, if they are imported there. */
  opset: number | undefined;
  /** Its subgraphs, by attribute. */
  blocks?: Map<string, Block>;
  /** Set on an Identity whose output has become a weight of its own. */
  isDropped?: boolean;
}

export interface Block {
  inputs: ValueInfoProto[];
  outputs: string[];
  steps: Step[];
  /** The outer values that it reads. */
  captures: string[];
}

/** Where nodes are being written out. */
interface Scope {
  rename(name: string): string;
  /** Gives an attribute the value that it refers to, if any. */
  resolve(attribute: AttributeProto): AttributeProto[];
  opset: number | undefined;
  depth: number;
  steps: Step[];
}

/** The stored tensors of a model, those of its subgraphs included. */
type Stored = Pick<GraphProto, "initializers" | "sparseInitializers">;

function blocksOf({ blocks }: Step): Block[] {
  return blocks ? [...blocks.values()] : [];
}

/** The steps, each after those of its subgraphs. */
export function withNested(steps: Step[]): Step[] {
  return steps.flatMap((step) => [...blocksOf(step).flatMap((block) => withNested(block.steps)), step]);
}

/** The values that a step reads, itself or in its subgraphs. */
export function readsOf(step: Step): string[] {
  return [...step.inputs, ...blocksOf(step).flatMap(({ captures }) => captures)].filter(Boolean);
}

export function storedNames({ initializers, sparseInitializers }: Stored): string[] {
  return [...initializers, ...sparseInitializers.map(({ values }) => values)].map(
    (value) => value?.name ?? "",
  );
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

function definedIn(graph: GraphProto): string[] {
  const made = graph.nodes.flatMap(({ outputs }) => outputs);
  return [...graph.inputs.map(({ name }) => name), ...storedNames(graph), ...made].filter(Boolean);
}

class Inliner {
  readonly stored: Stored;
  private readonly functions = new Map<string, FunctionProto>();
  private readonly sizes = new Map<FunctionProto, number>();
  private readonly names: Set<string>;

  constructor(
    model: ModelProto,
    graph: GraphProto,
    private readonly subgraphs: Subgraphs,
  ) {
    for (const fn of model.functions) this.functions.set(`${fn.domain}\0${fn.name}\0${fn.overload}`, fn);
    this.names = new Set(definedIn(graph));
    this.stored = {
      initializers: [...graph.initializers],
      sparseInitializers: [...graph.sparseInitializers],
    };
  }

  private callee({ domain, opType, overload }: NodeProto): FunctionProto | undefined {
    return this.functions.get(`${domain}\0${opType}\0${overload}`);
  }

  private graphsOf({ attributes }: NodeProto): [string, GraphProto][] {
    return attributes.flatMap(({ name, graph: bytes }) => {
      const graph = bytes && this.subgraphs.get(bytes);
      return graph ? [[name, graph]] : [];
    });
  }

  /** Counted before anything is written out, as a few nested calls can stand for billions of nodes. */
  size(nodes: NodeProto[], depth: number): number {
    let total = 0;
    for (const node of nodes) {
      total += weightOf(node);
      for (const [, graph] of this.graphsOf(node))
        total +=
          this.size(graph.nodes, depth + 1) +
          graph.inputs.length +
          graph.outputs.length +
          storedNames(graph).length;
      const fn = this.callee(node);
      if (!fn) continue;
      if (depth >= MAX_CALL_DEPTH) {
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

  add(written: NodeProto, scope: Scope): void {
    const [inputs, outputs] = [written.inputs.map(scope.rename), written.outputs.map(scope.rename)];
    const node = { ...written, inputs, outputs, attributes: written.attributes.flatMap(scope.resolve) };
    const [fn, graphs] = [this.callee(node), this.graphsOf(node)];
    if (fn && graphs.length) throw formatError(`the function "${fn.name}" is given a graph`);
    if (fn) this.call(node, fn, scope);
    else {
      const blocks = graphs.map(([name, graph]) => [name, this.block(graph, scope)] as const);
      scope.steps.push({ ...node, opset: scope.opset, blocks: blocks.length ? new Map(blocks) : undefined });
    }
  }

  private block(graph: GraphProto, outer: Scope): Block {
    const own = new Map([...new Set(definedIn(graph))].map((name) => [name, this.freshName(name)]));
    const rename = (name: string) => own.get(name) ?? outer.rename(name);
    const renamed = <Named extends { name: string }>(value: Named) => ({
      ...value,
      name: rename(value.name),
    });
    for (const value of graph.initializers) this.stored.initializers.push(renamed(value));
    for (const sparse of graph.sparseInitializers)
      this.stored.sparseInitializers.push({ ...sparse, values: sparse.values && renamed(sparse.values) });
    const scope: Scope = { ...outer, rename, depth: outer.depth + 1, steps: [] };
    for (const node of graph.nodes) this.add(node, scope);

    const stored = new Set(storedNames(graph));
    const inputs = graph.inputs.filter(({ name }) => !stored.has(name)).map(renamed);
    const outputs = graph.outputs.map(({ name }) => rename(name));
    const inner = new Set([
      ...inputs.map(({ name }) => name),
      ...scope.steps.flatMap((step) => step.outputs),
    ]);
    const captures = [...new Set([...scope.steps.flatMap(readsOf), ...outputs])].filter(
      (name) => !inner.has(name),
    );
    const steps = sorted(scope.steps, new Set([...captures, ...inputs.map(({ name }) => name)]));
    return { inputs, outputs, steps, captures };
  }

  private call(node: NodeProto, fn: FunctionProto, { opset, depth, steps }: Scope): void {
    if (depth >= MAX_CALL_DEPTH) throw formatError(`function calls nest over ${MAX_CALL_DEPTH} deep`);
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
    const scope = { rename, resolve, opset: highestVersion(fn.opsets) ?? opset, depth: depth + 1, steps };
    for (const inner of fn.nodes) this.add(inner, scope);
    for (const [input, output] of passedOn) {
      steps.push({ ...node, domain: "", opType: "Identity", inputs: [input], outputs: [output], opset });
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
    readsOf(step).flatMap((name) => {
      if (given.has(name)) return [];
      const maker = makers.get(name);
      if (!maker) throw formatError(`a ${step.opType} node reads "${name}", which the model does not define`);
      if (open.has(maker)) throw formatError(`the model has a cycle: "${name}" depends on itself`);
      return maker;
    }),
  );
}

export function stepsOf(
  model: ModelProto,
  graph: GraphProto,
  subgraphs: Subgraphs,
): Stored & { steps: Step[] } {
  const inliner = new Inliner(model, graph, subgraphs);
  if (inliner.size(graph.nodes, 0) > MAX_STEPS) {
    throw new LazygradError(
      "limit",
      `the model has more than ${MAX_STEPS} nodes, counting those in functions`,
    );
  }
  const steps: Step[] = [];
  const opset = highestVersion(model.opsets);
  const scope: Scope = {
    rename: (name) => name,
    resolve: (attribute) => [attribute],
    opset,
    depth: 0,
    steps,
  };
  for (const node of graph.nodes) inliner.add(node, scope);
  const given = new Set([...graph.inputs.map(({ name }) => name), ...storedNames(inliner.stored)]);
  return { ...inliner.stored, steps: sorted(steps, given) };
}
