// Lowers LSTM, GRU and RNN onto a scan. One product before it serves the inputs of all steps, which leaves each
// step the product with its state.
import type { Node } from "../../index.ts";
import { showShape } from "../../internal.ts";
import { formatError, Unsupported } from "../errors.ts";
import { GATE_ACTIVATIONS } from "./activations.ts";
import { type Builder, range, type Size } from "./builder.ts";
import { type Call, type Rule, type Rules, requireRank } from "./call.ts";
import { transpose } from "./channels.ts";
import { reorderedProduct } from "./gate-order.ts";
import { product } from "./sizes.ts";
import { countTo } from "./sources.ts";

const Input = { x: 0, weights: 1, recurrence: 2, bias: 3, lengths: 4, states: 5, peepholes: 7 };

/** What a cell has of one direction. Gates are counted in blocks of the hidden size. */
interface Layer {
  call: Call;
  b: Builder;
  activations: ((x: Node) => Node)[];
  /** Bounds the input of a gate's activation. */
  clip(x: Node): Node;
  /** Some gates of the last axis. */
  gates(x: Node, first: number, count?: number): Node;
  /** `x` times the transposed weights in an input: those of all gates, or of the first and the count given. */
  times(x: Node, input: number, gates?: [first: number, count: number]): Node;
  /** This direction's part of an optional input. */
  own(input: number): Node | undefined;
}

interface Cell {
  gates: number;
  states: number;
  activations: string[];
  /** The bias to add to the inputs' product, where that is not the sum of both halves of `bias`. */
  inputBias?(layer: Layer, bias: Node): Node | undefined;
  /** The next states, of which the first is the output. */
  step(layer: Layer, fromInput: Node, states: Node[]): Node[];
}

const RNN: Cell = {
  gates: 1,
  states: 1,
  activations: ["Tanh"],
  step: ({ b, activations: [f], clip, times }, fromInput, [h]) => [
    f(clip(b.add(times(h, Input.recurrence), fromInput))),
  ],
};

const resetsLast = (call: Call) => call.int("linear_before_reset", 0) !== 0;

/** Its gates are update, reset and candidate. */
const GRU: Cell = {
  gates: 3,
  states: 1,
  activations: ["Sigmoid", "Tanh"],
  inputBias: ({ call, gates }, bias) => (resetsLast(call) ? gates(bias, 0, 3) : undefined),
  step({ call, b, activations: [f, g], clip, gates, times, own }, fromInput, [h]) {
    const bias = resetsLast(call) && own(Input.bias);
    let fromState = times(h, Input.recurrence, resetsLast(call) ? undefined : [0, 2]);
    if (bias) fromState = b.add(fromState, gates(bias, 3, 3));
    const [update, reset] = [0, 1].map((i) => f(clip(b.add(gates(fromState, i), gates(fromInput, i)))));
    const kept = resetsLast(call)
      ? b.multiply(reset, gates(fromState, 2))
      : times(b.multiply(reset, h), Input.recurrence, [2, 1]);
    const candidate = g(clip(b.add(kept, gates(fromInput, 2))));
    return [b.add(b.multiply(b.subtract(1, update), candidate), b.multiply(update, h))];
  },
};

/** Its gates are input, output, forget and candidate. */
const LSTM: Cell = {
  gates: 4,
  states: 2,
  activations: ["Sigmoid", "Tanh", "Tanh"],
  step({ call, b, activations: [f, g, squash], clip, gates, times, own }, fromInput, [h, c]) {
    const sums = b.add(times(h, Input.recurrence), fromInput);
    const peepholes = own(Input.peepholes);
    const gate = (i: number, memory: Node) =>
      f(clip(peepholes ? b.add(gates(sums, i), b.multiply(gates(peepholes, i), memory)) : gates(sums, i)));
    const input = gate(0, c);
    const forget = call.int("input_forget", 0) ? b.subtract(1, input) : gate(2, c);
    const next = b.add(b.multiply(forget, c), b.multiply(input, g(clip(gates(sums, 3)))));
    return [b.multiply(gate(1, next), squash(next)), next];
  },
};

/** For all directions. Each activation that has an alpha or a beta takes the next of that list. */
function activationsOf(call: Call, b: Builder, cell: Cell, directions: number): Layer["activations"] {
  const given = call
    .attribute("activations", "strings")
    ?.strings.map((name) => new TextDecoder().decode(name));
  const names = given?.length ? given : range(0, directions).flatMap(() => cell.activations);
  const count = directions * cell.activations.length;
  // RNN's default names two, whatever its direction.
  if (names.length !== count && (cell !== RNN || names.length !== 2))
    throw formatError(`"activations" has ${names.length} items, but needs ${count}`);
  const lists = ["alpha", "beta"].map((name) => [
    ...(call.attribute(`activation_${name}`, "floats")?.floats ?? []),
  ]);
  return names.map((name) => {
    const activation = GATE_ACTIVATIONS.get(name.toLowerCase());
    if (!activation) throw new Unsupported(`the activation "${name}"`);
    const { build, defaults = [] } = activation;
    const settings = defaults.map((fallback, i) => lists[i].shift() ?? fallback);
    return (x) => build(b, x, settings);
  });
}

