import type { Node, Tensor } from "lazygrad";
import { formatNumber } from "./format";
import { numbersOf, shownValue } from "./tensor-view";

interface Step {
  node: Node;
  value: Tensor | null;
}

export function isFiniteTensor(value: Tensor | null | undefined): boolean {
  if (!value?.dtype.startsWith("float")) return true;
  return (value.data as Float32Array).every(Number.isFinite);
}

const largest = (values: Float64Array) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

const OVERSHOOT =
  "When the learning rate is too high, each step overshoots the minimum and lands further away than the last. " +
  "Try a rate ten times smaller.";

function causeOf(node: Node, inputs: Float64Array[], dtype: string): string {
  const [first = new Float64Array()] = inputs;
  const divisor = node.kind === "reciprocal" ? first : node.kind === "divide" ? inputs[1] : null;
  if (node.kind === "log" && first.some((value) => value <= 0)) {
    return (
      "It took the logarithm of a number that is not above 0. If that is a probability, " +
      "sigmoid_cross_entropy or softmax_cross_entropy stay finite; a smaller learning rate may help too."
    );
  }
  if (node.kind === "sqrt") return "It took the square root of a negative number.";
  if (node.kind === "pow" && first.some((value) => value <= 0) && largest(first) < 1e6) {
    return "It raised zero or a negative number to a power that has no finite result.";
  }
  if (divisor?.includes(0)) return "It divided by zero.";
  if (inputs.length === 0) return "It was not finite before the step began.";
  const reached = formatNumber(Math.max(...inputs.map(largest)), 3);
  return `Its input had grown to ${reached}, and the result no longer fits in ${dtype}. ${OVERSHOOT}`;
}

/** An output only hands on what another node computed. */
const makerOf = (node: Node): Node => (node.kind === "output" ? node.inputs[0] : node);

/** The first node of a run that made something infinite or NaN out of finite inputs, and why. */
export function firstNonFinite(traced: readonly Step[]): { node: Node; explanation: string } | null {
  const steps = traced.map(({ node, value }) => ({ node, value: shownValue(value) }));
  const values = new Map(steps.map(({ node, value }) => [node, value]));
  const broken = steps.filter(({ value }) => !isFiniteTensor(value));
  // A mask of -inf is a constant by design, and so is what is added to it.
  const madeHere = ({ node }: Step) =>
    node.inputs.length > 0 && makerOf(node).inputs.every((input) => isFiniteTensor(values.get(input)));
  const culprit = broken.find(madeHere) ?? broken[0];
  if (!culprit?.value) return null;
  const { node, value } = culprit;
  const maker = makerOf(node);
  const inputs = maker.inputs.flatMap((input) => values.get(input) ?? []).map(numbersOf);
  const became = numbersOf(value).some(Number.isNaN) ? "NaN" : "infinite";
  // A trace holds only a loop's last step.
  const cause =
    maker.bodies.length > 0 || node.kind === "parameter"
      ? "That happened in an earlier step of its loop. If the numbers grow from step to step, try a smaller learning rate."
      : causeOf(node, inputs, value.dtype);
  return { node, explanation: `${node.name} became ${became}. ${cause}` };
}
