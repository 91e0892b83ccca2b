// cond, scan and while_loop, as src/cpu/control.c does them.
//
// A loop's body is dispatched once for each step, with the same bindings. What changes from step to step is on the GPU
// itself, in the loop's clock: so a scan needs nothing from the CPU. A cond or a while_loop has to wait for its
// predicate, because WebGPU cannot choose what to dispatch.
import { LazygradError } from "../../base/errors.ts";
import { MAX_ITERATIONS } from "../../engine/abi.ts";
import type { Schedule, Step } from "../../session/schedule.ts";
import { makeTensor, type Tensor } from "../../values/tensor.ts";
import type { Job } from "../kernels/job.ts";
import { copy, fill } from "../kernels/moves.ts";
import { bytesOf, sizeOf, type View, viewOf } from "../views.ts";
import { forEach } from "../wgsl/shader.ts";
import type { Frame } from "./frame.ts";
import type { Body, Command, Runner, Site } from "./plan.ts";

/** Compiles a body that runs about `times` times for each time its owner does. */
export type BodyCompiler = (schedule: Schedule, feeds: View[], owner: Site, times: number) => Body;

export interface Control {
  step: Step;
  job: Job;
  frame: Frame;
  site: Site;
  compileBody: BodyCompiler;
}

/** The commands that `add` makes, kept apart so that they can be repeated or skipped. */
function apart(frame: Frame, add: () => void): Command[] {
  const outer = frame.commands;
  const commands: Command[] = [];
  frame.commands = commands;
  add();
  frame.commands = outer;
  return commands;
}

async function readNumber(run: Runner, view: View): Promise<number> {
  const [value] = await run.read([view]);
  return Number((value as Tensor).data[0]);
}

const isWanted = (output: View): boolean => output.dtype !== null;

function cond({ step, job, frame, site, compileBody }: Control): void {
  const [predicate, ...feeds] = job.inputs;
  const branches = step.bodies.map((schedule): Command[] => {
    const failure = schedule?.failure;
    if (failure) return [(run) => run.fail(site, new LazygradError(failure.code, failure.message, failure))];
    if (!schedule) return [];
    const body = compileBody(schedule, feeds, site, 1);
    return apart(frame, () => {
      frame.commands.push((run) => run.enter(body));
      for (const [index, output] of job.outputs.filter(isWanted).entries())
        copy(job, body.results[index], output);
    });
  });
  frame.commands.push(async (run) => run.perform(branches[(await readNumber(run, predicate)) ? 0 : 1]));
}

/**
 * Moves a clock on. Its words are the step's position, a spare, and the salt of the step's random draws, which is
 * lg_scramble() of the position plus the salt of the loop around it.
 */
function tick(job: Job, clock: View, direction: number): void {
  job.dispatch((shader) => {
    const state = `${shader.array("clock", clock.place, "vec4u", true)}[0]`;
    const outerSalt = job.clock ? `${shader.array("outer", job.clock, "vec4u")}[0].zw` : "vec2u()";
    const main = `let position = ${state}.x + ${shader.uint("direction", direction)};
      var salt = add64(add64(${outerSalt}, vec2u(position, 0)), vec2u(0x7f4a7c15, 0x9e3779b9));
      salt = multiply64(salt ^ shift_right64(salt, 30), vec2u(0x1ce4e5b9, 0xbf58476d));
      salt = multiply64(salt ^ shift_right64(salt, 27), vec2u(0x133111eb, 0x94d049bb));
      ${state} = vec4u(position, 0, salt ^ shift_right64(salt, 31));`;
    return forEach(shader, 1, main);
  });
}

/** Copies between a `slice` and the row of a `stack` that the clock points at. */
function copyRow(job: Job, clock: View, slice: View, stack: View, toStack: boolean): void {
  job.dispatch((shader) => {
    const size = sizeOf(slice.shape);
    const spot = `u32(${shader.load("clock", clock)("0")}) * ${shader.uint("row_size", size)} + i`;
    const main = toStack
      ? shader.store("stack", stack)(spot, shader.read("slice", slice)("i"))
      : shader.write("slice", slice)("i", shader.load("stack", stack)(spot));
    return forEach(shader, size, main);
  });
}

