// Lowers If, Scan and Loop onto the engine's control flow. What is decided while importing is written out instead.
import { cond, type Node, whileLoop } from "../../index.ts";
import { formatError, Unsupported } from "../errors.ts";
import { readTensor } from "../proto/tensors.ts";
import { type Builder, range, rankOf } from "./builder.ts";
import { type Body, type Call, checkAxis, type Rule, type Rules, requireLength } from "./call.ts";
import { transpose } from "./channels.ts";
import { countTo } from "./sources.ts";

/** Exporters give a loop that has no count the largest int64. The engine's own limit serves such a loop. */
const MOST_COUNTED_STEPS = 1_000_000;

const conditional: Rule = (call, b) => {
  const branches = [call.body("then_branch"), call.body("else_branch")];
  for (const { outputs } of branches) requireLength("outputs", outputs, call.step.outputs.length);
  const predicate = b.asScalar(call.input(0));
  const decided = b.known(predicate);
  if (decided !== undefined) return branches[decided ? 0 : 1].run([]);

  const results: Node[][] = [];
  const [yes, no] = branches.map(({ run }, i) => () => {
    results[i] = run([]);
    return results[i];
  });
  const outputs = b.track(cond(predicate, yes, no));
  // A size that other sizes choose has to be known when the run is planned, and a cond's output is not.
  return outputs.map((output, i) => {
    const sides = results.map((side) => side[i]);
    const isSize = output.dtype === "int64" && [predicate, ...sides].every((node) => b.isPlanned(node));
    return isSize ? b.where(predicate, sides[0], sides[1]) : output;
  });
};

function moveAxis(b: Builder, x: Node, from: number, to: number): Node {
  if (from === 0 && to === 0) return x;
  const [source, target] = [from, to].map((axis) => checkAxis(axis, rankOf(x)));
  return transpose(b, x, range(0, rankOf(x)).toSpliced(source, 1).toSpliced(target, 0, source));
}

/** The last states and the stacked outputs, for the states and then the sequences. */
function scanOnce(call: Call, b: Builder, inputs: Node[]): Node[] {
  const [body, count] = [call.body("body"), call.count("num_scan_inputs")];
  const states = inputs.length - count;
  if (states < 0) throw formatError(`it has fewer than ${count} inputs to scan`);
  const listed = (name: string, length: number) => {
    const items = call.ints(name) ?? Array<number>(length).fill(0);
    requireLength(name, items, length);
    return items;
  };
  const directed = (x: Node, backwards: number) =>
    backwards ? b.apply("flip", [x], { all: false, axes: [0] }) : x;
  const inAxes = listed("scan_input_axes", count);
  const inDirections = listed(call.opset < 9 ? "directions" : "scan_input_directions", count);
  const sequences = inputs
    .slice(states)
    .map((x, i) => directed(moveAxis(b, x, inAxes[i], 0), inDirections[i]));
  const results = b.scan(inputs.slice(0, states), sequences, (before, items) =>
    body.run([...before, ...items]),
  );
  const stacked = results.splice(states);
  const [outAxes, outDirections] = ["axes", "directions"].map((name) =>
    listed(`scan_output_${name}`, stacked.length),
  );
  return [...results, ...stacked.map((y, i) => moveAxis(b, directed(y, outDirections[i]), 0, outAxes[i]))];
}

const scan: Rule = (call, b) => {
  if (call.opset >= 9) return scanOnce(call, b, call.inputs());
  if (call.step.inputs[0]) throw new Unsupported("sequence_lens");
  // In opset 8 every input has a batch axis in front.
  return b.scan([], call.inputs(1), (_, example) => scanOnce(call, b, example));
};

function pastIdentities(start: Node): Node {
  let node = start;
  while (node.kind === "identity") node = node.inputs[0];
  return node;
}

/** Whether a step appends to a state, as to a cache. Where its size is unknown, shapes do not show that. */
function appendsTo(state: Node, next: Node): boolean {
  const { kind, inputs } = pastIdentities(next);
  return kind === "concat" && inputs.length > 1 && inputs.map(pastIdentities).includes(state);
}

/** A loop's inputs are its count, its condition and its states. Its body has the step's number for the count. */
class Loop {
  private readonly body: Body;
  private readonly count: Node | undefined;
  private readonly condition: Node | undefined;
  private readonly states: Node[];

