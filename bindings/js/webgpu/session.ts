// A session on the GPU: a cache of plans, and a queue in which runs take their turns.
import { checkCount, checkInternal, type INTERNAL } from "../base/arguments.ts";
import { LazygradError } from "../base/errors.ts";
import { MAX_CACHED_PLANS } from "../engine/abi.ts";
import { refuseInCallback } from "../engine/callbacks.ts";
import type { MaybeDisposable } from "../engine/handles.ts";
import { defaultGraph } from "../graph/default-graph.ts";
import { type Fetched, type Fetches, flattenFetches, inFormOf } from "../graph/fetches.ts";
import type { Graph, Node } from "../graph/graph.ts";
import { idsIn } from "../graph/membership.ts";
import { type Feeds, flattenFeeds } from "../session/feeds.ts";
import type { Stats } from "../session/session.ts";
import { SparseTensor } from "../values/sparse.ts";
import { readFeeds, type Value } from "./engine-calls.ts";
import { Gpu } from "./gpu.ts";
import { compile, type Request } from "./plan/compile.ts";
import { reportOn, totalOf } from "./plan/costs.ts";
import type { Settings } from "./plan/frame.ts";
import type { Body, Plan } from "./plan/plan.ts";
import type { GpuPlan, GpuRunReport } from "./reports.ts";
import { Run } from "./run.ts";
import { takeDraws } from "./streams.ts";
import { Variables } from "./variables.ts";

const COUNTS = ["operations", "gradientComputations", "distributedOperations"] as const;

/** The end of the last work that was called for, on each session and on each graph. */
const lastTurns = new WeakMap<object, Promise<unknown>>();

/** Does `work` after all earlier work of these sessions and graphs, whether or not that failed. */
function inTurn<T>(users: readonly object[], work: () => T | Promise<T>): Promise<T> {
  const outcome = Promise.all(users.map((user) => lastTurns.get(user))).then(work);
  const ignore = () => {};
  const end = outcome.then(ignore, ignore);
  for (const user of users) lastTurns.set(user, end);
  // A promise of its own, so that a failure which nobody awaits is still reported.
  return outcome.then();
}

function requestOf(fetches: readonly Node[], feeds: unknown): Request {
  refuseInCallback("run a session");
  const graph = fetches[0]?.graph ?? defaultGraph();
  const flat = flattenFeeds(graph, feeds);
  const values = readFeeds(graph, flat);
  void graph.pointer; // throws if deleted
  return { graph, fetches, fed: flat.nodes, values };
}

export interface GpuSession extends MaybeDisposable {}

