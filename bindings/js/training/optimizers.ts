// The update rules themselves are in the engine. These classes check their settings and pass them on.
import { checkBoolean, checkCount, checkList, checkNumber, checkOptions } from "../base/arguments.ts";
import { mustBe } from "../base/errors.ts";
import { NONE, OPTIMIZER, type Pointer } from "../engine/abi.ts";
import { engine } from "../engine/instance.ts";
import { writeDouble, writeInt } from "../engine/memory.ts";
import { stage, stageInts } from "../engine/staging.ts";
import { addConstant, building } from "../graph/building.ts";
import type { Graph } from "../graph/graph.ts";
import { type Group, Node } from "../graph/graph.ts";
import { checkNode, checkNodes, idIn, idsIn } from "../graph/membership.ts";
import type { Operand } from "../ops/op.ts";

// In the order of lg_method.
const METHODS = [
  "GradientDescentOptimizer",
  "MomentumOptimizer",
  "RMSPropOptimizer",
  "AdamOptimizer",
] as const;

interface Settings {
  nesterov?: boolean;
  momentum?: number;
  decay?: number;
  epsilon?: number;
  weightDecay?: number;
}

let optimizersMade = 0;

/** `add` gives the id of a new train step. */
function addTrainStep(graph: Graph, add: () => number): Group {
  return building(graph, () => graph.nodeAt(add()) as Group);
}

/** What the four optimizers share. Train steps made by one optimizer share its state. */
export abstract class Optimizer {
  /** The learning rate. Make it a placeholder or a variable to change it while training. */
  readonly rate: number | Node;
  readonly #method: number;
  readonly #settings: Settings;
  readonly #owner = ++optimizersMade;

  /** @internal */
  constructor(method: (typeof METHODS)[number], rate: number | Node, settings: Settings) {
    this.rate =
      rate instanceof Node ? rate : checkNumber(rate, `The rate of ${method}, if it is no node,`, 0);
    this.#method = METHODS.indexOf(method);
    this.#settings = settings;
  }

  /**
   * Adds gradients and updates for `variables`, by default all trainable ones of `loss`. Run the result to step.
   * With `clipNorm`, the gradients are scaled down so that their norm, taken over them all, is at most that.
   */
  minimize(loss: Node, options?: { variables?: Node | readonly Node[]; clipNorm?: number }): Group {
    checkCount("minimize", arguments, 2);
    const { graph } = checkNode(loss, "The loss of minimize");
    const { variables, clipNorm = Infinity } = checkOptions(options, ["variables", "clipNorm"], "minimize");
    if (clipNorm !== Infinity) checkNumber(clipNorm, "The option clipNorm");
    const ids =
      variables === undefined ? null : idsIn(graph, checkNodes(variables, "The variables of minimize"));
    return addTrainStep(graph, () => {
      const list = ids ? stageInts(ids) : 0;
      return engine().lg_minimize_clipped(
        graph.pointer,
        this.#stage(graph),
        loss.id,
        list,
        ids?.length ?? 0,
        clipNorm,
      );
    });
  }

