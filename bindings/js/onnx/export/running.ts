// Running totals. ONNX has a running sum, and the rest is a loop that doubles the span of each total.
import { isFloat } from "../../internal.ts";
import { GRAPH, VALUE_INFO, type ValueInfoProto } from "../proto/messages.ts";
import { DATA_TYPES } from "../proto/tensors.ts";
import { create, encode } from "../proto/wire.ts";
import { Body, type Rule, type Rules, type Size, type Value } from "./body.ts";

/** The engine keeps its totals in 64 bits. */
const wideOf = (b: Body) => (isFloat(b.dtype) ? "float64" : "int64");

const cumSum: Rule = (b) => {
  const inputs = [b.cast(b.inputs[0], wideOf(b)), b.scalar(b.number("axis"), "int64")];
  const flags = {
    exclusive: Number(b.number("exclusive") !== 0),
    reverse: Number(b.number("reverse") !== 0),
  };
  return b.cast(b.op("CumSum", inputs, flags), b.dtype);
};

function between(b: Body, value: Value, axis: number, start: Size, stop: Size): Value {
  return b.op("Slice", [value, b.ints([start]), b.ints([stop]), b.ints([axis])]);
}

const scalar = (dataType: number) => ({ tensor: { dataType, shape: { dims: [] } } });
/** The types of a loop's other inputs follow from their starting values. */
const LOOP_TYPES: Record<Value, ValueInfoProto["type"]> = {
  step: scalar(DATA_TYPES.int64),
  going: scalar(DATA_TYPES.bool),
};

/**
 * Each place has the product of the factors over the `span` places up to it, and the total of the terms. Joining those
 * with the ones a span earlier doubles it.
 */
function doubling(outer: Body, axis: number, hasTerms: boolean): { graph: Uint8Array } {
  const b = new Body(outer.node, []);
  const inputs = ["step", "going", "span", "factors", ...(hasTerms ? ["terms"] : [])];
  const later = (value: Value) => between(b, value, axis, "span", Infinity);
  const carried = (value: Value) =>
    b.op("Mul", [later("factors"), between(b, value, axis, 0, b.op("Neg", ["span"]))]);
  const joined = (value: Value, rest: Value) =>
    b.op("Concat", [between(b, value, axis, 0, "span"), rest], { axis });
  const span = b.op("Add", ["span", "span"]);
  const length = b.op("Gather", [b.shape("factors"), b.ints([axis])]);
  const outputs = [b.reshape(b.op("Less", [span, length]), []), span, joined("factors", carried("factors"))];
  if (hasTerms) outputs.push(joined("terms", b.op("Add", [later("terms"), carried("terms")])));

  // A subgraph shares its names with the graph around it.
  const own = (name: Value) => `loop${outer.nodes.length}_${name}`;
  const declared = (names: Value[]) =>
    names.map((name) => create(VALUE_INFO, { name: own(name), type: LOOP_TYPES[name] }));
  const nodes = b.nodes.map((node) => ({
    ...node,
    inputs: node.inputs.map(own),
    outputs: node.outputs.map(own),
  }));
  const graph = create(GRAPH, {
    name: "doubling",
    nodes,
    inputs: declared(inputs),
    outputs: declared(outputs),
  });
  return { graph: encode(GRAPH, graph) };
}

/** cum_prod has only factors, and linear_recurrence has terms too. */
const recurrence: Rule = (b) => {
  const [axis, hasTerms] = [b.number("axis"), b.inputs.length > 1];
  const turn = (value: Value) =>
    b.number("reverse")
      ? b.op("Slice", [value, ...[-1, -Infinity, axis, -1].map((n) => b.ints([n]))])
      : value;
  const lines = b.inputs.map((input) => turn(b.cast(input, wideOf(b))));
  const inputs = ["", b.scalar(1, "bool"), b.ints([1]), ...lines];
  const body = doubling(b, axis, hasTerms);
  let totals = b.opWithOutputs(1 + lines.length, "Loop", inputs, { body })[lines.length];
  if (hasTerms || b.number("exclusive")) {
    const first = b.op("Expand", [
      b.scalar(hasTerms ? 0 : 1, wideOf(b)),
      b.shape(between(b, totals, axis, 0, 1)),
    ]);
    totals = b.op("Concat", [first, between(b, totals, axis, 0, -1)], { axis });
  }
  return b.cast(turn(totals), b.dtype);
};

export const RUNNING: Rules = { cum_prod: recurrence, cum_sum: cumSum, linear_recurrence: recurrence };
