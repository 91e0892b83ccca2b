// Ops that only put elements somewhere else. Each is a few fills and strided copies.
import { compute, select } from "../engine-calls.ts";
import { axesOf, axisIndex, broadcast, isSamePlace, sizeOf, type View, wordsOfNumber } from "../views.ts";
import { formula } from "../wgsl/formulas.ts";
import { forEach } from "../wgsl/shader.ts";
import type { Job, Kernel, Kernels } from "./job.ts";

type Dispatcher = Pick<Job, "dispatch">;

export function copy(job: Dispatcher, from: View, to: View): void {
  job.dispatch((shader) => {
    const value = shader.read("source", broadcast(from, to.shape))("i");
    return forEach(shader, sizeOf(to.shape), shader.write("out", to)("i", value));
  });
}

export function fill(job: Dispatcher, to: View, value: number): void {
  copy(job, { ...to, shape: [], literal: wordsOfNumber(to.dtype, value) }, to);
}

function addInto(job: Job, from: View, to: View): void {
  job.dispatch((shader) => {
    const sum = formula("add", to.dtype, shader.read("out", to)("i"), shader.read("term", from)("i"));
    return forEach(shader, sizeOf(to.shape), shader.write("out", to)("i", sum));
  });
}

/** An op that amends its first input starts from it. The schedule has usually put the result in its place. */
export function startFromInput(job: Job): void {
  if (!isSamePlace(job.inputs[0].place, job.result.place)) copy(job, job.inputs[0], job.result);
}

function join(job: Job): void {
  const { inputs, result, attributes } = job;
  const axis = axisIndex(attributes[0], result.shape.length);
  const stacks = job.kind === "stack";
  const { strides } = axesOf(result, (other) => !stacks || other !== axis);
  let offset = result.offset;
  for (const input of inputs) {
    copy(job, input, { ...result, shape: input.shape, strides, offset });
    offset += result.strides[axis] * (stacks ? 1 : input.shape[axis]);
  }
}

function pad(job: Job): void {
  const { result, attributes } = job;
  const [x, value] = job.inputs;
  if (value) copy(job, value, result);
  else fill(job, result, 0);
  // Both views shrink to where the input and the result overlap.
  const [from, to] = [{ ...x }, { ...result }];
  from.shape = to.shape = x.shape.map((length, axis) => {
    const before = (value ? 1 : -1) * attributes[2 * axis];
    const first = Math.max(before, 0);
    to.offset += first * to.strides[axis];
    from.offset += (first - before) * from.strides[axis];
    return Math.max(Math.min(before + length, result.shape[axis]) - first, 0);
  });
  copy(job, from, to);
}

/** Zeros, with the input where the forward op would have read it. */
function unslice(job: Job): void {
  const { kind, inputs, result, attributes } = job;
  const forward = kind === "slice_gradient" ? "slice" : attributes.length > 3 ? "split" : "shard";
  const { strides, offset } = select(forward, result, attributes);
  fill(job, result, 0);
  copy(job, inputs[0], { ...result, shape: inputs[0].shape, strides, offset: result.offset + offset });
}

function addIntoView(job: Job): void {
  const { inputs, result } = job;
  const [offset, ...strides] = job.attributes;
  startFromInput(job);
  addInto(job, inputs[1], { ...result, shape: inputs[1].shape, strides, offset: result.offset + offset });
}

function addAll(job: Job): void {
  copy(job, job.inputs[0], job.result);
  for (const input of job.inputs.slice(1)) addInto(job, input, job.result);
}

/** An op that reads no element has a value that is known now. */
function copyKnown(job: Job): void {
  copy(job, job.constant(compute(job.kind, job.inputs, job.attributes)[0]), job.result);
}

const moving = (run: Kernel["run"]): Kernel => ({ run, readsStrides: true, lacks: [] });

export const MOVES: Kernels = {
  concat: moving(join),
  stack: moving(join),
  all_gather: moving(join),
  pad: moving(pad),
  pad_gradient: moving(pad),
  slice_gradient: moving(unslice),
  split_gradient: moving(unslice),
  zeros_like: moving((job) => fill(job, job.result, 0)),
  ones_like: moving((job) => fill(job, job.result, 1)),
  range: moving(copyKnown),
  shape_of: moving(copyKnown),
  size_of: moving(copyKnown),
  add_into_view: { run: addIntoView },
  all_reduce: { run: addAll, readsStrides: true },
};