/** Runs nodes of any graph on a GPU. It is used as a Session is, but its results are promises. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface above describes Symbol.dispose.
export class GpuSession {
  readonly #gpu: Gpu;
  readonly #settings: Settings;
  readonly #onDelete: () => void;
  /** The most recently used is last. Ids can be used again, so the nodes themselves are kept too. */
  readonly #plans = new Map<string, { plan: Plan; nodes: Node[] }>();
  /** The graphs that it has run, and their numbers in the keys of plans. */
  readonly #graphs = new Map<WeakRef<Graph>, number>();
  #graphsSeen = 0;
  readonly #stats: Stats = {
    runs: 0,
    operations: 0,
    gradientComputations: 0,
    distributedOperations: 0,
    cacheHits: 0,
    cacheMisses: 0,
  };
  #last:
    | {
        plan: Plan;
        runsOf: (body: Body) => number;
        measures: Omit<GpuRunReport, keyof ReturnType<typeof reportOn>>;
      }
    | undefined;
  #isDeleted = false;

  /** @internal */
  constructor(
    key: typeof INTERNAL,
    device: GPUDevice,
    options: Pick<Settings, "optimize" | "checkNumerics">,
    onDelete: () => void,
  ) {
    checkInternal(key, "Make a GPU session with await createGpuSession().");
    this.#gpu = new Gpu(device);
    this.#settings = { ...options, limits: device.limits, holds: (node) => this.#gpu.holds(node) };
    this.#onDelete = onDelete;
  }

  /** The number of nodes that the last run needed. A body's count each time they run. */
  get evaluated(): number {
    return this.#last ? totalOf(this.#last.plan, this.#last.runsOf, (body) => body.evaluated.length) : 0;
  }

  /** What the last run to succeed needed and cost, or null before the first. */
  get lastRun(): GpuRunReport | null {
    return this.#last ? { ...reportOn(this.#last.plan, this.#last.runsOf), ...this.#last.measures } : null;
  }

  /** Totals over all of the session's runs. */
  get stats(): Stats {
    if (this.#isDeleted) this.#gpu.checkOpen();
    return { ...this.#stats };
  }

  /**
   * Computes the fetches, and gives them in the form they were given. The feeds are read at once, and runs on one
   * graph happen in the order they were called. If it fails, no variable has changed.
   * @example const [value] = await session.run([loss, train], { x: [[1, 2]], y: [[5]] });
   */
  async run<const F extends Fetches>(fetches: F, feeds?: Feeds | null, ...none: []): Promise<Fetched<F>> {
    if (none.length > 0) throw new LazygradError("argument", "run takes no options.");
    const called = performance.now();
    const flat = flattenFetches(fetches);
    const request = requestOf(flat.nodes, feeds);
    const { graph } = request;
    const plan = this.#planFor(request);
    const claim = Variables.of(graph).claim(this.#gpu, plan.variables);
    const draws = takeDraws(graph, [...plan.streams.keys()]);
    const preparingMs = performance.now() - called;
    return inTurn([this, graph], async () => {
      const started = performance.now();
      const run = new Run(this.#gpu, plan, request.values, draws.states);
      let results: (Value | null)[] | undefined;
      try {
        void graph.pointer; // throws if deleted
        run.transferredBytes += await claim.upload();
        results = await run.results();
      } finally {
        claim.release(results !== undefined);
        draws.release(results !== undefined);
      }
      this.#record(plan, run, preparingMs + performance.now() - started);
      return inFormOf<Fetched<F>>(flat, results);
    });
  }

  /** The plan for a run, without running it. Only the shapes of the feeds matter. */
  explain(fetches: Fetches, feeds?: Feeds | null): GpuPlan {
    checkCount("explain", arguments, 2);
    const plan = this.#planFor(requestOf(flattenFetches(fetches).nodes, feeds));
    const { nodes, flops, peakBytes, communicatedBytes } = reportOn(plan, (body) => body.expectedRuns);
    const kernels = plan.kernels.map((kernel) => ({
      ...kernel,
      nodes: [...kernel.nodes],
      buffer: { ...kernel.buffer },
      shaders: [...kernel.shaders],
    }));
    return { kernels, nodes, flops, peakBytes, communicatedBytes };
  }

  /** Waits for the runs called so far, and brings their variables back. The GPU keeps its copies. */
  async sync(...none: []): Promise<void> {
    if (none.length > 0) throw new LazygradError("argument", "sync takes no arguments.");
    this.#gpu.checkOpen();
    const graphs = this.#liveGraphs();
    const downloads = graphs.map((graph) => Variables.of(graph).prepareSync());
    await inTurn([this, ...graphs], async () => {
      this.#gpu.checkOpen();
      for (const download of downloads) await download();
    });
  }

  /** Frees every buffer now. Waiting runs fail, and variables have the values that they had at the last sync(). */
  delete(): void {
    if (this.#isDeleted) return;
    this.#isDeleted = true;
    this.#gpu.delete();
    this.#plans.clear();
    for (const graph of this.#liveGraphs()) Variables.of(graph).onDelete.delete(this.#gpu);
    this.#onDelete();
  }

  /** Whether delete() has been called. */
  isDeleted(): boolean {
    return this.#isDeleted;
  }

  /** @internal */
  [Symbol.dispose ?? Symbol.for("Symbol.dispose")](): void {
    this.delete();
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "GpuSession";
  }

  #liveGraphs(): Graph[] {
    for (const weak of this.#graphs.keys()) if (weak.deref()?.isDeleted() ?? true) this.#graphs.delete(weak);
    return Array.from(this.#graphs.keys(), (weak) => weak.deref() as Graph);
  }

  #numberOf(graph: Graph): number {
    if (!this.#graphs.has(graph.weak)) {
      this.#graphs.set(graph.weak, this.#graphsSeen++);
      Variables.of(graph).onDelete.set(this.#gpu, () => this.#forget(graph));
    }
    return this.#graphs.get(graph.weak) as number;
  }

  #planFor(request: Request): Plan {
    this.#gpu.checkOpen();
    const { graph, fetches, fed, values } = request;
    const types = values.map((value) => `${value instanceof SparseTensor ? "sparse" : ""}[${value.shape}]`);
    const key = [this.#numberOf(graph), idsIn(graph, fetches), idsIn(graph, fed), types].join(";");
    const nodes = [...fetches, ...fed];
    if (this.#plans.get(key)?.nodes.some((node, index) => node !== nodes[index])) this.#drop(key);
    let entry = this.#plans.get(key);
    this.#stats[entry ? "cacheHits" : "cacheMisses"]++;
    entry ??= { plan: compile(request, this.#settings), nodes };
    this.#plans.delete(key);
    this.#plans.set(key, entry);
    if (this.#plans.size > MAX_CACHED_PLANS) this.#drop(this.#plans.keys().next().value as string);
    return entry.plan;
  }

  /** Waiting runs may still need the plan, so its buffers go after them. */
  #drop(key: string): void {
    const { plan } = this.#plans.get(key) as { plan: Plan };
    this.#plans.delete(key);
    void inTurn([this], () => this.#gpu.unload(plan));
  }

  #forget(graph: Graph): void {
    this.#graphs.delete(graph.weak);
    for (const [key, { plan }] of this.#plans) if (plan.graph === graph) this.#drop(key);
    void inTurn([this, graph], () => this.#gpu.forget(graph));
  }

  #record(plan: Plan, { entries, transferredBytes, dispatches, submissions }: Run, ms: number): void {
    const runsOf = (body: Body) => entries.get(body) ?? 0;
    this.#last = { plan, runsOf, measures: { ms, transferredBytes, dispatches, submissions } };
    this.#stats.runs++;
    for (const name of COUNTS) this.#stats[name] += totalOf(plan, runsOf, ({ counts }) => counts[name]);
  }
}