  constructor(
    private readonly call: Call,
    private readonly b: Builder,
  ) {
    this.body = call.body("body");
    [this.count, this.condition] = [0, 1]
      .map((i) => call.optional(i))
      .map((node) => node && b.asScalar(node));
    this.states = call.step.inputs.length > 2 ? call.inputs(2) : [];
    if (!this.count && !this.condition)
      throw formatError("it has neither a count nor a condition, and never ends");
    if (this.body.outputs.length <= this.states.length) throw formatError("its body has too few outputs");
  }

  lower(): Node[] {
    const { call, b, count, condition } = this;
    const stacks = call.step.outputs.slice(this.states.length).some(Boolean);
    // With no condition of its own, the standard has a loop ignore its body's.
    const mayStop = condition && !(this.keepsCondition() && (stacks || b.known(condition)));
    const isCounted = count && !mayStop && (stacks || b.isPlanned(count));
    const looped = () => {
      if (isCounted) return this.counted(count);
      if (stacks)
        throw formatError("it stacks an output for each step, but only running it gives their number");
      return this.tested();
    };
    // A step whose sizes differ from the last one's, or depend on its number, needs nodes of its own.
    return b.attempt(looped, () => this.unrolled());
  }

  /** Whether the body only hands its condition on, or gives a stored true, as in an exported for loop. */
  private keepsCondition(): boolean {
    const { body, call, b } = this;
    let name = body.outputs[0];
    for (const { opType, inputs, outputs, attributes } of body.steps.toReversed()) {
      if (outputs[0] !== name) continue;
      const value = opType === "Constant" && attributes[0]?.tensor;
      if (value) return Boolean(readTensor(value).data[0]);
      if (opType !== "Identity" && opType !== "Cast") return false;
      name = inputs[0];
    }
    if (name === body.inputs[1]?.name) return true;
    return body.captures.includes(name) && Boolean(b.known(call.model.read(name)));
  }

  /** The next condition, the next states and the values to stack. */
  private step(number: Node, states: Node[]): Node[] {
    const { b, body } = this;
    const heads = [number, b.scalar(1, "bool")].map((node, i) =>
      body.inputs[i]?.type?.tensor?.shape?.dims.length === 1 ? b.reshape(node, [1]) : node,
    );
    const [goesOn, ...rest] = body.run([...heads, ...states]);
    return [b.asScalar(goesOn), ...rest];
  }

  private counted(count: Node): Node[] {
    const { b, condition } = this;
    const length = b.size(condition ? b.where(condition, count, 0) : count);
    const canUnroll = typeof length === "number" && length > 0;
    return b.scan(this.states, [countTo(b, length)], (states, [number]) => {
      const results = this.step(number, states).slice(1);
      if (canUnroll && states.some((state, i) => appendsTo(state, results[i])))
        throw formatError("a state grows");
      return results;
    });
  }

  private tested(): Node[] {
    const { b, count, condition } = this;
    const most = count && b.known(count);
    const test = (states: Node[]) => {
      const [number, goesOn] = b.track(states);
      return count ? b.apply("logical_and", [goesOn, b.apply("less", [number, count])]) : goesOn;
    };
    const advance = ([number, before, ...states]: Node[]) => {
      const [goesOn, ...next] = this.step(number, states);
      return [b.add(number, 1), condition ? goesOn : before, ...next.slice(0, states.length)];
    };
    const start = [b.scalar(0, "int64"), condition ?? b.scalar(1, "bool"), ...this.states];
    const maxIterations = most !== undefined && most <= MOST_COUNTED_STEPS ? Math.max(most, 0) : undefined;
    return b.track(whileLoop(test, advance, start, { maxIterations })).slice(2);
  }

  /** Gives nothing unless each step is known now to be taken or not. */
  private unrolled(): Node[] | undefined {
    const { b, count, condition } = this;
    const most = count ? b.known(count) : Infinity;
    let [goesOn, states] = [condition ? b.known(condition) : 1, this.states];
    const stacks: Node[][] = [];
    if (most === undefined) return undefined;
    while (goesOn && stacks.length < most) {
      const [next, ...results] = this.step(b.scalar(stacks.length, "int64"), states);
      stacks.push(results.splice(states.length));
      [goesOn, states] = [condition ? b.known(next) : 1, results];
    }
    if (!stacks.length || (goesOn === undefined && stacks.length < most)) return undefined;
    const stacked = stacks[0].map((_, i) =>
      b.apply(
        "stack",
        stacks.map((items) => items[i]),
        { axis: 0 },
      ),
    );
    return [...states, ...stacked];
  }
}

export const CONTROL: Rules = { If: conditional, Loop: (call, b) => new Loop(call, b).lower(), Scan: scan };
