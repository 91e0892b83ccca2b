// cond, scan and while_loop, as If, Scan and Loop.
import type { DType, Node, Body as OurBody, PartialShape } from "../../index.ts";
import { GRAPH, type NodeProto, VALUE_INFO, type ValueInfoProto } from "../proto/messages.ts";
import { DATA_TYPES } from "../proto/tensors.ts";
import { create, encode } from "../proto/wire.ts";
import type { Body, Value } from "./body.ts";

/** What these rules need of the model's writer. */
export interface BodyWriter {
  /** A place for nodes whose values get names that are free in the whole model. */
  newPlace(): Body;
  /** A free name in the scope of our node's. */
  freshName(wanted: string): Value;
  /** Writes a body's nodes into `place`, with a value for each parameter, and gives those of its results. */
  inline(body: OurBody, values: Value[], place: Body): Value[];
  /** Whether any exported node reads this output. */
  isRead(output: number): boolean;
}

interface Type {
  dtype: DType;
  shape: PartialShape | null;
}

/** The If, Scan or Loop, and a value for each of our node's outputs that is read. */
export interface Written {
  proto: NodeProto;
  outputs: Value[];
}

const scalar = (dtype: DType): Type => ({ dtype, shape: [] });

function declare(name: Value, { dtype, shape }: Type): ValueInfoProto {
  const dims = shape?.map((size) => (size === null ? {} : { value: BigInt(size) }));
  return create(VALUE_INFO, {
    name,
    type: { tensor: { dataType: DATA_TYPES[dtype], shape: dims && { dims } } },
  });
}

function subgraph(
  writer: BodyWriter,
  inputTypes: Type[],
  outputTypes: Type[],
  write: (inputs: Value[], place: Body) => Value[],
): { graph: Uint8Array } {
  const place = writer.newPlace();
  const { name } = place.node;
  const inputs = inputTypes.map((type, i) => declare(writer.freshName(`input${i}`), type));
  // A subgraph has to compute its outputs itself, each one once.
  const outputs = write(
    inputs.map((input) => input.name),
    place,
  ).map((value, i) => declare(place.op("Identity", [value]), outputTypes[i]));
  return { graph: encode(GRAPH, create(GRAPH, { name, nodes: place.nodes, inputs, outputs })) };
}

function call(
  b: Body,
  count: number,
  ...rest: [string, Value[], Parameters<Body["opWithOutputs"]>[3]]
): Written {
  const outputs = b.opWithOutputs(count, ...rest);
  return { proto: b.nodes.at(-1) as NodeProto, outputs: [...outputs] };
}

function cond(b: Body, inputs: Value[], writer: BodyWriter): Written {
  const { bodies } = b.node;
  const [then_branch, else_branch] = bodies.map((body) =>
    subgraph(writer, [], body.results, (_, place) => writer.inline(body, inputs, place)),
  );
  return call(b, bodies[0].results.length, "If", [inputs[0]], { then_branch, else_branch });
}

/** Moves the histories that were written to their places among our outputs, from `first` on. */
function spreadHistories(outputs: Value[], first: number, states: number[]): void {
  for (const [i, value] of outputs.splice(first).entries()) outputs[first + states[i]] = value;
}

/** Adds rows of zeros, as for the steps that were not taken. */
function padRows(b: Body, value: Value, rows: Value): Value {
  return b.op("Pad", [value, b.ints([0, rows]), "", b.ints([0])]);
}

function scan(b: Body, inputs: Value[], writer: BodyWriter): Written {
  const [step] = b.node.bodies;
  const [limited, states, sequences] = ["limited", "states", "sequences"].map((name) => b.number(name));
  const end = limited + states + sequences;
  const parameters = step.parameters.slice(limited, end) as Node[];
  const histories = [...Array(states).keys()].filter((i) => writer.isRead(step.results.length + i));
  const types = [
    ...parameters.slice(0, states),
    ...step.results.slice(states),
    ...histories.map((i) => parameters[i]),
  ];
  const body = subgraph(writer, parameters, types, (own, place) => [
    ...writer.inline(step, inputs.toSpliced(limited, own.length, ...own), place),
    ...histories.map((i) => own[i]),
  ]);

  const rows = (value: Value, count: Value): Value => b.op("Slice", [value, b.ints([0]), count, b.ints([0])]);
  const steps = limited ? b.reshape(b.cast(inputs[0], "int64"), [1]) : "";
  // onnxruntime cannot scan no steps, so there is always one, which is then thrown away.
  const scanned = inputs
    .slice(limited + states, end)
    .map((xs) => (limited ? rows(xs, b.op("Max", [steps, b.ints([1])])) : xs));
  const directions = (count: number): number[] => Array(count).fill(b.number("reverse") ? 1 : 0);
  const stacked = types.length - states;
  const written = call(b, types.length, "Scan", [...inputs.slice(limited, limited + states), ...scanned], {
    body,
    num_scan_inputs: sequences,
    scan_input_directions: directions(sequences),
    ...(stacked ? { scan_output_directions: directions(stacked) } : {}),
  });
  if (limited) {
    const tookAny = b.op("Greater", [inputs[0], b.scalar(0, "int32")]);
    const rest = b.op("Sub", [b.op("Shape", [inputs[end - 1]], { end: 1 }), steps]);
    written.outputs = written.outputs.map((value, i) =>
      i < states ? b.op("Where", [tookAny, value, inputs[1 + i]]) : padRows(b, rows(value, steps), rest),
    );
  }
  spreadHistories(written.outputs, step.results.length, histories);
  return written;
}

/** A Loop is told at the end of each step whether to go on, so the test is written before it and in it. */
function whileLoop(b: Body, inputs: Value[], writer: BodyWriter): Written {
  const [test, step] = b.node.bodies;
  const [states, most] = [b.number("states"), b.number("maxIterations")];
  const parameters = step.parameters.slice(0, states) as Node[];
  const histories = [...parameters.keys()].filter((i) => writer.isRead(states + i));
  const carried = [scalar("bool"), scalar("int64"), ...parameters];
  const withState = (state: Value[]): Value[] => inputs.toSpliced(0, states, ...state);
  const holds = writer.inline(test, inputs, b)[0];
  const types = [...carried, ...histories.map((i) => parameters[i])];
  const body = subgraph(writer, [scalar("int64"), ...carried], types, ([, , steps, ...state], place) => {
    const next = writer.inline(step, withState(state), place);
    const count = place.op("Add", [steps, place.scalar(1, "int64")]);
    return [
      ...writer.inline(test, withState(next), place),
      count,
      ...next,
      ...histories.map((i) => state[i]),
    ];
  });
  const start = [
    most < 0 ? "" : b.scalar(most, "int64"),
    holds,
    b.scalar(0, "int64"),
    ...inputs.slice(0, states),
  ];
  const {
    proto,
    outputs: [steps, ...outputs],
  } = call(b, types.length - 1, "Loop", start, { body });
  for (const [i, state] of histories.entries()) {
    // After no step at all, a runtime cannot tell the shape of what was stacked.
    const rows = b.reshape(steps, [1]);
    const taken = b.reshape(outputs[states + i], [rows, b.shape(inputs[state])]);
    outputs[states + i] = padRows(b, taken, b.op("Sub", [b.ints([most]), rows]));
  }
  spreadHistories(outputs, states, histories);
  if (writer.isRead(2 * states)) outputs[2 * states] = b.cast(steps, "int32");
  return { proto, outputs };
}

export const CONTROL_RULES: Record<string, (b: Body, inputs: Value[], writer: BodyWriter) => Written> = {
  cond,
  scan,
  while_loop: whileLoop,
};
