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

/** Runs `code` with the element's index as `at`, if `there` is inside. */
const visit = (there: string, code: string): string => `let there = ${there};
  if (there == NOWHERE) { continue; }
  let at = there * CHANNELS + channel;
  ${code}`;

const eachPixelUnder = (code: string): string => `for (var tap = 0u; tap < TAPS; tap++) {
    ${visit("pixel_under(here, tap)", code)}
  }`;

/**
 * Without dilation, the taps that can land on a pixel are a stride apart, from that of the last window to start at or
 * before it. Trying every tap would cost each pixel a whole window, though it is often under only one.
 */
const eachSpotOver = (code: string): string => `let place = row_and_column(here, IMAGE) + PADDING;
  let last_start = min(place / STRIDES, max(OUTPUT, vec2u(1)) - 1) * STRIDES;
  let first = select(vec2u(), place - last_start, DILATIONS == vec2u(1));
  let apart = select(vec2u(1), STRIDES, DILATIONS == vec2u(1));
  let end = min(place / DILATIONS + 1, WINDOW);
  for (var row = first.x; row < end.x; row += apart.x) {
    for (var column = first.y; column < end.y; column += apart.y) {
      ${visit("spot_over(here, row * WINDOW.y + column)", code)}
    }
  }`;

/** Sets `best` to a window's maximum, and `winner` to the first element that has it. A NaN wins. */
const findMaximum = (shader: Shader, x: View): string => `var best = -infinity();
  var winner = NOWHERE;
  ${eachPixelUnder(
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
    var value = 0f;
    if (winner != NOWHERE) { value = ${shader.load("h", h)("winner")}; }`,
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
    return `var value = 0f;\n${eachSpotOver(`if (${winner} == i32(i)) { value += ${gradient}; }`)}`;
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
      ${eachPixelUnder(`total += ${shader.load("x", x)("at")};`)}
      let value = total / cells_under(here);`;
  });
}

function averagePoolGradient(job: Job): void {
  const [g] = job.inputs;
  forEachChannel(job, job.result.shape, g.shape, job.result, (shader) => {
    shader.declare(CELLS);
    return `var value = 0f;\n${eachSpotOver(`value += ${shader.load("g", g)("at")} / cells_under(there);`)}`;
  });
}

export const POOL: Kernels = {
  max_pool2d: { run: maxPool },
  max_pool2d_select: { run: maxPoolSelect },
  max_pool2d_gradient: { run: maxPoolGradient },
  avg_pool2d: { run: averagePool },
  avg_pool2d_gradient: { run: averagePoolGradient },
};
