// A graph and its nodes, which hand each other out. The ops, as methods of a node, are added by ops/methods.ts.
import {
  checkBoolean,
  checkCount,
  checkFunction,
  checkInternal,
  checkName,
  checkOptions,
  checkSeed,
  INTERNAL,
} from "../base/arguments.ts";
import { checkFloatDtype, DTYPES, type DType, elementBytes, type FloatDType } from "../base/dtype.ts";
import { LazygradError, show, showShape } from "../base/errors.ts";
import { needsFirst } from "../base/needs-first.ts";
import { BODIES, FAILED, NODE_INFO, type Pointer, TENSOR } from "../engine/abi.ts";
import { refuseInCallback } from "../engine/callbacks.ts";
import { checkStatus, engineError } from "../engine/failure.ts";
import { Handle, type MaybeDisposable } from "../engine/handles.ts";
import { engine } from "../engine/instance.ts";
import { readInt, readInts, readText, readUnsigned } from "../engine/memory.ts";
import { stageText, staging } from "../engine/staging.ts";
import { fromParts, type TensorParts } from "../values/parts.ts";
import { countElements, type PartialShape, type Shape } from "../values/shape.ts";
import type { Tensor, Value } from "../values/tensor.ts";
import { readTensor, readType, stageTensor, type ValueType } from "../values/transfer.ts";
import { type Attributes, controlIds, describing, readAttributes, readIdList } from "./describe.ts";
import { enterScopes } from "./open-scopes.ts";
import { Origins } from "./origins.ts";

declare module "../base/errors.ts" {
  interface ErrorDetails {
    node?: Node;
  }
  interface LazygradError {
    /** The node at fault, where there is one. */
    node?: Node;
  }
}

/** The graphs whose asDefault() is in progress, innermost last. */
export const enteredGraphs: Graph[] = [];

export interface GraphOptions {
  /** The dtype of plain numbers that meet no other: "float32" (default) or "float64". */
  dtype?: FloatDType;
  /** Where random nodes with no seed of their own get theirs: a whole number, 0 by default. */
  seed?: number;
  /** Whether an error about a node names the line that made it. Off by default, as it slows building. */
  recordStacks?: boolean;
}

/** @internal What a graph tells the devices that keep copies of its variables. See webgpu/variables.ts. */
export interface DeviceCopies {
  /** Throws if a device has a newer value. */
  beforeRead(variable: Node): void;
  /** The same for all that a run on the CPU reads. Gives the variables that it will write. */
  beforeRun(fetches: readonly Node[], fed: readonly Node[]): readonly Node[];
  /** Without a variable, all have been written. */
  afterWrite(variable?: Node): void;
  storageOf(variable: Node): Partial<Storage> | undefined;
  delete(): void;
}

export interface Graph extends MaybeDisposable {}

