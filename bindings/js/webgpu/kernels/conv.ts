// A convolution and its two gradients are three readings of one sum, and each is a matrix product. The matrix of
// patches is never stored: its elements are looked up in the images as tiles are loaded. Each group is one batch.
import type { Shape } from "../../values/shape.ts";
import { sizeOf } from "../views.ts";
import type { Shader } from "../wgsl/shader.ts";
import type { Job, Kernels } from "./job.ts";
import { multiply, type Product } from "./product.ts";
import { declareWindow } from "./window.ts";

const GROUPS = 9;

/** INS and OUTS are the channels of one group. A filter is [taps, INS, groups * OUTS]. */
function convolve(job: Job, images: Shape, filter: Shape, outputs: Shape): void {
  const groups = job.attributes[GROUPS];
  const [taps, ins, outs] = [filter[0] * filter[1], filter[2], filter[3] / groups];
  const [pixels, spots] = [images, outputs].map((shape) => sizeOf(shape.slice(0, 3)));

  const reading =
    (input: number, name: string, code: (load: (index: string) => string) => string) => (shader: Shader) => {
      declareWindow(shader, job.attributes, images, outputs, filter);
      // WGSL refuses a division by a constant 0, even where nothing is computed.
      shader.declare(`const GROUPS = ${groups}u;\nconst INS = ${ins || 1}u;\nconst OUTS = ${outs || 1}u;`);
      return code(shader.load(name, job.inputs[input]));
    };
  const patches = (spot: string, cell: string) =>
    reading(
      0,
      "images",
      (load) => `let pixel = pixel_under(${spot}, ${cell} / INS);
      if (pixel == NOWHERE) { return 0; }
      return ${load(`(pixel * GROUPS + batch) * INS + ${cell} % INS`)};`,
    );
  // A filter and a gradient of the outputs both end in the out channels.
  const byOutChannel = (name: string) =>
    reading(1, name, (load) => `return ${load("(k * GROUPS + batch) * OUTS + line")};`);

  const products: Record<string, Omit<Product, "batches">> = {
    conv2d: {
      rows: spots,
      columns: outs,
      inner: taps * ins,
      left: { element: patches("line", "k"), runsAlongK: true },
      right: { element: byOutChannel("weights"), runsAlongK: false },
    },
    conv2d_filter_gradient: {
      rows: taps * ins,
      columns: outs,
      inner: spots,
      left: { element: patches("k", "line"), runsAlongK: false },
      right: { element: byOutChannel("g"), runsAlongK: false },
    },
    conv2d_input_gradient: {
      rows: pixels,
      columns: ins,
      inner: taps * outs,
      left: {
        element: reading(
          0,
          "g",
          (load) => `let spot = spot_over(line, k / OUTS);
          if (spot == NOWHERE) { return 0; }
          return ${load("(spot * GROUPS + batch) * OUTS + k % OUTS")};`,
        ),
        runsAlongK: true,
      },
      right: {
        element: reading(
          1,
          "weights",
          (load) => `return ${load("((k / OUTS * INS + line) * GROUPS + batch) * OUTS + k % OUTS")};`,
        ),
        runsAlongK: true,
      },
    },
  };
  multiply(job, { ...products[job.kind], batches: groups, interleaves: true });
}

/** Given the places of the images, the filter and the outputs among its inputs and its own output. */
function kernelWith(images: number, filter: number, outputs: number): Kernels[string] {
  const run = (job: Job) => {
    const shapes = [job.inputs[0], job.inputs[1], job.outputs[0]].map(({ shape }) => shape);
    convolve(job, shapes[images], shapes[filter], shapes[outputs]);
  };
  return { run, takesEpilogue: true };
}

export const CONV: Kernels = {
  conv2d: kernelWith(0, 1, 2),
  conv2d_input_gradient: kernelWith(2, 1, 0),
  conv2d_filter_gradient: kernelWith(0, 2, 1),
};
