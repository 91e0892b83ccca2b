/** The words for one stage of the way back. */
import { gradientRule } from "../language/editor";
import type { GradientStage } from "../state/reveal";

const PADDED = "dx = g, with each cell of the border added to the cell that it copied";

/** The kinds that the catalogue has no rule for, most of them because no program writes them itself. */
const OTHER_RULES = new Map(
  Object.entries({
    shard: "dx = g in this shard's piece, 0 elsewhere",
    split: "dx = g in this piece, 0 elsewhere",
    all_reduce: "every shard gets g",
    all_gather: "each shard gets its slice of g",
    index_add: "dx = g, dupdates = the rows of g at the indices",
    assign: "dvalue = g",
    assign_add: "dvariable = g, dvalue = g",
    assign_sub: "dvariable = g, dvalue = −g",
    reshape_like: "dx = g, reshaped like x",
    as_matrix: "dx = g, reshaped like x",
    matrix_transpose: "dx = gᵀ",
    mask: "dx = g where it was kept, else 0",
    same_shape: "dx = g",
    recompute: "dx = g",
    gelu_tanh: "dx = g · the slope of gelu's tanh form",
    smoothed_cross_entropy: "dlogits = g · (softmax(logits) − smoothed labels), and 0 in ignored rows",
    pad_reflect: PADDED,
    pad_edge: PADDED,
    pad_wrap: PADDED,
    output: "g goes to the node whose output this is",
  }),
);

const BACKWARD_COND =
  "The gradient of a cond is a cond on the same predicate: only the branch taken is differentiated.";
const BACKWARD_LOOP =
  "The gradient of a loop is a scan the other way. It carries g from step to step, adds up the gradients of " +
  "outer nodes, and computes again the forward nodes that it reads.";

export function ruleOf({ forward, does, added }: GradientStage): string {
  if (does === "again") return "Its value was not kept, so it is computed again for the rules that read it.";
  if (does === "sum") return "It is used more than once, so the gradients that reach it are added up.";
  if (forward.custom) return "The rule is the gradient function that the program gave this op.";
  if (forward.bodies.length > 0) {
    if (added.some(({ bodies }) => bodies.length > 0))
      return forward.kind === "cond" ? BACKWARD_COND : BACKWARD_LOOP;
    return added.every(({ kind }) => kind === "parameter")
      ? "g enters the gradient's body through these parameters. The rules of the body's nodes follow."
      : "These nodes complete the results of the gradient's body.";
  }
  if (forward.inputs.length === 0) return "It has no inputs, so the way back ends here.";
  return (
    gradientRule(forward.kind) ??
    OTHER_RULES.get(forward.kind) ??
    `The engine's rule for ${forward.kind} builds the nodes below.`
  );
}
