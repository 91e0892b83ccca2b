// A plan: a schedule turned into commands. It is still plain data and closures, and owns nothing on the GPU.
import type { Graph, Node } from "../../graph/graph.ts";
import type { Stream } from "../../graph/raw.ts";
import type { Schedule, Step } from "../../session/schedule.ts";
import type { Tensor } from "../../values/tensor.ts";
import type { Value } from "../engine-calls.ts";
import type { GpuKernel } from "../reports.ts";
import type { Place, View } from "../views.ts";
import type { Binding } from "../wgsl/shader.ts";

export interface Dispatch {
  wgsl: string;
  bindings: Binding[];
  groups: number;
}

/** Most commands are dispatches. The others are loops, and work for the CPU. */
export type Command = Dispatch | ((run: Runner) => Promise<void>);

/** A step, for the message of an error: its node, its clock if it is a loop, and the owner of its body. */
export interface Site {
  node: Node;
  clock?: View;
  owner?: Site;
}

/** The plan itself or one of its bodies, and what running it once counts for. */
export interface Body extends Pick<Schedule, "evaluated" | "counts" | "communicatedBytes"> {
  commands: Command[];
  results: View[];
  flops: number;
  owner?: Node;
  /** How often it runs, as far as is known beforehand. */
  expectedRuns: number;
}

/** What a command can do with the run in progress. */
export interface Runner {
  perform(commands: readonly Command[]): Promise<void>;
  /** Performs a body's commands, and counts it. */
  enter(body: Body): Promise<void>;
  /** Waits for all that has been dispatched, and throws if a check has failed. */
  read(views: readonly View[]): Promise<Value[]>;
  /** Only straight after read(), while the GPU is idle. */
  write(view: View, value: Tensor): void;
  stream(index: number): Stream;
  /** Throws the error as the CPU would, with the names of the nodes on the way to it. */
  fail(site: Site, error: unknown): Promise<never>;
}

export interface Plan {
  graph: Graph;
  /** The plan's own commands first, and then each body's. */
  bodies: Body[];
  /** All that the commands may dispatch. */
  dispatches: Dispatch[];
  kernels: GpuKernel[];
  checks: { site: Site; bounds: Step["bounds"]; dtype: View["dtype"] }[];
  feeds: View[];
  /** Where each random stream's state goes, by its index in the graph. */
  streams: Map<number, Place>;
  /** Each variable that it uses, and whether it changes it. */
  variables: Map<Node, boolean>;
  /** The large constants that the GPU did not have yet. Loading empties this. */
  constants: Map<Node, Uint32Array>;
  table: { offset: number; words: Uint32Array }[];
  tableBytes: number;
  arenaBytes: number;
}
