// Pooling. A thread takes one channel of one output, or on the way back one channel of one pixel, which gathers from
// the windows over it: so no two threads write to the same element.
import type { Shape } from "../../values/shape.ts";
import { bytesOf, sizeOf, type View, viewOf } from "../views.ts";
import { forEach, type Shader } from "../wgsl/shader.ts";
import type { Job, Kernels } from "./job.ts";
import { declareWindow } from "./window.ts";

const [HEIGHT, WIDTH] = [9, 10];

/** `body` sets `value` for the `channel` at `here`, which is a spot or a pixel. */
function forEachChannel(
  job: Job,
  images: Shape,
  outputs: Shape,
  to: View,
  body: (shader: Shader) => string,
): void {
  job.dispatch((shader) => {
    declareWindow(shader, job.attributes, images, outputs, [job.attributes[HEIGHT], job.attributes[WIDTH]]);
    shader.declare(`const CHANNELS = ${images[3] || 1}u;`);
    const main = `let here = i / CHANNELS;
      let channel = i % CHANNELS;
      ${body(shader)}
      ${shader.write("out", to)("i", "value")}`;
    return forEach(shader, sizeOf(to.shape), main);
  });
}

/** Runs `code` with the element's index as `at`, for each tap that `find` places inside. */
const eachTap = (find: string, code: string): string => `for (var tap = 0u; tap < TAPS; tap++) {
    let there = ${find}(here, tap);
    if (there == NOWHERE) { continue; }
    let at = there * CHANNELS + channel;
    ${code}
  }`;

/** Sets `best` to a window's maximum, and `winner` to the first element that has it. A NaN wins. */
const findMaximum = (shader: Shader, x: View): string => `var best = -infinity();
  var winner = NOWHERE;
  ${eachTap(
    "pixel_under",
    `let seen = ${shader.load("x", x)("at")};
    if (winner == NOWHERE || (!is_nan(best) && (is_nan(seen) || seen > best))) {
      best = seen;
      winner = at;
    }`,
  )}`;

function maxPool(job: Job): void {
  const [x] = job.inputs;
  forEachChannel(
    job,
    x.shape,
    job.result.shape,
    job.result,
    (shader) => `${findMaximum(shader, x)}\nlet value = best;`,
  );
}

function maxPoolSelect(job: Job): void {
  const [h, x] = job.inputs;
  forEachChannel(
    job,
    x.shape,
    job.result.shape,
    job.result,
    (shader) => `${findMaximum(shader, x)}
    let value = select(${shader.load("h", h)("winner")}, 0, winner == NOWHERE);`,
  );
}

function maxPoolGradient(job: Job): void {
  const [g, x] = job.inputs;
  const winners = viewOf(job.scratch(bytesOf("int32", g.shape)), "int32", g.shape);
  forEachChannel(
    job,
    x.shape,
    g.shape,
    winners,
    (shader) => `${findMaximum(shader, x)}\nlet value = i32(winner);`,
  );
  forEachChannel(job, x.shape, g.shape, job.result, (shader) => {
    const [winner, gradient] = [shader.load("winners", winners)("at"), shader.load("g", g)("at")];
    return `var value = 0f;\n${eachTap("spot_over", `if (${winner} == i32(i)) { value += ${gradient}; }`)}`;
  });
}

/** How many of a window's cells are inside the image, or 1 if none is. */
const CELLS = `fn cells_under(spot: u32) -> f32 {
  let corner = vec2i(row_and_column(spot, OUTPUT) * STRIDES - PADDING);
  let apart = vec2i(DILATIONS);
  let first = (max(-corner, vec2i()) + apart - 1) / apart;
  let end = min((vec2i(IMAGE) - corner + apart - 1) / apart, vec2i(WINDOW));
  let cells = max(end - first, vec2i());
  return f32(max(cells.x * cells.y, 1));
}`;

function averagePool(job: Job): void {
  const [x] = job.inputs;
  forEachChannel(job, x.shape, job.result.shape, job.result, (shader) => {
    shader.declare(CELLS);
    return `var total = 0f;
      ${eachTap("pixel_under", `total += ${shader.load("x", x)("at")};`)}
      let value = total / cells_under(here);`;
  });
}

function averagePoolGradient(job: Job): void {
  const [g] = job.inputs;
  forEachChannel(job, job.result.shape, g.shape, job.result, (shader) => {
    shader.declare(CELLS);
    return `var value = 0f;\n${eachTap("spot_over", `value += ${shader.load("g", g)("at")} / cells_under(there);`)}`;
  });
}

export const POOL: Kernels = {
  max_pool2d: { run: maxPool },
  max_pool2d_select: { run: maxPoolSelect },
  max_pool2d_gradient: { run: maxPoolGradient },
  avg_pool2d: { run: averagePool },
  avg_pool2d_gradient: { run: averagePoolGradient },
};
