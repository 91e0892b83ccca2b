// What explain() and lastRun give on the GPU. Users' compilers read this file, so it names none of WebGPU's types.
import type { Cost, Kernel, RunReport } from "../session/report.ts";

/** One step of a plan. */
export interface GpuKernel extends Kernel {
  /** Where it runs. A cond or a while_loop is decided on the CPU, and its bodies have kernels of their own. */
  device: "webgpu" | "cpu";
  /** The WGSL of each of its dispatches. Neighbouring elementwise kernels may share one. */
  shaders: string[];
}

/** What a run on the GPU needed and cost. */
export interface GpuRunReport extends RunReport {
  /** The bytes of tensors that went to the GPU or came back. */
  transferredBytes: number;
  /** How many shaders it launched. */
  dispatches: number;
  /** How many times it waited for the GPU. */
  submissions: number;
}

/** How a run on the GPU would be carried out. */
export interface GpuPlan extends Cost {
  /** The kernels, in the order they would run. */
  kernels: GpuKernel[];
}
