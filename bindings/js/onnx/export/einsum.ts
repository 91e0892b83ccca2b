// ONNX's Einsum is stricter than ours: its ellipses all have one length and cannot be summed, and a result
// cannot repeat a letter.
import type { Body, Rule, Rules, Size, Value } from "./body.ts";
import { sumToShapeOf } from "./reductions.ts";

const DOTS = "...";
const ALPHABET = [..."abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const lettersOf = (term: string) => term.replace(DOTS, "");

type Factor = [value: Value, term: string];

/** The operands' terms, then the result's. */
function termsOf(b: Body): string[] {
  const [left, stated] = String.fromCharCode(...b.list("equation")).split("->");
  const once = ALPHABET.filter((letter) => left.split(letter).length === 2).sort();
  return [...left.split(","), stated ?? DOTS + once.join("")];
}

function contract(b: Body, factors: Factor[], result: string): Value {
  const equation = `${factors.map(([, term]) => term).join(",")}->${result}`;
  return b.op(
    "Einsum",
    factors.map(([value]) => value),
    { equation },
  );
}

/** The axis of the letter at this place in a term: after an ellipsis, it counts from the end. */
const axisAt = (term: string, at: number) => (term.includes(".", at) ? at : at - term.length);

const broadcastShapes = (b: Body, shapes: Value[]) =>
  shapes.length > 1
    ? b.shape(shapes.reduce((all, shape) => b.op("Expand", [all, shape]), b.scalar(0)))
    : shapes[0];

/** For each of these letters of an input, the size that the others may broadcast it to, or 1. */
function growthOf(b: Body, terms: string[], input: number, letters: string): Size[] {
  return [...letters].map((letter) => {
    const axisIn = (i: number) => axisAt(terms[i], terms[i].indexOf(letter));
    if ((b.node.inputs[input].shape?.at(axisIn(input)) ?? 1) !== 1) return 1;
    const others = b.inputs.flatMap((_, i) =>
      i !== input && terms[i].includes(letter) ? b.dim(i, axisIn(i)) : [],
    );
    const wide = others.filter((size) => size !== 1);
    return wide.find((size) => typeof size === "number") ?? broadcastShapes(b, wide as Value[]) ?? 1;
  });
}

/** The inputs, broadcast ahead: ONNX's shape inference takes each size from the first input that has it. */
function broadcastFactors(b: Body, terms: string[]): { factors: Factor[]; batch?: Value } {
  const batches = b.inputs.map((x, i) => {
    const [before, after] = terms[i].split(DOTS);
    if (after === undefined || b.node.inputs[i].shape?.length === lettersOf(terms[i]).length)
      return undefined;
    return b.op("Shape", [x], { start: before.length, ...(after && { end: -after.length }) });
  });
  const batch = broadcastShapes(
    b,
    batches.filter((own) => own !== undefined),
  );
  const factors = b.inputs.map((x, i): Factor => {
    const own = batches[i];
    const term = own ? terms[i] : lettersOf(terms[i]);
    const [before, after] = term.split(DOTS).map((letters) => growthOf(b, terms, i, letters));
    if (!own) return [before.every((size) => size === 1) ? x : b.op("Expand", [x, b.ints(before)]), term];
    const ones = b.op("Expand", [b.ints([1]), b.op("Sub", [b.shape(batch), b.shape(own)])]);
    const shape = [
      b.op("Shape", [x], { end: before.length }),
      ones,
      b.op("Shape", [x], { start: before.length }),
    ];
    return [b.op("Expand", [b.reshape(x, shape), b.ints([...before, batch, ...after])]), term];
  });
  return { factors, batch };
}

const einsum: Rule = (b) => {
  const terms = termsOf(b);
  const result = terms[b.inputs.length];
  const { factors, batch } = broadcastFactors(b, terms);
  if (!batch || result.includes(DOTS)) return contract(b, factors, batch ? result : lettersOf(result));
  const summed = b.countTo(b.shape(batch));
  return b.op("ReduceSum", [contract(b, factors, DOTS + result), summed], {
    keepdims: 0,
    noop_with_empty_axes: 1,
  });
};

/** Each repeat of a letter gets one of its own, and an identity matrix that ties it to the first. */
function spreadOnDiagonals(b: Body, x: Factor, input: number, term: string): Value {
  const unused = ALPHABET.filter((letter) => !term.includes(letter));
  const factors = [x];
  const result = term.replace(/\w/g, (letter, at: number) => {
    if (term.indexOf(letter) === at) return letter;
    const positions = b.countTo(b.dim(input, axisAt(term, at)));
    const own = unused[factors.length];
    factors.push([b.cast(b.op("Equal", [b.unsqueeze(positions, 1), positions]), b.dtype), letter + own]);
    return own;
  });
  return contract(b, factors, result);
}

// Ones stand in for the input that is left out, and so give the result all of that input's axes.
const einsumGradient: Rule = (b) => {
  const [terms, index] = [termsOf(b), b.number("index")];
  const { factors } = broadcastFactors(b, terms);
  const [filled, term] = factors[index];
  const distinct = [...new Set(lettersOf(term))].join("");
  const inFront = (text: string) => (text.includes(DOTS) ? DOTS : "") + distinct;
  const ones: Factor = [b.op("Expand", [b.scalar(1), b.shape(filled)]), term];
  const whole = contract(
    b,
    [...factors.toSpliced(index, 1), ones],
    inFront(factors.map(([, own]) => own).join()),
  );
  const summed = sumToShapeOf(b, whole, contract(b, [[b.inputs[index], term]], inFront(term)));
  return spreadOnDiagonals(b, [summed, inFront(term)], index, term);
};

/** onnxruntime's Einsum can crash on an empty operand, whose products are zeros in any case. */
const unlessEmpty =
  (rule: Rule): Rule =>
  (b) => {
    const { shape, inputs } = b.node;
    const isZeros = shape && !shape.includes(null) && inputs.some((input) => input.shape?.includes(0));
    return isZeros ? b.op("Expand", [b.scalar(0), b.ints(shape as number[])]) : rule(b);
  };

export const EINSUM: Rules = { einsum: unlessEmpty(einsum), einsum_gradient: unlessEmpty(einsumGradient) };
