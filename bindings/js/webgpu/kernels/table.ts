// Which ops have kernels on the GPU.
import { ATTENTION } from "./attention.ts";
import { CONV } from "./conv.ts";
import { INDEXING } from "./indexing.ts";
import type { Job, Kernel, Kernels } from "./job.ts";
import { MATMUL } from "./matmul.ts";
import { MOVES } from "./moves.ts";
import { ORDER } from "./order.ts";
import { POOL } from "./pool.ts";
import { hasFormulas } from "./program.ts";
import { RANDOM } from "./random.ts";
import { REDUCE } from "./reduce.ts";
import { ROWS } from "./rows.ts";

export const KERNELS: Partial<Kernels> = {
  ...ATTENTION,
  ...CONV,
  ...INDEXING,
  ...MATMUL,
  ...MOVES,
  ...ORDER,
  ...POOL,
  ...RANDOM,
  ...REDUCE,
  ...ROWS,
};

/** What does a kernel step on the GPU, or undefined if the CPU has to. */
export function kernelFor(job: Job): Kernel["run"] | undefined {
  const kernel = KERNELS[job.kind];
  if (!kernel || !hasFormulas(job) || kernel.suits?.(job) === false) return undefined;
  const lacksDtype = kernel.lacks
    ? kernel.lacks.includes(job.outputs[0].dtype)
    : [...job.inputs, ...job.outputs].some(({ dtype }) => dtype === "float64");
  return lacksDtype ? undefined : kernel.run;
}