/** What scan and while_loop share. The states live in the first outputs, where the body itself updates them. */
function prepareLoop(
  { step, job, frame, site, compileBody }: Control,
  inputs: View[],
  sequenceCount: number,
  times: number,
) {
  const stateCount = step.attributes[0];
  const clock = viewOf(frame.push(16), "int32", [4]);
  const states = job.outputs.slice(0, stateCount);
  const sequences = inputs.slice(stateCount, stateCount + sequenceCount);
  const slices = sequences.map(({ dtype, shape }) =>
    viewOf(frame.push(bytesOf(dtype, shape.slice(1))), dtype, shape.slice(1)),
  );
  const feeds = [...states, ...slices, ...inputs.slice(stateCount + sequenceCount)];
  const [test, body] = step.bodies.map(
    (schedule) => schedule && compileBody(schedule, feeds, { ...site, clock }, times),
  ) as Body[];
  const firstHistory = step.kind === "scan" ? job.outputs.length - stateCount : stateCount;
  const stacks = job.outputs.slice(stateCount, firstHistory).filter(isWanted);
  const histories = job.outputs.slice(firstHistory, firstHistory + stateCount);

  for (const [index, state] of states.entries()) copy(job, inputs[index], state);
  const takeStep = apart(frame, () => {
    for (const [index, history] of histories.entries()) {
      if (isWanted(history)) copyRow(job, clock, states[index], history, true);
    }
    for (const [index, slice] of slices.entries()) copyRow(job, clock, slice, sequences[index], false);
    frame.commands.push((run) => run.enter(body));
    for (const [index, stack] of stacks.entries())
      copyRow(job, clock, body.results[stateCount + index], stack, true);
  });
  /** Steps that are not taken give zeros. */
  const clearStacks = () => {
    for (const stack of [...stacks, ...histories.filter(isWanted)]) fill(job, stack, 0);
  };
  return { clock, position: { ...clock, shape: [], strides: [] }, test, takeStep, clearStacks };
}

function scan(control: Control): void {
  const { job, frame } = control;
  const [stateCount, sequenceCount, reverse, limited] = job.attributes;
  const inputs = job.inputs.slice(limited);
  const [length] = inputs[stateCount].shape;
  const { clock, position, takeStep, clearStacks } = prepareLoop(control, inputs, sequenceCount, length);
  if (limited) clearStacks();
  else fill(job, position, reverse ? length : -1);
  const commands = [...apart(frame, () => tick(job, clock, reverse ? -1 : 1)), ...takeStep];
  frame.commands.push(async (run) => {
    let count = length;
    if (limited) {
      count = Math.min(Math.max(await readNumber(run, job.inputs[0]), 0), length);
      run.write(position, makeTensor(Int32Array.of(reverse ? count : -1), [], "int32"));
    }
    for (let turn = 0; turn < count; turn++) await run.perform(commands);
  });
}

function whileLoop(control: Control): void {
  const { job, frame, site } = control;
  const most = job.attributes[1];
  const { clock, position, test, takeStep, clearStacks } = prepareLoop(control, job.inputs, 0, 1);
  clearStacks();
  fill(job, position, -1);
  const advance = apart(frame, () => tick(job, clock, 1));
  frame.commands.push(async (run) => {
    for (let count = 0; ; count++) {
      await run.perform(advance);
      if (count === most) return;
      await run.enter(test);
      if (!(await readNumber(run, test.results[0]))) return;
      if (most < 0 && count === MAX_ITERATIONS) {
        const message = `its test still holds after ${count} steps; if that is right, give it maxIterations`;
        await run.fail(site, new LazygradError("limit", message));
      }
      await run.perform(takeStep);
    }
  });
  const steps = job.outputs[job.outputs.length - 1];
  if (isWanted(steps)) copy(job, position, steps);
}

/** Adds a step that has bodies, and returns whether it can do without the CPU. */
export function addControl(control: Control): boolean {
  const { kind, attributes } = control.step;
  (kind === "cond" ? cond : kind === "scan" ? scan : whileLoop)(control);
  return kind === "scan" && !attributes[3];
}
