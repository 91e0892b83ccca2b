// The geometry that convolutions and poolings share, as WGSL. It is written into the shader, since a compiler turns
// a division by a constant into a multiplication. Only the size of the batch is left open.
import type { Shape } from "../../values/shape.ts";
import type { Shader } from "../wgsl/shader.ts";

const [SAME_ODD_LAST, SAME_ODD_FIRST] = [1, 2];

/**
 * A `pixel` numbers the positions of the images, across the batch, and a `spot` those of the outputs. A `tap` is a
 * cell of the window. Each function gives NOWHERE for what is outside.
 */
export function declareWindow(
  shader: Shader,
  attributes: number[],
  images: Shape,
  outputs: Shape,
  window: Shape,
): void {
  const [strides, dilations, mode] = [attributes.slice(0, 2), attributes.slice(2, 4), attributes[4]];
  const before = [0, 1].map((axis) => {
    if (mode !== SAME_ODD_LAST && mode !== SAME_ODD_FIRST) return attributes[5 + 2 * axis];
    const reach = (outputs[1 + axis] - 1) * strides[axis] + (window[axis] - 1) * dilations[axis] + 1;
    return Math.max(reach - images[1 + axis] + Number(mode === SAME_ODD_FIRST), 0) >> 1;
  });
  const pair = (values: Shape) => `vec2u(${values[0]}, ${values[1]})`;
  // A coordinate before the start wraps around to a huge one, so one comparison tests both ends.
  shader.declare(`const IMAGE = ${pair(images.slice(1))};
    const OUTPUT = ${pair(outputs.slice(1))};
    const WINDOW = ${pair(window)};
    const STRIDES = ${pair(strides)};
    const DILATIONS = ${pair(dilations)};
    const PADDING = ${pair(before)};
    const TAPS = WINDOW.x * WINDOW.y;
    const NOWHERE = 0xffffffffu;
    fn row_and_column(index: u32, grid: vec2u) -> vec2u { return vec2u(index / grid.y % grid.x, index % grid.y); }
    fn index_in(grid: vec2u, image: u32, at: vec2u) -> u32 {
      return select(NOWHERE, (image * grid.x + at.x) * grid.y + at.y, all(at < grid));
    }
    fn image_of(index: u32, grid: vec2u) -> u32 { return index / (grid.x * grid.y); }
    fn pixel_under(spot: u32, tap: u32) -> u32 {
      let at = row_and_column(spot, OUTPUT) * STRIDES + row_and_column(tap, WINDOW) * DILATIONS - PADDING;
      return index_in(IMAGE, image_of(spot, OUTPUT), at);
    }
    fn spot_over(pixel: u32, tap: u32) -> u32 {
      let corner = row_and_column(pixel, IMAGE) + PADDING - row_and_column(tap, WINDOW) * DILATIONS;
      let spot = index_in(OUTPUT, image_of(pixel, IMAGE), corner / STRIDES);
      return select(NOWHERE, spot, all(corner % STRIDES == vec2u()));
    }`);
}
