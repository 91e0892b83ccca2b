import { checkCount, checkInternal, checkList, checkName, type INTERNAL } from "../arguments.ts";
import { NODE_INFO, type Pointer, TENSOR } from "../engine/abi.ts";
import { refuseInCallback } from "../engine/callbacks.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { readInt, readText, readUnsigned } from "../engine/memory.ts";
import { stageText, staging } from "../engine/staging.ts";
import { readTensor, readType, stageTensor, type ValueType } from "../engine/transfer.ts";
import { LazygradError, mustBe, show, showShape } from "../errors.ts";
import type { NodeMethods } from "../ops/methods.ts";
import { type DType, elementBytes } from "../values/dtype.ts";
import { countElements, type PartialShape, type Shape } from "../values/shape.ts";
import type { Tensor, Value } from "../values/tensor.ts";
import { type Attributes, controlIds, describing, readAttributes, readIdList } from "./describe.ts";
import type { Graph } from "./graph.ts";
import { enterScopes } from "./scopes.ts";

/** Facts about the buffer that holds a variable. */
export interface Storage {
  dtype: DType;
  device: "cpu";
  nbytes: number;
  contiguous: boolean;
  /** The largest power of two, up to 64, that divides the buffer's address. */
  alignment: number;
}

/** A node that only makes others run. Fetching it gives null. */
export type Group = Node & { readonly kind: "group" };

/** The kinds that have no inputs. */
export const SOURCE_KINDS: readonly string[] = ["placeholder", "variable", "constant"];

const CACHE_LINE_BYTES = 64;

// The ops, as chained methods, are added by ops/methods.ts.
export interface Node extends NodeMethods {}

