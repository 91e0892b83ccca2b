// Random draws, from the same words as on the CPU: src/kernels/random/random.c says which element gets which. A word
// depends only on its position and the stream, so each thread can compute its own.
import { type Place, sizeOf } from "../views.ts";
import { forEach, type Shader } from "../wgsl/shader.ts";
import { type Job, type Kernels, unrolled } from "./job.ts";

const LARGEST = 3.4028234663852886e38;
const ROTATIONS = [10, 26, 11, 21, 13, 27, 23, 5, 6, 20, 17, 11, 25, 10, 18, 20];

/** Declares `draw_words`, which is Threefry-4x32-20. In a loop, the clock's salt changes the key. */
function declareDraws(shader: Shader, { stream, clock }: Job): void {
  const inject = (n: number) =>
    `x += vec4u(${[0, 1, 2, 3].map((word) => `keys[${(n + word) % 5}]`).join(", ")} + ${n});`;
  const round = (n: number) => {
    const rotations = ROTATIONS.slice((2 * n) % 16).slice(0, 2);
    const mix =
      n % 2 ? `x = mix_words(x.xwzy, vec2u(${rotations})).xwzy;` : `x = mix_words(x, vec2u(${rotations}));`;
    return n % 4 === 3 ? `${mix}\n${inject((n + 1) / 4)}` : mix;
  };
  shader.declare(`fn mix_words(x: vec4u, rotations: vec2u) -> vec4u {
      let sums = x.xz + x.yw;
      return vec4u(sums, ((x.yw << rotations) | (x.yw >> (32 - rotations))) ^ sums).xzyw;
    }
    fn draw_words(block: u32, part: u32) -> vec4u {
      let state = ${shader.array("stream", stream as Place, "vec4u")}[0];
      let key = state.xy${clock ? ` ^ ${shader.array("clock", clock, "vec4u")}[0].zw` : ""};
      let keys = array(key.x, key.y, 0, 0, 0x1bd11bda ^ key.x ^ key.y);
      var x = vec4u(block, part, state.zw);
      ${inject(0)}
      ${unrolled(20, round)}
      return x;
    }`);
}

/** The float32 next to `value`, above it for a `direction` of 1 and below it for -1. */
function nextFloat(value: number, direction: number): number {
  if (value === 0) return direction * 2 ** -149;
  const float = Float32Array.of(value);
  new Int32Array(float.buffer)[0] += direction * Math.sign(value);
  return float[0];
}

/** Stores the four `draws` of a block, which are four elements apart. */
function storeDraws(shader: Shader, { result }: Job): (first: string, draws: string) => string {
  shader.declare(`fn store_draws(first: u32, draws: vec4f) {
    for (var n = 0u; n < 4 && first + 4 * n < ${shader.uint("size", sizeOf(result.shape))}; n++) {
      ${shader.write("out", result)("first + 4 * n", "draws[n]")}
    }
  }`);
  return (first, draws) => `store_draws(${first}, ${draws});`;
}

function uniform(job: Job): void {
  const [low, high] = job.attributes.slice(2, 4).map((end) => Math.min(Math.max(end, -LARGEST), LARGEST));
  const [start, end] = [Math.fround(low), Math.fround(high)];
  const [least, most] = [start < low ? nextFloat(start, 1) : start, end < high ? end : nextFloat(end, -1)];
  job.dispatch((shader) => {
    declareDraws(shader, job);
    const float = (name: string, value: number) => shader.element(name, "float32", value);
    // A compiler may fuse a product with a sum, or reorder sums, but it cannot see through this.
    shader.declare(
      `fn rounded(x: vec4f) -> vec4f { return bitcast<vec4f>(bitcast<vec4u>(x) + ${shader.uint("zero", 0)}); }`,
    );
    const range = least > most ? [start, start] : [least, most];
    const main = `let fractions = rounded(vec4f(draw_words(i, 0) >> vec4u(8)) * 0x1p-24);
      let halfway = rounded(fractions * ${float("half_range", high / 2 - low / 2)});
      let draws = rounded(${float("low", low)} + halfway) + halfway;
      let inside = max(min(draws, vec4f(${float("highest", range[1])})), vec4f(${float("lowest", range[0])}));
      ${storeDraws(shader, job)("i / 4 * 16 + i % 4", "inside")}`;
    return forEach(shader, 4 * Math.ceil(sizeOf(job.result.shape) / 16), main);
  });
}

/** Box and Muller's transform. Within 32 elements, the first 16 give radii and take the cosines. */
function normal(job: Job): void {
  job.dispatch((shader) => {
    declareDraws(shader, job);
    const store = storeDraws(shader, job);
    const [mean, deviation] = ["mean", "deviation"].map((name, n) =>
      shader.element(name, "float32", job.attributes[2 + n]),
    );
    const main = `let block = i / 4 * 8 + i % 4;
      let high = draw_words(block, 0);
      let low = vec4f(draw_words(block, 1) >> vec4u(11)) * 0x1p-21;
      let angles = vec4f(draw_words(block + 4, 0)) * (0x1p-32 * 6.28318530718);
      var cosines: vec4f;
      var sines: vec4f;
      for (var n = 0; n < 4; n++) {
        // log(1 - fraction), from whichever of the two is smaller, and so has more digits.
        let fraction = (f32(high[n]) + low[n]) * 0x1p-32;
        let rest = (f32(~high[n]) + (1 - low[n])) * 0x1p-32;
        let radius = root(-2 * select(logarithm(rest), log1p(-fraction), fraction < 0.5));
        cosines[n] = radius * cosine_of(angles[n]);
        sines[n] = radius * sine_of(angles[n]);
      }
      ${store("i / 4 * 32 + i % 4", `${mean} + ${deviation} * cosines`)}
      ${store("i / 4 * 32 + i % 4 + 16", `${mean} + ${deviation} * sines`)}`;
    return forEach(shader, 4 * Math.ceil(sizeOf(job.result.shape) / 32), main);
  });
}

export const RANDOM: Kernels = { random_uniform: { run: uniform }, random_normal: { run: normal } };
