// Layers that carry a state along a sequence. Each is one scan, so its nodes do not depend on the length.
import { checkBoolean, checkCount, checkInteger, checkOptions } from "../base/arguments.ts";
import { mustBe } from "../base/errors.ts";
import { arange, type Node, type Operand, type PartialShape, scan, where } from "../index.ts";
import { type Call, type CallOptions, type Layer, Module } from "./layer.ts";
import { type BiasOptions, hasBias } from "./linear.ts";
import { asNode, leadingSizes, widthOf } from "./operands.ts";
import { uniform } from "./starts.ts";

export interface RecurrentOptions extends BiasOptions {
  /** Whether it reads from the last step to the first. The outputs keep the input's order. */
  reverse?: boolean;
}

export interface RecurrentCall extends CallOptions {
  /** Where to start: `[h, c]` for an LSTM and `[h]` for a GRU, each `[..., units]`. Zeros by default. */
  state?: readonly Operand[];
  /** How many steps of each padded sequence count. At the others its state stands still, and its output is 0. */
  lengths?: Operand;
}

/** A call turns `[..., steps, features]` into `[..., steps, units]`. */
export interface RecurrentLayer extends Layer<RecurrentCall> {
  /** A call that also gives the last state, in the form that the option `state` takes. */
  withState(x: Operand, options?: RecurrentCall): { outputs: Node; state: Node[] };
}

interface Cell {
  gates: number;
  /** The names of its state's parts. The first is also its output. */
  parts: string[];
  /** The next state, from what the input and the last output each add to the gates. */
  step(fromInput: Node, fromOutput: Node, state: Node[]): Node[];
}

const LSTM: Cell = {
  gates: 4,
  parts: ["h", "c"],
  step(fromInput, fromOutput, [, memory]) {
    const [input, forget, candidate, output] = fromInput.add(fromOutput).split(4, -1);
    const next = forget.sigmoid().mul(memory).add(input.sigmoid().mul(candidate.tanh()));
    return [output.sigmoid().mul(next.tanh()), next];
  },
};

const GRU: Cell = {
  gates: 3,
  parts: ["h"],
  step(fromInput, fromOutput, [last]) {
    const [a, b] = [fromInput.split(3, -1), fromOutput.split(3, -1)];
    const [reset, keep] = [0, 1].map((gate) => a[gate].add(b[gate]).sigmoid());
    const candidate = a[2].add(reset.mul(b[2])).tanh();
    return [candidate.add(keep.mul(last.sub(candidate)))];
  },
};

function startOf(
  x: Node,
  given: RecurrentCall["state"],
  { parts }: Cell,
  units: number,
  owner: string,
): Node[] {
  const batch = leadingSizes(x, 2);
  const state = given ?? parts.map(() => 0);
  if (!Array.isArray(state) || state.length !== parts.length)
    throw mustBe(`The state of ${owner}`, `a list [${parts.join(", ")}]`, state);
  return state.map((part) => asNode(part, x.dtype).broadcastTo([...batch, units]));
}

/** For each step and sequence, whether the step counts, as [steps, ..., 1]. */
function stepsThatCount(x: Node, lengths: Operand): Node {
  const batch = leadingSizes(x, 2);
  const ends = asNode(lengths, "int32").cast("int32").broadcastTo(batch).expandDims(-1);
  const steps = arange(x.shapeOf().gather(-2), { dtype: "int32" });
  return steps.reshape([x.shapeOf().gather(-2), ...batch.map(() => 1), 1]).less(ends);
}

function recurrent(
  kind: string,
  cell: Cell,
  units: number,
  options: RecurrentOptions | undefined,
): RecurrentLayer {
  const owner = `nn.${kind}`;
  const given = checkOptions(options, ["reverse", "bias", "name"], owner);
  const [width, biased] = [checkInteger(units, `The units of ${owner}`, 1), hasBias(given)];
  const reverse = checkBoolean(given.reverse ?? false, "The option reverse");

  function run({ x, options: { state, lengths }, own }: Call<RecurrentCall>) {
    const [inputs, all] = [widthOf(x, owner, ["steps", "features"]), cell.gates * width];
    const shapes = {
      weight_ih: [inputs, all],
      weight_hh: [width, all],
      ...(biased && { bias_ih: [all], bias_hh: [all] }),
    };
    const [inputWeight, stateWeight, inputBias, stateBias] = Object.entries(shapes).map(([name, shape]) =>
      own(name, uniform(x, shape, width)),
    );
    const affine = (y: Node, weight: Node, bias?: Node) =>
      bias ? y.matmul(weight).add(bias) : y.matmul(weight);
    const batchAxes = [...(x.shape as PartialShape).slice(0, -2).keys()];
    const counted = lengths === undefined || lengths === null ? [] : [stepsThatCount(x, lengths)];
    // Padding may be NaN, which would reach the gradients even from a step that is thrown away.
    const steps = counted.reduce((y, counts) => where(counts, y, 0), x.transpose([-2, ...batchAxes, -1]));
    // The inputs of all steps are known at the start, so one large product serves them.
    const sequences = [affine(steps, inputWeight, inputBias), ...counted];
    const step = (before: Node[], [fromInput, counts]: Node[]): [Node[], Node] => {
      const next = cell.step(fromInput, affine(before[0], stateWeight, stateBias), before);
      if (!counts) return [next, next[0]];
      return [next.map((part, i) => where(counts, part, before[i])), where(counts, next[0], 0)];
    };
    const [last, outputs] = scan(step, startOf(x, state, cell, width, owner), sequences, { reverse });
    return { outputs: outputs.transpose([...batchAxes.map((axis) => axis + 1), 0, -1]), state: last };
  }

  const module = new Module<RecurrentCall>(kind, given, ["state", "lengths"]);
  const withState = (...args: unknown[]) => module.call(args, run);
  return Object.assign(
    module.layer((call) => run(call).outputs),
    { withState },
  );
}

/** A long short-term memory of `units` cells, with gates in PyTorch's order: input, forget, candidate, output. */
export function lstm(units: number, options?: RecurrentOptions): RecurrentLayer {
  checkCount("nn.lstm", arguments, 2);
  return recurrent("lstm", LSTM, units, options);
}

/** A gated recurrent unit of `units` cells, with gates in PyTorch's order: reset, keep, candidate. */
export function gru(units: number, options?: RecurrentOptions): RecurrentLayer {
  checkCount("nn.gru", arguments, 2);
  return recurrent("gru", GRU, units, options);
}
