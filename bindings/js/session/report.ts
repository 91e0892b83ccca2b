// Reading an lg_report.
import { BODY_REPORT, KERNEL, type Pointer, REPORT, TENSOR } from "../engine/abi.ts";
import { readData, readDouble, readInt, readInts, readText, readUnsigned } from "../engine/memory.ts";
import type { Graph, Node } from "../graph/graph.ts";
import { readTensor, readType, type ValueType } from "../values/transfer.ts";

/** Which nodes a run needs, and what they cost once compiled. */
export interface Cost {
  /** The evaluated nodes, each once and after its inputs. A body's come before its owner. */
  nodes: Node[];
  /** Floating-point operations. */
  flops: number;
  /** The most memory that intermediate values take at one time. */
  peakBytes: number;
  /** The bytes that shards would send to each other. */
  communicatedBytes: number;
}

/** What a run needed and cost. */
export interface RunReport extends Cost {
  /** The number of kernels. */
  kernels: number;
  /** How long it took, in milliseconds. */
  ms: number;
  /** Each body that was planned: the nodes that it evaluates, and how many times it ran. */
  bodies: { owner: Node; nodes: Node[]; runs: number }[];
}

/** One step of a plan. */
export interface Kernel {
  name: string;
  /** The nodes that it computes. The last is the one whose value it writes. */
  nodes: Node[];
  /** Where it writes: at an offset in the plan's arena, or straight into a variable. */
  buffer: { place: "arena" | "variable"; offset: number; bytes: number };
  flops: number;
}

/** How a run would be carried out. */
export interface Plan extends Cost {
  /** The kernels, in the order they would run. */
  kernels: Kernel[];
}

/** A body that ran. */
interface BodyFacts {
  owner: number;
  ids: number[];
  runs: number;
  /** In a trace, where its nodes' values are. */
  results: Pointer;
}

/** All that the runs of one plan have in common, unless it has bodies. It holds ids, so as not to keep the graph alive. */
export interface PlanFacts extends Omit<Cost, "nodes"> {
  ids: Int32Array;
  kernels: number;
  resultTypes: ValueType[];
  bodies: BodyFacts[];
}

function readBodies(report: Pointer): BodyFacts[] {
  return Array.from({ length: readInt(report + REPORT.bodyCount) }, (_, index) => {
    const body = readUnsigned(report + REPORT.bodies) + BODY_REPORT.SIZE * index;
    return {
      owner: readInt(body + BODY_REPORT.owner),
      ids: readInts(readUnsigned(body + BODY_REPORT.nodes), readInt(body + BODY_REPORT.nodeCount)),
      runs: readDouble(body + BODY_REPORT.runs),
      results: readUnsigned(body + BODY_REPORT.results),
    };
  });
}

/** Each evaluated node, and where its value would be in a trace whose results start at `results`. */
export function placesOf({ ids, bodies }: PlanFacts, results: Pointer): Map<number, Pointer> {
  const owned = new Map<number, BodyFacts[]>();
  for (const body of bodies) if (body.runs) owned.set(body.owner, [...(owned.get(body.owner) ?? []), body]);
  const places = new Map<number, Pointer>();
  const add = (list: Int32Array | number[], first: Pointer): void =>
    list.forEach((id: number, index: number) => {
      // A gradient's body computes forward nodes again.
      if (places.has(id)) return;
      for (const body of owned.get(id) ?? []) add(body.ids, body.results);
      places.set(id, first + TENSOR.SIZE * index);
    });
  add(ids, results);
  return places;
}

export function readPlanFacts(report: Pointer): PlanFacts {
  const results = readUnsigned(report + REPORT.results);
  const count = readInt(report + REPORT.resultCount);
  return {
    ids: readData(
      readUnsigned(report + REPORT.nodes),
      "int32",
      readInt(report + REPORT.evaluated),
    ) as Int32Array,
    kernels: readInt(report + REPORT.kernelCount),
    flops: readDouble(report + REPORT.flops),
    peakBytes: readUnsigned(report + REPORT.peakBytes),
    communicatedBytes: readDouble(report + REPORT.communicatedBytes),
    resultTypes: Array.from({ length: count }, (_, index) => readType(results + TENSOR.SIZE * index)),
    bodies: readBodies(report),
  };
}

/** The nodes are left out if their graph is gone. */
export function costOf(facts: PlanFacts, graph: Graph | undefined): Cost {
  const { flops, peakBytes, communicatedBytes } = facts;
  const nodes =
    graph && !graph.isDeleted() ? Array.from(placesOf(facts, 0).keys(), (id) => graph.nodeAt(id)) : [];
  return { nodes, flops, peakBytes, communicatedBytes };
}

export function bodiesOf({ bodies }: PlanFacts, graph: Graph | undefined): RunReport["bodies"] {
  if (!graph || graph.isDeleted()) return [];
  return bodies.map(({ owner, ids, runs }) => ({
    owner: graph.nodeAt(owner),
    nodes: ids.map((id) => graph.nodeAt(id)),
    runs,
  }));
}

export function readResult(report: Pointer, { resultTypes }: PlanFacts, index: number): unknown {
  return readTensor(readUnsigned(report + REPORT.results) + TENSOR.SIZE * index, resultTypes[index]);
}

export function readPlan(report: Pointer, graph: Graph): Plan {
  const facts = readPlanFacts(report);
  const kernels = Array.from({ length: facts.kernels }, (_, index): Kernel => {
    const kernel = readUnsigned(report + REPORT.kernels) + KERNEL.SIZE * index;
    const ids = readInts(readUnsigned(kernel + KERNEL.nodes), readInt(kernel + KERNEL.nodeCount));
    return {
      name: readText(readUnsigned(kernel + KERNEL.name)),
      nodes: ids.map((id) => graph.nodeAt(id)),
      buffer: {
        place: readInt(kernel + KERNEL.place) ? "variable" : "arena",
        offset: readUnsigned(kernel + KERNEL.offset),
        bytes: readUnsigned(kernel + KERNEL.bytes),
      },
      flops: readDouble(kernel + KERNEL.flops),
    };
  });
  return { kernels, ...costOf(facts, graph) };
}
