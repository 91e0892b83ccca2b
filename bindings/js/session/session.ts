import { checkBoolean, checkCount, checkOptions, soleFlag } from "../base/arguments.ts";
import { LazygradError } from "../base/errors.ts";
import {
  MAX_CACHED_PLANS,
  type Pointer,
  REPORT,
  RUN_CHECK_NUMERICS,
  RUN_NO_COMMIT,
  RUN_TRACE,
} from "../engine/abi.ts";
import { engineError } from "../engine/failure.ts";
import { Handle, type MaybeDisposable } from "../engine/handles.ts";
import { engine } from "../engine/instance.ts";
import { readDouble, readInt, readUnsigned } from "../engine/memory.ts";
import { staging } from "../engine/staging.ts";
import { defaultGraph } from "../graph/default-graph.ts";
import { type Fetched, type Fetches, flattenFetches, inFormOf } from "../graph/fetches.ts";
import type { Graph, Node } from "../graph/graph.ts";
import { checkNodes, idsIn } from "../graph/membership.ts";
import type { Tensor } from "../values/tensor.ts";
import { readTensor } from "../values/transfer.ts";
import { type Feeds, type FeedValue, type FlatFeeds, flattenFeeds } from "./feeds.ts";
import {
  bodiesOf,
  costOf,
  type Plan,
  type PlanFacts,
  placesOf,
  type RunReport,
  readPlan,
  readPlanFacts,
  readResult,
} from "./report.ts";
import { stageRequest } from "./request.ts";

/** A session's running totals. */
export interface Stats {
  runs: number;
  /** Op nodes evaluated. */
  operations: number;
  /** Gradient nodes evaluated. */
  gradientComputations: number;
  /** Shard nodes evaluated. */
  distributedOperations: number;
  /** Look-ups that found a plan in the cache. */
  cacheHits: number;
  /** Look-ups that had to make a plan. */
  cacheMisses: number;
}

/** A run's result, and the value of each node on the way to it. */
export interface Trace<F = Fetches> {
  result: Fetched<F>;
  /** Each evaluated node after its inputs. A group's value is null, and one in a loop is from the last step. */
  steps: { node: Node; value: Tensor | null }[];
}

// In the order of lg_stats.
const STATS = [
  "runs",
  "operations",
  "gradientComputations",
  "distributedOperations",
  "cacheHits",
  "cacheMisses",
];

function graphOf(fetches: readonly Node[]): Graph {
  return fetches.length > 0 ? fetches[0].graph : defaultGraph();
}

export interface Session extends MaybeDisposable {}

