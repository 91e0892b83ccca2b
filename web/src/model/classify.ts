/** From a model's outputs to its chance for each class. */
import type { Node } from "lazygrad";

const SQUASHING = /sigmoid|softmax/;

const unsigned = (node: Node): Node => (node.kind === "negative" ? node.inputs[0] : node);

/** Whether the graph treats `prediction` as logits, or null where it does not show. */
export function givesLogits(prediction: Node, target: Node | undefined, nodes: Node[]): boolean | null {
  if (["sigmoid", "softmax"].includes(prediction.kind)) return false;
  const readers = nodes.filter(
    ({ inputs, gradientOf }) => !gradientOf && inputs.map(unsigned).includes(prediction),
  );
  if (readers.some(({ kind }) => SQUASHING.test(kind))) return true;
  // A line fitted to zeros and ones overshoots them, and still means "class 1" only above a half.
  const comparesWithTarget = ({ kind, inputs }: Node) =>
    kind !== "multiply" && inputs.some((input) => unsigned(input) === target);
  return readers.some(comparesWithTarget) ? false : null;
}

/** One column is the chance of class 1. Unless the graph says, outputs outside 0 to 1 are taken for logits. */
export function probabilities(rows: number[][], logits: boolean | null): number[][] {
  const areLogits = logits ?? rows.some((row) => row.some((value) => value < 0 || value > 1));
  return rows.map((row) => {
    if (!areLogits) return row.length === 1 ? [1 - row[0], row[0]] : row;
    const scores = row.length === 1 ? [0, row[0]] : row;
    const top = Math.max(...scores);
    const weights = scores.map((score) => Math.exp(score - top));
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    return weights.map((weight) => weight / total);
  });
}
