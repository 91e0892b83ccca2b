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

const BETWEEN = "It is defined only from −1 to 1.";
const SINGULAR = "Its matrix is singular, or nearly so.";

/** The kinds that fail on inputs of an ordinary size. */
const DOMAINS = new Map(
  Object.entries({
    log:
      "It took the logarithm of a number that is not above 0. If that is a probability, " +
      "sigmoid_cross_entropy or softmax_cross_entropy stay finite; a smaller learning rate may help too.",
    log1p: "It is defined only above −1.",
    sqrt: "It took the square root of a negative number.",
    rsqrt: "It is defined only above 0.",
    asin: BETWEEN,
    acos: BETWEEN,
    cholesky: "Its matrix is not positive definite.",
    log_det: SINGULAR,
    inverse: SINGULAR,
    solve: SINGULAR,
    triangular_solve: SINGULAR,
  }),
);
const DIVISIONS = ["reciprocal", "divide", "floor_divide", "mod"];
/** Only these kinds can overflow while their inputs are below `HUGE`. */
const EXPLOSIVE = [...DIVISIONS, ..."exp expm1 sinh cosh pow prod cum_prod linear_recurrence".split(" ")];
const HUGE = 1e6;

function causeOf({ kind, custom }: Node, inputs: Float64Array[], dtype: string, trained: boolean): string {
  if (inputs.length === 0) return "It was not finite before the step began.";
  const [first, reached] = [inputs[0], Math.max(...inputs.map(largest))];
  const size = formatNumber(reached, 3);
  const domain = DOMAINS.get(kind);
  if (domain && !custom) return domain;
  if (kind === "pow" && first.some((value) => value <= 0) && largest(first) < HUGE) {
    const whole = inputs[1].every((power) => Number.isInteger(power) && power >= 0);
    if (!whole) return "It raised zero or a negative number to a power that has no finite result.";
  }
  if (DIVISIONS.includes(kind) && inputs.at(-1)?.includes(0)) return "It divided by zero.";
  if (reached < HUGE && !EXPLOSIVE.includes(kind))
    return `It has no finite result for its inputs, whose largest is ${size}.`;
  const overflow = DIVISIONS.includes(kind)
    ? `Its divisor is so small that the result does not fit in ${dtype}.`
    : `Its input ${trained ? "had grown to" : "is as large as"} ${size}, and the result does not fit in ${dtype}.`;
  return trained ? `${overflow} ${OVERSHOOT}` : overflow;
}

/** An output only hands on what another node computed. */
const makerOf = (node: Node): Node => (node.kind === "output" ? node.inputs[0] : node);

/**
 * The first node of a run that made something infinite or NaN out of finite inputs, and why. The learning rate is
 * blamed only once the graph has been `trained`.
 */
export function firstNonFinite(
  traced: readonly Step[],
  trained: boolean,
): { node: Node; explanation: string } | null {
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
      : causeOf(node, inputs, value.dtype, trained);
  return { node, explanation: `${node.name} became ${became}. ${cause}` };
}