/** Nodes in the order they were made, with the values of the variables and the state of the random streams. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface above describes Handle's Symbol.dispose.
export class Graph extends Handle {
  /** The dtype of plain numbers that meet no other. */
  readonly dtype: FloatDType;
  /** Where random nodes with no seed of their own get theirs. */
  readonly seed: number;
  /** @internal */
  readonly origins: Origins | undefined;
  /** @internal */
  copies: DeviceCopies | undefined;

  // By id. Nodes that the engine adds by itself get their object when first asked for.
  #nodes: (Node | undefined)[] = [];
  #byName = new Map<string, Node>();
  // By id, for as many nodes as have been indexed so far.
  #consumers: number[][] = [];
  #startingValues: Node[] = [];
  #weak: WeakRef<Graph> | undefined;

  constructor(options?: GraphOptions) {
    super("graph");
    checkCount("Graph", arguments, 1);
    const given = checkOptions(options, ["dtype", "seed", "recordStacks"], "Graph");
    const { dtype = "float32", seed = 0, recordStacks = false } = given;
    if (checkBoolean(recordStacks, "The option recordStacks")) this.origins = new Origins();
    this.dtype = checkFloatDtype(dtype, "a graph");
    this.seed = checkSeed(seed, "a graph");
    this.adopt(engine().lg_graph_new(DTYPES.indexOf(this.dtype), this.seed));
  }

  /** Every node, in the order they were made. */
  get nodes(): Node[] {
    return Array.from({ length: this.size }, (_, id) => this.nodeAt(id));
  }

  /** Every variable, optimizer state included, in the order they were made. */
  get variables(): Node[] {
    return this.nodes.filter((node) => node.kind === "variable");
  }

  /** The node with this full name. It is an error if there is none. */
  node(name: string): Node {
    checkCount("node", arguments, 1);
    const node = this.find(checkName(name, "The name of a node"));
    if (!node)
      throw new LazygradError("graph", `The graph has no node named ${show(name)}. See graph.nodes.`);
    return node;
  }

  /** Puts variables, optimizer state and random streams back to their start. */
  reset(): void {
    checkCount("reset", arguments, 0);
    refuseInCallback("reset a graph");
    checkStatus(engine().lg_graph_reset(this.pointer), this);
    this.copies?.afterWrite();
  }

  /** Calls `fn` with this as the default graph, and returns its result. It does not wait for a promise. */
  asDefault<T>(fn: () => T): T {
    checkCount("asDefault", arguments, 1);
    void this.pointer; // throws if deleted
    checkFunction(fn, "The argument of asDefault");
    enteredGraphs.push(this);
    try {
      return fn();
    } finally {
      enteredGraphs.pop();
    }
  }

  override delete(): void {
    super.delete();
    this.copies?.delete();
    this.#nodes = [];
    this.#consumers = [];
    this.#startingValues = [];
    this.origins?.forgetFrom(0);
    this.#byName.clear();
  }

  /** @internal */
  get size(): number {
    return engine().lg_graph_size(this.pointer);
  }

  /** @internal The nodes that variables took their first values from. */
  get startingValues(): Node[] {
    return this.#startingValues;
  }

  /** @internal For those who must not keep the graph alive. */
  get weak(): WeakRef<Graph> {
    this.#weak ??= new WeakRef(this);
    return this.#weak;
  }

  /** @internal The one object for a node. It throws the engine's error for the id of a failed call. */
  nodeAt(id: number): Node {
    if (id === FAILED) throw engineError(this);
    while (this.#nodes.length <= id) this.#nodes.push(undefined);
    this.#nodes[id] ??= new Node(INTERNAL, this, id);
    return this.#nodes[id];
  }

  /** @internal */
  find(name: string): Node | undefined {
    const known = this.#byName.get(name);
    if (known || name.includes("\0")) return known;
    const id = staging(() => engine().lg_graph_find(this.pointer, stageText(name)));
    if (id < 0) return undefined;
    const node = this.nodeAt(id);
    this.#byName.set(name, node);
    return node;
  }

  /** @internal */
  forgetName(name: string): void {
    this.#byName.delete(name);
  }

  /** @internal */
  consumersOf(id: number): Node[] {
    for (let next = this.#consumers.length, size = this.size; next < size; next++) {
      this.#consumers.push([]);
      const inputs = describing(this, next, (info) =>
        readIdList(info, NODE_INFO.inputs, NODE_INFO.inputCount),
      );
      for (const input of inputs) this.#consumers[input].push(next);
    }
    return this.#consumers[id].map((consumer) => this.nodeAt(consumer));
  }

  /** @internal Disowns the nodes that the engine has removed, because new ones will take their ids. */
  forgetRemoved(): void {
    const size = this.size;
    for (const node of this.#nodes.splice(size)) node?.markRemoved();
    this.origins?.forgetFrom(size);
    if (this.#consumers.length > size) this.#consumers = [];
    this.#byName.clear();
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Graph";
  }
}

/** Facts about the buffer that holds a variable. */
export interface Storage {
  dtype: DType;
  device: "cpu" | "webgpu";
  nbytes: number;
  contiguous: boolean;
  /** The largest power of two, up to 64, that divides the buffer's address. */
  alignment: number;
}

/** A branch of a cond, or a loop's test or step. */
export interface Body {
  /** What stands for each of its owner's inputs. An outer node that it reads stands for itself. */
  parameters: (Node | null)[];
  results: Node[];
  /** Its own nodes, each after its inputs. A gradient's body shares some with the forward one. */
  nodes: Node[];
}

/** A node that only makes others run. Fetching it gives null. */
export type Group = Node & { readonly kind: "group" };

/** The kinds that have no inputs. */
export const SOURCE_KINDS: readonly string[] = ["placeholder", "variable", "constant"];

const CACHE_LINE_BYTES = 64;

/** One step of a computation. It holds no result: a Session computes that. */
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

  /** The number of its axes, or null if the feeds decide that. */
  get rank(): number | null {
    return this.shape?.length ?? null;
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

  /** Of a cond, `then` and `else`; of a while_loop, its test and its step; of a scan, its step. Else none. */
  get bodies(): Body[] {
    const bodies = engine().lg_bodies_of(this.graph.pointer, this.id) >>> 0;
    if (!bodies) return [];
    const read = (field: number, count: number) =>
      readInts(readUnsigned(bodies + field), count).map((id) => (id < 0 ? null : this.graph.nodeAt(id)));
    const parameters = read(BODIES.parameters, this.inputs.length);
    const second = read(BODIES.results, readInt(bodies + BODIES.resultCount)) as Node[];
    const first = second.splice(0, readInt(bodies + BODIES.split));
    const depth = readInt(bodies + BODIES.depth);
    const own = (nodes: (Node | null)[]) => nodes.filter((node) => node && node.depth >= depth) as Node[];
    return (first.length ? [first, second] : [second]).map((results) => ({
      parameters,
      results,
      nodes: needsFirst(own([...parameters, ...results]), (node) =>
        own([...node.inputs, ...node.controlInputs]),
      ),
    }));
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

  /** Whether it is a variable that optimizers update. Setting it affects only train steps made afterwards. */
  get trainable(): boolean {
    return this.describe((info) => readInt(info + NODE_INFO.trainable) !== 0);
  }

  set trainable(trainable: boolean) {
    this.#needVariable("a trainable flag");
    engine().lg_set_trainable(this.graph.pointer, this.id, Number(checkBoolean(trainable, "trainable")));
  }

  /** A copy of a variable's or a constant's value. Setting a variable's copies the new value in. */
  get value(): Tensor {
    if (this.kind !== "constant") this.#needVariable("a value of its own. Get one with session.run(node)");
    this.graph.copies?.beforeRead(this);
    return this.describe((info) => readTensor(info + NODE_INFO.value) as Tensor);
  }

  set value(value: Value | TensorParts) {
    this.#needVariable("a value that can be set");
    refuseInCallback("set a variable");
    staging(() => {
      const tensor = stageTensor(fromParts(value), this.dtype, `The new value of ${show(this.name)}`);
      checkStatus(engine().lg_set_variable(this.graph.pointer, this.id, tensor), this.graph);
      this.graph.copies?.afterWrite(this);
    });
  }

  /** Facts about the buffer that holds a variable. */
  get storage(): Storage {
    this.#needVariable("storage");
    const { dtype } = this;
    const address = this.describe((info) => readInt(info + NODE_INFO.value + TENSOR.data)) | CACHE_LINE_BYTES;
    const nbytes = countElements(this.shape as Shape, dtype, this.name) * elementBytes(dtype);
    const elsewhere = this.graph.copies?.storageOf(this);
    return { dtype, device: "cpu", nbytes, contiguous: true, alignment: address & -address, ...elsewhere };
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

  /** @internal How many bodies were open when it was made. */
  get depth(): number {
    return engine().lg_depth_of(this.graph.pointer, this.id);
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
