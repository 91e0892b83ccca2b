// What a kernel is given: one step of a schedule, and the means to add dispatches to the plan.
import type { DType } from "../../base/dtype.ts";
import type { Step } from "../../session/schedule.ts";
import type { Tensor } from "../../values/tensor.ts";
import type { Place, View } from "../views.ts";
import type { Launch, Shader } from "../wgsl/shader.ts";

export interface Job extends Pick<Step, "kind" | "node" | "attributes" | "instructions"> {
  inputs: View[];
  outputs: View[];
  /** The inputs of the instructions. Behind a product, the first stands for that product. */
  programInputs: View[];
  /** What the instructions write, or else the first output. It is contiguous. */
  result: View;
  /** Of a random op: the key and the counter of its stream, as four words. */
  stream?: Place;
  /** In a loop: its clock. See plan/control.ts. */
  clock?: Place;
  /** The WGSL of its dispatches so far. */
  shaders: string[];

  /** Adds a dispatch, after those added so far. */
  dispatch(write: (shader: Shader) => Launch): void;
  /** Room in the arena that lasts until the step ends. */
  scratch(bytes: number): Place;
  constant(value: Tensor): View;
}

export interface Kernel {
  run(job: Job): void;
  readsStrides?: boolean;
  takesEpilogue?: boolean;
  /** The dtypes of its result for which the CPU stands in. By default that is float64, in any operand. */
  lacks?: DType[];
  /** Whether it can do this job, if the dtypes do not settle that. */
  suits?(job: Job): boolean;
}

export type Kernels = Record<string, Kernel>;

export const powerOfTwoAbove = (size: number): number => 2 ** Math.ceil(Math.log2(Math.max(size, 1)));

/** `count` pieces of WGSL, a line each. Unrolled like this, arrays can stay in registers. */
export function unrolled(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("\n");
}
