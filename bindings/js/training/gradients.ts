import { checkCount, checkInteger, checkNumber, checkOptions } from "../base/arguments.ts";
import { isFloat } from "../base/dtype.ts";
import { GRADIENT_REPORT, NONE } from "../engine/abi.ts";
import { refuseInCallback } from "../engine/callbacks.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { readDouble, readInt, readInts } from "../engine/memory.ts";
import { stage, stageInts } from "../engine/staging.ts";
import { addConstant, building } from "../graph/building.ts";
import { Node } from "../graph/graph.ts";
import { checkNode, checkNodes, idIn, idsIn } from "../graph/membership.ts";
import { withWidenedTensors } from "../ops/apply.ts";
import type { Operand } from "../ops/op.ts";
import { type Feeds, flattenFeeds, stageFeeds } from "../session/feeds.ts";

/** The id of a node, or of a new constant with the dtype of `like`. Call it inside building(). */
export function directionFor(like: Node, direction: unknown, what: string): number {
  if (direction instanceof Node) return idIn(like.graph, direction);
  return addConstant(like.graph, direction, isFloat(like.dtype) ? like.dtype : like.graph.dtype, what).id;
}

/**
 * Adds the nodes that compute the gradient of `y` (of its sum, if it is no scalar) by each of `xs`, and returns
 * them: null where `y` does not depend on that one. They can be differentiated again. With `upstream`, they are
 * the gradients of `sum(y * upstream)`, with `upstream` held still.
 */
export function gradients(
  y: Node,
  xs: Node | readonly Node[],
  options?: { upstream?: Operand },
): (Node | null)[] {
  checkCount("gradients", arguments, 3);
  const { graph } = checkNode(y, "The first argument of gradients");
  const ids = idsIn(graph, checkNodes(xs, "The second argument of gradients"));
  const { upstream } = checkOptions(options, ["upstream"], "gradients");
  return building(graph, () => {
    const seed = upstream === undefined ? NONE : directionFor(y, upstream, "The option upstream");
    const found = stage(4 * ids.length);
    checkStatus(engine().lg_vjp(graph.pointer, y.id, seed, stageInts(ids), ids.length, found), graph);
    return readInts(found, ids.length).map((id) => (id < 0 ? null : graph.nodeAt(id)));
  });
}

/** The outcome of checkGradients(). */
export interface GradientCheck {
  /** Whether `worst` is within the tolerance. */
  ok: boolean;
  /** The largest error: absolute for gradients below 1, and relative above. */
  worst: number;
  /** The one of `xs` where it was found. */
  node: Node | null;
  /** How many elements the `xs` have. */
  elements: number;
  /** How many of them were nudged: all, unless `samples` was given. */
  checked: number;
  /** How many of those lie within a step of a kink, such as relu's at 0. They are judged beside it. */
  kinks: number;
}

/**
 * Compares the gradients of `y` with central differences, in float64 and with random draws held still. It leaves
 * the graph as it was. The tolerance is 1e-5 by default. `samples` is the most elements to nudge in each of `xs`.
 */
export function checkGradients(
  y: Node,
  xs: Node | readonly Node[],
  feeds?: Feeds | null,
  options?: { tolerance?: number; samples?: number },
): GradientCheck {
  checkCount("checkGradients", arguments, 4);
  const { graph } = checkNode(y, "The first argument of checkGradients");
  const ids = idsIn(graph, checkNodes(xs, "The second argument of checkGradients"));
  const { tolerance = 1e-5, samples } = checkOptions(options, ["tolerance", "samples"], "checkGradients");
  checkNumber(tolerance, "The tolerance of checkGradients", 0);
  const most = samples === undefined ? 0 : checkInteger(samples, "The samples of checkGradients", 1);
  refuseInCallback("check gradients");
  const fed = flattenFeeds(graph, feeds);
  graph.copies?.beforeRun([y, ...ids.map((id) => graph.nodeAt(id))], fed.nodes);
  return building(graph, () => {
    const [result, staged, nodes] = [stage(GRADIENT_REPORT.SIZE), stageFeeds(graph, fed), stageInts(ids)];
    const status = withWidenedTensors(() =>
      engine().lg_report_gradients(
        graph.pointer,
        y.id,
        nodes,
        ids.length,
        staged,
        fed.nodes.length,
        most,
        result,
      ),
    );
    graph.forgetRemoved();
    checkStatus(status, graph);
    const worst = readDouble(result + GRADIENT_REPORT.worst);
    const id = readInt(result + GRADIENT_REPORT.node);
    return {
      ok: worst <= tolerance,
      worst,
      node: id < 0 ? null : graph.nodeAt(id),
      elements: readDouble(result + GRADIENT_REPORT.elements),
      checked: readDouble(result + GRADIENT_REPORT.checked),
      kinks: readDouble(result + GRADIENT_REPORT.kinks),
    };
  });
}