function layerOf(
  call: Call,
  b: Builder,
  direction: number,
  hidden: Size,
  activations: Layer["activations"],
): Layer {
  const bound = call.float("clip", Infinity);
  const blocks = (x: Node, axis: number, first: number, count: number) =>
    b.slice(x, axis, product(b, [hidden, first]), product(b, [hidden, first + count]));
  const own = (input: number) => {
    const all = call.optional(input);
    return all && b.apply("squeeze", [b.slice(all, 0, direction, direction + 1)], { axes: [0] });
  };
  return {
    call,
    b,
    activations,
    own,
    clip: (x) => (bound === Infinity ? x : b.apply("clip", [x, -bound, bound])),
    gates: (x, first, count = 1) => blocks(x, -1, first, count),
    times(x, input, gates) {
      const reordered = !gates && reorderedProduct(b, x, call.input(input), direction);
      if (reordered) return reordered;
      const weights = own(input) as Node;
      return b.apply("matmul", [x, transpose(b, gates ? blocks(weights, 0, ...gates) : weights, [1, 0])]);
    },
  };
}

/** Weights are read in slices, which would hide those that are too large. */
function checkWeights(call: Call, cell: Cell, directions: number, hidden: Size): void {
  const blocks = (count: number) => (typeof hidden === "number" ? count * hidden : null);
  const shapes: [number, (number | null)[]][] = [
    [Input.weights, [directions, blocks(cell.gates), null]],
    [Input.recurrence, [directions, blocks(cell.gates), blocks(1)]],
    [Input.bias, [directions, blocks(2 * cell.gates)]],
    [Input.peepholes, [directions, blocks(3)]],
  ];
  for (const [input, wanted] of shapes) {
    const node = input <= Input.recurrence ? call.input(input) : call.optional(input);
    if (!node) continue;
    requireRank(`input ${input}`, node, wanted.length);
    if (node.shape?.some((size, axis) => size !== null && size !== (wanted[axis] ?? size)))
      throw formatError(`"${node.name}" has the shape ${showShape(node.shape)}, not ${showShape(wanted)}`);
  }
}

/** For each step and sequence, whether the step counts, as [steps, batch, 1]. */
function stepsThatCount(b: Builder, steps: Size, lengths: Node): Node {
  const ends = b.expandDims(b.cast(lengths, "int64"), [1]);
  return b.apply("less", [b.expandDims(countTo(b, steps), [1, 2]), ends]);
}

function recurrent(cell: Cell): Rule {
  return (call, b) => {
    const direction = call.choice("direction", ["forward", "reverse", "bidirectional"]);
    const directions = direction === "bidirectional" ? 2 : 1;
    const activations = activationsOf(call, b, cell, directions);
    const batchFirst = call.int("layout", 0) !== 0;
    const swapped = (node: Node) => (batchFirst ? transpose(b, node, [1, 0, 2]) : node);
    requireRank("the input", call.input(Input.x), 3);
    const x = swapped(call.input(Input.x));
    const hidden = call.has("hidden_size")
      ? call.count("hidden_size")
      : b.dim(call.input(Input.recurrence), 2);
    checkWeights(call, cell, directions, hidden);
    const lengths = call.optional(Input.lengths);
    const counted = lengths ? [stepsThatCount(b, b.dim(x, 0), lengths)] : [];

    const runs = range(0, directions).map((d) => {
      const layer = layerOf(call, b, d, hidden, activations.slice(d * cell.activations.length));
      const { own, gates } = layer;
      let fromInputs = layer.times(x, Input.weights);
      const bias = own(Input.bias);
      if (bias) {
        const both = () => b.add(gates(bias, 0, cell.gates), gates(bias, cell.gates, cell.gates));
        fromInputs = b.add(fromInputs, cell.inputBias?.(layer, bias) ?? both());
      }
      const starts = range(0, cell.states).map((i) => {
        const start = call.optional(Input.states + i);
        return start ? b.gather(swapped(start), d) : b.full([b.dim(x, 1), hidden], 0, x.dtype);
      });
      const step = (states: Node[], [fromInput, counts]: Node[]) => {
        const next = cell.step(layer, fromInput, states);
        if (!counts) return [...next, next[0]];
        return [...next.map((state, i) => b.where(counts, state, states[i])), b.where(counts, next[0], 0)];
      };
      return b.scan(starts, [fromInputs, ...counted], step, d === 1 || direction === "reverse");
    });

    const joined = (index: number, axis: number) =>
      directions === 1
        ? b.expandDims(runs[0][index], [axis])
        : b.apply("stack", [runs[0][index], runs[1][index]], { axis });
    const y = joined(cell.states, 1);
    const lasts = range(0, cell.states).map((i) => joined(i, batchFirst ? 1 : 0));
    return [batchFirst ? transpose(b, y, [2, 0, 1, 3]) : y, ...lasts];
  };
}

export const RECURRENT: Rules = { GRU: recurrent(GRU), LSTM: recurrent(LSTM), RNN: recurrent(RNN) };