  /** As minimize(), with gradients of your own, as `[gradient, variable]` pairs. Null gradients are skipped. */
  applyGradients(pairs: readonly (readonly (Operand | null)[])[]): Group {
    checkCount("applyGradients", arguments, 1);
    const what = "The argument of applyGradients";
    const needed = "a list of [gradient, variable] pairs";
    const list = checkList(pairs, what, needed);
    if (list.length === 0) throw mustBe(what, needed, pairs);
    const variables = list.map((pair) => {
      if (!Array.isArray(pair) || pair.length !== 2) throw mustBe(what, needed, pair);
      return checkNode(pair[1], "The variable of each [gradient, variable] pair");
    });
    const { graph } = variables[0];
    return addTrainStep(graph, () => {
      const ids = list.map(([gradient], index) => {
        if (gradient === null) return NONE;
        if (gradient instanceof Node) return idIn(graph, gradient);
        return addConstant(graph, gradient, variables[index].dtype, "A gradient of applyGradients").id;
      });
      const [gradients, targets] = [stageInts(ids), stageInts(idsIn(graph, variables))];
      return engine().lg_apply_gradients(graph.pointer, this.#stage(graph), gradients, targets, ids.length);
    });
  }

  #stage(graph: Graph): Pointer {
    const { rate } = this;
    const { nesterov = false, momentum = 0, decay = 0, epsilon = 0, weightDecay = 0 } = this.#settings;
    const optimizer = stage(OPTIMIZER.SIZE);
    writeInt(optimizer + OPTIMIZER.method, this.#method);
    writeInt(optimizer + OPTIMIZER.owner, this.#owner);
    writeInt(optimizer + OPTIMIZER.rateNode, rate instanceof Node ? idIn(graph, rate) : NONE);
    writeInt(optimizer + OPTIMIZER.nesterov, Number(nesterov));
    [rate instanceof Node ? 0 : rate, momentum, decay, epsilon, weightDecay].forEach((number, index) => {
      writeDouble(optimizer + OPTIMIZER.numbers + 8 * index, number);
    });
    return optimizer;
  }
}

/** Steps by `rate` times the gradient. */
export class GradientDescentOptimizer extends Optimizer {
  constructor(rate: number | Node, options?: Record<string, never>) {
    checkCount("GradientDescentOptimizer", arguments, 2);
    checkOptions(options, [], "GradientDescentOptimizer");
    super("GradientDescentOptimizer", rate, {});
  }
}

/** Steps along a running sum of gradients, which fades by `momentum` (default 0.9). `weightDecay` adds to each gradient. */
export class MomentumOptimizer extends Optimizer {
  constructor(
    rate: number | Node,
    options?: { momentum?: number; nesterov?: boolean; weightDecay?: number },
  ) {
    checkCount("MomentumOptimizer", arguments, 2);
    const {
      momentum = 0.9,
      nesterov = false,
      weightDecay = 0,
    } = checkOptions(options, ["momentum", "nesterov", "weightDecay"], "MomentumOptimizer");
    super("MomentumOptimizer", rate, {
      momentum: checkNumber(momentum, "The option momentum", 0),
      nesterov: checkBoolean(nesterov, "The option nesterov"),
      weightDecay: checkNumber(weightDecay, "The option weightDecay", 0),
    });
  }
}

/** Divides each step by the root of a running mean of squared gradients. Defaults: decay 0.99, epsilon 1e-8. */
export class RMSPropOptimizer extends Optimizer {
  constructor(rate: number | Node, options?: { decay?: number; epsilon?: number }) {
    checkCount("RMSPropOptimizer", arguments, 2);
    const { decay = 0.99, epsilon = 1e-8 } = checkOptions(options, ["decay", "epsilon"], "RMSPropOptimizer");
    super("RMSPropOptimizer", rate, {
      decay: checkNumber(decay, "The option decay", 0, 1),
      epsilon: checkNumber(epsilon, "The option epsilon", 0),
    });
  }
}

function checkBeta(beta: unknown, what: string): number {
  if (beta === 1) throw mustBe(what, "below 1", beta);
  return checkNumber(beta, what, 0, 1);
}

/** Adam, with AdamW's weight decay. Defaults: beta1 0.9, beta2 0.999, epsilon 1e-8, weightDecay 0. */
export class AdamOptimizer extends Optimizer {
  constructor(
    rate: number | Node,
    options?: { beta1?: number; beta2?: number; epsilon?: number; weightDecay?: number },
  ) {
    checkCount("AdamOptimizer", arguments, 2);
    const given = checkOptions(options, ["beta1", "beta2", "epsilon", "weightDecay"], "AdamOptimizer");
    const { beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8, weightDecay = 0 } = given;
    super("AdamOptimizer", rate, {
      momentum: checkBeta(beta1, "The option beta1"),
      decay: checkBeta(beta2, "The option beta2"),
      epsilon: checkNumber(epsilon, "The option epsilon", 0),
      weightDecay: checkNumber(weightDecay, "The option weightDecay", 0),
    });
  }
}
