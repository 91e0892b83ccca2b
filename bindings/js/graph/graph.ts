import {
  checkBoolean,
  checkCount,
  checkFunction,
  checkName,
  checkOptions,
  checkSeed,
  INTERNAL,
} from "../arguments.ts";
import { FAILED, NODE_INFO } from "../engine/abi.ts";
import { refuseInCallback } from "../engine/callbacks.ts";
import { checkStatus, engineError } from "../engine/failure.ts";
import { Handle, type MaybeDisposable } from "../engine/handles.ts";
import { engine } from "../engine/instance.ts";
import { stageText, staging } from "../engine/staging.ts";
import { LazygradError, show } from "../errors.ts";
import { checkFloatDtype, DTYPES, type FloatDType } from "../values/dtype.ts";
import { withDefaultGraph } from "./default-graph.ts";
import { describing, readIdList } from "./describe.ts";
import { Node } from "./node.ts";
import { Origins } from "./origins.ts";

export interface GraphOptions {
  /** The dtype of plain numbers that meet no other: "float32" (default) or "float64". */
  dtype?: FloatDType;
  /** Where random nodes with no seed of their own get theirs: a whole number, 0 by default. */
  seed?: number;
  /** Whether an error about a node names the line that made it. Off by default, as it slows building. */
  recordStacks?: boolean;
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
  }

  /** Calls `fn` with this as the default graph, and returns its result. It does not wait for a promise. */
  asDefault<T>(fn: () => T): T {
    checkCount("asDefault", arguments, 1);
    void this.pointer; // throws if deleted
    return withDefaultGraph(this, checkFunction(fn, "The argument of asDefault"));
  }

  override delete(): void {
    super.delete();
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
