// The passes that users can watch. They add rewritten nodes and leave the old ones, so both can be run.
import { checkChoice, checkCount, checkList, checkOptions } from "../base/arguments.ts";
import { PASS_REPORT } from "../engine/abi.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { readInt, readInts, readUnsigned } from "../engine/memory.ts";
import { freeLater, stage, stageInts } from "../engine/staging.ts";
import { allOrNothing, building } from "./building.ts";
import { type Fetches, flattenFetches, inFormOf, type Rewritten } from "./fetches.ts";
import type { Node } from "./graph.ts";
import { idsIn } from "./membership.ts";

// In the order of lg_pass.
const PASSES = ["fold", "cse", "simplify"] as const;

/** Constant folding, merging of common subexpressions, or algebraic simplification. */
export type Pass = (typeof PASSES)[number];

/** What one pass did. */
export interface PassReport {
  pass: Pass;
  /** From each old node to the one that takes its place. */
  replaced: Map<Node, Node>;
}

function runPass(pass: Pass, nodes: Node[]) {
  const replaced = new Map<Node, Node>();
  if (nodes.length === 0) return { nodes, replaced, rewrites: 0, operations: 0 };
  const { graph } = nodes[0];
  return building(graph, () => {
    const fetches = stageInts(idsIn(graph, nodes));
    const report = stage(PASS_REPORT.SIZE);
    checkStatus(
      engine().lg_run_pass(graph.pointer, PASSES.indexOf(pass), fetches, nodes.length, report),
      graph,
    );
    const pairs = freeLater(readUnsigned(report + PASS_REPORT.replaced));
    const ids = readInts(pairs, 2 * readInt(report + PASS_REPORT.replacedCount));
    for (let at = 0; at < ids.length; at += 2) replaced.set(graph.nodeAt(ids[at]), graph.nodeAt(ids[at + 1]));
    return {
      nodes: readInts(fetches, nodes.length).map((id) => graph.nodeAt(id)),
      replaced,
      rewrites: readInt(report + PASS_REPORT.rewrites),
      operations: readInt(report + PASS_REPORT.operations),
    };
  });
}

/**
 * Computes now the ops that depend only on constants. Returns the rewritten fetches in the form they were given,
 * how many ops were `folded`, and the `total` number of ops that the fetches needed.
 */
export function constantFold<const F extends Fetches>(
  fetches: F,
): { fetches: Rewritten<F>; folded: number; total: number } {
  checkCount("constantFold", arguments, 1);
  const flat = flattenFetches(fetches);
  const { nodes, rewrites, operations } = runPass("fold", flat.nodes);
  return { fetches: inFormOf(flat, nodes), folded: rewrites, total: operations };
}

/** Runs `passes` in order, by default all three. Returns the rewritten fetches and what each pass replaced. */
export function optimize<const F extends Fetches>(
  fetches: F,
  options?: { passes?: readonly Pass[] },
): { fetches: Rewritten<F>; report: PassReport[] } {
  checkCount("optimize", arguments, 2);
  const flat = flattenFetches(fetches);
  const { passes = PASSES } = checkOptions(options, ["passes"], "optimize");
  const chosen = checkList(passes, "The option passes").map((pass) => checkChoice(pass, PASSES, "Each pass"));
  return allOrNothing(flat.nodes, () => {
    let { nodes } = flat;
    const report = chosen.map((pass) => {
      const result = runPass(pass, nodes);
      nodes = result.nodes;
      return { pass, replaced: result.replaced };
    });
    return { fetches: inFormOf<Rewritten<F>>(flat, nodes), report };
  });
}