/** One step of a computation. It holds no result: a Session computes that. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface above describes methods added at load.
export class Node {
  /** The graph that it belongs to, and keeps alive. */
  readonly graph: Graph;
  /** @internal Its place in the graph, or -1 once removed. Read it through `id`. */
  place: number;
  #name: string | undefined;
  #kind: string | undefined;
  #type: ValueType | undefined;

  /** @internal */
  constructor(key: typeof INTERNAL, graph: Graph, id: number) {
    checkInternal(key, "Make a node with placeholder(), variable(), constant() or an op.");
    this.graph = graph;
    this.place = id;
  }

  /** Its name, unique in its graph, with its scopes in front. */
  get name(): string {
    this.#name ??= this.describe((info) => readText(readUnsigned(info + NODE_INFO.name)));
    return this.#name;
  }

  /** What it computes, such as "placeholder" or "matmul". */
  get kind(): string {
    this.#kind ??= this.describe((info) => readText(readUnsigned(info + NODE_INFO.kind)));
    return this.#kind;
  }

  /** Its shape, with null for a size that the feeds decide, or null if they decide even the rank. */
  get shape(): PartialShape | null {
    return this.type.shape;
  }

  /** The type of its elements. A group has no value, and gives null. */
  get dtype(): DType {
    return this.type.dtype as DType;
  }

  /** The nodes whose values it reads. */
  get inputs(): Node[] {
    const ids = this.describe((info) => readIdList(info, NODE_INFO.inputs, NODE_INFO.inputCount));
    return ids.map((id) => this.graph.nodeAt(id));
  }

  /** The nodes that must run before it, though it does not read them. */
  get controlInputs(): Node[] {
    return controlIds(this.graph, this.id).map((id) => this.graph.nodeAt(id));
  }

  /** The nodes that read its value, once for each time they do. */
  get consumers(): Node[] {
    return this.graph.consumersOf(this.id);
  }

  /** Its settings, such as the axes of a sum. */
  get attributes(): Attributes {
    return this.describe(readAttributes);
  }

  /** The forward node that gradients() made it for, or null. */
  get gradientOf(): Node | null {
    const id = this.describe((info) => readInt(info + NODE_INFO.gradientOf));
    return id < 0 ? null : this.graph.nodeAt(id);
  }

  /** Whether its op comes from defineOp(). Its kind cannot tell: that may be a built-in op's too. */
  get custom(): boolean {
    return this.describe((info) => readInt(info + NODE_INFO.custom) !== 0);
  }

  /** Whether it is a variable that optimizers update. */
  get trainable(): boolean {
    return this.describe((info) => readInt(info + NODE_INFO.trainable) !== 0);
  }

  /** A copy of a variable's or a constant's value. Setting a variable's copies the new value in. */
  get value(): Tensor {
    if (this.kind !== "constant") this.#needVariable("a value of its own. Get one with session.run(node)");
    return this.describe((info) => readTensor(info + NODE_INFO.value) as Tensor);
  }

  set value(value: Value) {
    this.#needVariable("a value that can be set");
    refuseInCallback("set a variable");
    staging(() => {
      const tensor = stageTensor(value, this.dtype, `The new value of ${show(this.name)}`);
      checkStatus(engine().lg_set_variable(this.graph.pointer, this.id, tensor), this.graph);
    });
  }

  /** Facts about the buffer that holds a variable. */
  get storage(): Storage {
    this.#needVariable("storage");
    const { dtype } = this;
    const address = this.describe((info) => readInt(info + NODE_INFO.value + TENSOR.data)) | CACHE_LINE_BYTES;
    const nbytes = countElements(this.shape as Shape, dtype, this.name) * elementBytes(dtype);
    return { dtype, device: "cpu", nbytes, contiguous: true, alignment: address & -address };
  }

  /** Renames it, inside the name scopes that are open, and returns it. */
  named(name: string): this {
    checkCount("named", arguments, 1);
    checkName(name, "The name of a node");
    refuseInCallback("rename a node", "gradient");
    staging(() => {
      const before = this.name;
      enterScopes(this.graph);
      checkStatus(engine().lg_rename(this.graph.pointer, this.id, stageText(name)), this.graph);
      this.graph.forgetName(before);
    });
    this.#name = undefined;
    return this;
  }

  /** Its name, so that `{ [x]: value }` is a feed. */
  toString(): string {
    checkCount("toString", arguments, 0);
    return this.name;
  }

  /** @internal */
  [Symbol.toPrimitive](hint: string): string {
    if (hint === "string") return this.name;
    const advice =
      "Write a.add(b), a.sub(b), a.mul(b) (multiply), a.div(b) or a.less(b), or get its value with session.run(a).";
    const message = `The node ${show(this.name)} is not a number, so + - * / < do not work on it. ${advice}`;
    throw new LazygradError("argument", message, { node: this });
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Node";
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    if (this.place < 0 || this.graph.isDeleted()) return "Node(deleted)";
    return `Node(${this.name}: ${this.kind}${this.dtype ? `, ${this.dtype} ${showShape(this.shape)}` : ""})`;
  }

  /** @internal */
  get id(): number {
    if (this.place < 0)
      throw new LazygradError("deleted", "This node was removed when the call that made it ended.");
    return this.place;
  }

  /** @internal */
  get type(): ValueType {
    this.#type ??= this.describe((info) => readType(info + NODE_INFO.value));
    return this.#type;
  }

  /** @internal */
  describe<T>(read: (info: Pointer) => T): T {
    return describing(this.graph, this.id, read);
  }

  /** @internal */
  markRemoved(): void {
    this.place = -1;
  }

  #needVariable(thing: string): void {
    if (this.kind === "variable") return;
    const message = `${show(this.name)} is a ${this.kind} node, and only a variable has ${thing}.`;
    throw new LazygradError("graph", message, { node: this });
  }
}

export function checkNode(value: unknown, what: string): Node {
  if (!(value instanceof Node)) throw mustBe(what, "a node", value);
  return value;
}

/** A list of nodes, or one alone. */
export function checkNodes(value: Node | readonly Node[], what: string): Node[] {
  if (value instanceof Node) return [value];
  return checkList(value, what, "a list of nodes").map((item) => {
    if (!(item instanceof Node)) throw mustBe(what, "only nodes", item);
    return item;
  });
}

/** The id of a node that must belong to `graph`. */
export function idIn(graph: Graph, node: Node): number {
  if (node.graph === graph) return node.id;
  void [graph.pointer, node.graph.pointer]; // a deleted graph is the better explanation
  const advice = "Make both in one graph; resetDefaultGraph() and graph.asDefault() change where nodes go.";
  throw new LazygradError("graph", `${show(node.name)} belongs to a different graph. ${advice}`, { node });
}

export function idsIn(graph: Graph, nodes: readonly Node[]): number[] {
  return nodes.map((node) => idIn(graph, node));
}