/** Runs nodes of any graph. It evaluates only what the fetches need, and keeps the plans it compiles. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface above describes Handle's Symbol.dispose.
export class Session extends Handle {
  readonly #optimize: boolean;
  readonly #flags: number;
  readonly #factsByPlan = new Map<number, PlanFacts>();
  #lastFacts: PlanFacts | undefined;
  #lastGraph: WeakRef<Graph> | undefined;
  #lastMs = 0;

  /**
   * With `optimize: false`, every op is its own kernel and nothing is rewritten. With `checkNumerics`, a run fails
   * at its first NaN or infinity, and names the node.
   */
  constructor(options?: { optimize?: boolean; checkNumerics?: boolean }) {
    super("session");
    checkCount("Session", arguments, 1);
    const { optimize, checkNumerics } = checkOptions(options, ["optimize", "checkNumerics"], "Session");
    this.#optimize = checkBoolean(optimize ?? true, "The option optimize of Session");
    this.#flags = checkBoolean(checkNumerics ?? false, "The option checkNumerics of Session")
      ? RUN_CHECK_NUMERICS
      : 0;
  }

  /** The number of nodes that the last run needed, placeholders, variables and constants included. A body's count each time they run. */
  get evaluated(): number {
    const { ids = [], bodies = [] } = this.#lastFacts ?? {};
    return bodies.reduce((count, body) => count + body.runs * body.ids.length, ids.length);
  }

  /** What the last run needed and cost, or null before the first. */
  get lastRun(): RunReport | null {
    const facts = this.#lastFacts;
    if (!facts) return null;
    const graph = this.#lastGraph?.deref();
    return {
      ...costOf(facts, graph),
      kernels: facts.kernels,
      ms: this.#lastMs,
      bodies: bodiesOf(facts, graph),
    };
  }

  /** Totals over all of the session's runs. */
  get stats(): Stats {
    const totals = this.pointer && engine().lg_session_stats(this.pointer) >>> 0;
    const entries = STATS.map((name, index) => [name, totals && readDouble(totals + 8 * index)]);
    return Object.fromEntries(entries);
  }

  /**
   * Computes the fetches, and returns them in the form they were given. If it throws, no variable has changed.
   * @example const [value] = session.run([loss, train], { x: [[1, 2]], y: [[5]] });
   */
  run<const F extends Fetches>(fetches: F, feeds?: Feeds | null, ...none: []): Fetched<F> {
    if (none.length > 0) {
      throw new LazygradError(
        "argument",
        "run takes no options. To run without changing variables, use trace().",
      );
    }
    const flat = flattenFetches(fetches);
    const graph = graphOf(flat.nodes);
    return inFormOf(flat, this.#evaluate(graph, flat.nodes, flattenFeeds(graph, feeds)));
  }

  /** Runs, and also gives the value of every evaluated node. Without `commit`, no variable or stream changes. */
  trace<const F extends Fetches>(fetches: F, feeds?: Feeds | null, options?: { commit?: boolean }): Trace<F> {
    checkCount("trace", arguments, 3);
    const commit = soleFlag(options, "commit", false, "trace");
    const flat = flattenFetches(fetches);
    const graph = graphOf(flat.nodes);
    const started = performance.now();
    return staging(() => {
      const flags = commit ? RUN_TRACE : RUN_TRACE | RUN_NO_COMMIT;
      const report = this.#request("lg_session_run", graph, flat.nodes, flattenFeeds(graph, feeds), flags);
      const facts = readPlanFacts(report);
      const places = placesOf(facts, readUnsigned(report + REPORT.results));
      const read = (id: number) => readTensor(places.get(id) as Pointer) as Tensor | null;
      const steps = Array.from(places.keys(), (id) => ({ node: graph.nodeAt(id), value: read(id) }));
      const results = flat.nodes.map((node) => read(node.id));
      this.#record(facts, graph, started);
      return { result: inFormOf<Fetched<F>>(flat, results), steps };
    });
  }

  /** The plan for a run, without running it. Only the shapes of the feeds matter. */
  explain(fetches: Fetches, feeds?: Feeds | null): Plan {
    checkCount("explain", arguments, 2);
    const { nodes } = flattenFetches(fetches);
    const graph = graphOf(nodes);
    return staging(() =>
      readPlan(this.#request("lg_session_explain", graph, nodes, flattenFeeds(graph, feeds), 0), graph),
    );
  }

  /**
   * A function that feeds its arguments to `inputs`, in order, and returns the list of `outputs`.
   * @example const step = session.compile([x, y], [loss, train]);
   */
  compile<const O extends Node | readonly Node[]>(
    inputs: Node | readonly Node[],
    outputs: O,
  ): (...values: FeedValue[]) => Fetched<O extends Node ? [O] : O> {
    checkCount("compile", arguments, 2);
    void this.pointer; // throws if deleted
    const nodes = checkNodes(inputs, "The inputs of compile");
    const fetches = checkNodes(outputs, "The outputs of compile");
    const graph = graphOf([...fetches, ...nodes]);
    idsIn(graph, [...fetches, ...nodes]);
    return (...values) => {
      if (values.length !== nodes.length) {
        const needed = `a value for each of (${nodes.join(", ")})`;
        throw new LazygradError("feed", `This compiled function needs ${needed}, but got ${values.length}.`);
      }
      return this.#evaluate(graph, fetches, { nodes, values }) as Fetched<O extends Node ? [O] : O>;
    };
  }

  override delete(): void {
    super.delete();
    this.#factsByPlan.clear();
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Session";
  }

  #evaluate(graph: Graph, fetches: readonly Node[], feeds: FlatFeeds): unknown[] {
    const started = performance.now();
    // A result may be a feed passed through, so it is read while the feeds are still staged.
    return staging(() => {
      const report = this.#request("lg_session_run", graph, fetches, feeds, 0);
      const facts = this.#factsOf(report);
      const results: unknown[] = [];
      for (let index = 0; index < fetches.length; index++) results.push(readResult(report, facts, index));
      this.#record(facts, graph, started);
      return results;
    });
  }

  /** Makes the one call into the engine, and returns its lg_report. */
  #request(
    call: "lg_session_run" | "lg_session_explain",
    graph: Graph,
    fetches: readonly Node[],
    feeds: FlatFeeds,
    flags: number,
  ): Pointer {
    const request = stageRequest(graph, fetches, feeds, flags | this.#flags);
    const written = call === "lg_session_run" ? graph.copies?.beforeRun(fetches, feeds.nodes) : undefined;
    // The engine's session is made on first use, so that init() may come after new Session().
    const session = this.pointer || this.adopt(engine().lg_session_new_yielding(Number(this.#optimize)));
    const report = engine()[call](session, request) >>> 0;
    if (!report) throw engineError(graph);
    if (written && !(flags & RUN_NO_COMMIT))
      for (const variable of written) graph.copies?.afterWrite(variable);
    return report;
  }

  #factsOf(report: Pointer): PlanFacts {
    const planId = readInt(report + REPORT.planId);
    let facts = this.#factsByPlan.get(planId);
    if (!facts || facts.bodies.length > 0) {
      if (this.#factsByPlan.size > 2 * MAX_CACHED_PLANS) this.#factsByPlan.clear();
      facts = readPlanFacts(report);
      this.#factsByPlan.set(planId, facts);
    }
    return facts;
  }

  #record(facts: PlanFacts, graph: Graph, started: number): void {
    this.#lastFacts = facts;
    this.#lastGraph = graph.weak;
    this.#lastMs = performance.now() - started;
  }
}
