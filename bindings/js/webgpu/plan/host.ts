// Steps that the GPU has no kernel for. Each waits for its inputs to come back, computes with the engine's own
// kernels, and sends its results to where the next dispatch expects them.
import { DTYPES } from "../../base/dtype.ts";
import { Graph } from "../../graph/graph.ts";
import { type Stream, writeStream } from "../../graph/raw.ts";
import { addListedNode } from "../../ops/apply.ts";
import type { Step } from "../../session/schedule.ts";
import { Session } from "../../session/session.ts";
import type { Tensor } from "../../values/tensor.ts";
import { complaintAbout, compute, computeCustom, type Type } from "../engine-calls.ts";
import type { Job } from "../kernels/job.ts";
import { forEachOffset, type View } from "../views.ts";
import type { Command, Site } from "./plan.ts";

/** The engine draws only in a run, so this makes one, in a graph whose only stream is a copy. */
function draw({ kind, attributes }: Step, { key, counter }: Stream, clock?: Tensor): Tensor {
  const [graph, session] = [new Graph(), new Session()];
  try {
    const node = graph.asDefault(() => addListedNode(kind, [], attributes));
    const salt = clock ? clock.data.slice(2) : [0, 0];
    writeStream(graph, 0, { key: [key[0] ^ salt[0], key[1] ^ salt[1]], counter });
    return session.run(node);
  } finally {
    session.delete();
    graph.delete();
  }
}

/** The first two kinds are the planner's own, and cannot be asked for by name. */
function runKernel({ kind, node, attributes }: Step, inputs: Tensor[], output: Type): Tensor[] {
  if (kind === "scatter_into") {
    const [table, indices, ...factors] = inputs;
    return compute("index_add", [table, indices, ...compute("multiply", factors)], attributes);
  }
  if (kind === "add_into_view") {
    const [sum, { shape, data }] = inputs;
    const [offset, ...strides] = attributes;
    forEachOffset({ shape, strides, offset }, (at, index) => {
      sum.data[at] += data[index];
    });
    return [sum];
  }
  return kind === "custom" ? [computeCustom(node, inputs, output)] : compute(kind, inputs, attributes);
}

function runProgram({ instructions }: Step, inputs: Tensor[]): Tensor {
  const slots = [...inputs];
  for (const { kind, dtype, slots: operands } of instructions) {
    const values = operands.map((slot) => slots[slot]);
    slots.push(...compute(kind, values, kind === "cast" ? [DTYPES.indexOf(dtype)] : []));
  }
  return slots[slots.length - 1];
}

function runCheck({ bounds }: Step, { data }: Tensor): void {
  const { least, most, excludesZero } = bounds;
  const position = data.findIndex((x) => !(x >= least && x <= most) || (excludesZero && x === 0));
  if (position >= 0) throw complaintAbout(bounds, data[position], position);
}

export function onCpu(step: Step, job: Job, site: Site, clock?: View): Command {
  const isKernel = step.action === "kernel";
  const { stream } = step;
  const isRead = step.inputs.map(({ buffer }) => buffer !== null);
  const operands = stream === null ? job.inputs.filter((_, index) => isRead[index]) : clock ? [clock] : [];
  // A kernel's output is its program's first input.
  const others = job.programInputs.slice(Number(isKernel));
  return async (run) => {
    const values = (await run.read([...operands, ...others])) as Tensor[];
    const programInputs = values.splice(operands.length);
    try {
      if (step.action === "check") return runCheck(step, values[0]);
      if (stream !== null) return run.write(job.result, draw(step, run.stream(stream), values[0]));
      const inputs = job.inputs.map((view, index) => (isRead[index] ? values.shift() : view) as Tensor);
      const outputs = isKernel ? runKernel(step, inputs, job.outputs[0]) : [];
      if (step.instructions.length > 0)
        run.write(job.result, runProgram(step, [...outputs, ...programInputs]));
      else for (const [index, output] of outputs.entries()) run.write(job.outputs[index], output);
    } catch (error) {
      await run.fail(site, error);
    }
  };
}
