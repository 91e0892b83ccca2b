// Adam counts its steps in a float64, and takes 1 / (1 - decay^steps) in float64. WGSL has no such type, and a visit
// to the CPU for each variable would stall the GPU. So these instructions are recognized, and done in other ways.
import { ownershipOf } from "../../training/state.ts";
import type { View } from "../views.ts";
import type { Shader } from "../wgsl/shader.ts";
import type { Job } from "./job.ts";

/** Adds 1 to a whole number by adding to its mantissa. At a power of two, the carry raises the exponent. */
const NEXT_COUNT = `fn next_count(count: vec2u) -> vec2u {
  let place = 1075 - (count.y >> 20u);
  let one = select(vec2u(1u << place, 0), vec2u(0, 1u << (place - 32)), place >= 32);
  return select(add64(count, one), vec2u(0, 0x3ff00000), count.y == 0);
}`;

const FLOAT_OF_COUNT = `fn float_of_count(count: vec2u) -> f32 {
  return select(float_of(((count.y - (896u << 20u)) << 3u) | (count.x >> 29u)), 0, count.y == 0);
}`;

function numberIn(input?: View): number {
  return input?.literal && input.dtype === "float64"
    ? new Float64Array(input.literal.slice().buffer)[0]
    : Number.NaN;
}

function isCount(input?: View): boolean {
  const node = input?.origin?.kind === "assign_add" ? input.origin.inputs[0] : input?.origin;
  return node?.kind === "variable" && node.dtype === "float64" && ownershipOf(node)?.role === "adam_step";
}

/** The WGSL of those of a program's instructions that are Adam's, by their places. Slot n is `vn`. */
export function adamExpressions({
  programInputs,
  instructions,
}: Job): Map<number, (shader: Shader) => string> {
  const found = new Map<number, (shader: Shader) => string>();
  for (const [index, { kind, dtype, slots }] of instructions.entries()) {
    if (dtype !== "float64") continue;
    const [a, b] = slots.map((slot) => programInputs[slot]);
    if (kind === "add" && instructions.length === 1 && isCount(a) && numberIn(b) === 1) {
      found.set(index, (shader) => {
        shader.declare(NEXT_COUNT);
        return `next_count(v${slots[0]})`;
      });
    }
    if (kind !== "pow" || !(numberIn(a) >= 0) || !isCount(b)) continue;
    const power = programInputs.length + index;
    const [minus, inverse, cast] = instructions.slice(index + 1);
    const isCorrection =
      minus?.kind === "subtract" &&
      numberIn(programInputs[minus.slots[0]]) === 1 &&
      inverse?.kind === "reciprocal" &&
      cast?.kind === "cast" &&
      cast.dtype === "float32" &&
      [minus, inverse, cast].every((next, n) => next.slots.at(-1) === power + n) &&
      instructions
        .slice(index + 4)
        .every((later) => later.slots.every((slot) => slot < power || slot > power + 2));
    if (!isCorrection) continue;
    // decay^steps - 1 is expm1(steps * log(decay)), in which float32 loses nothing.
    found.set(index, (shader) => {
      shader.declare(FLOAT_OF_COUNT);
      return `expm1(float_of_count(v${slots[1]}) * ${shader.element("log_decay", "float32", Math.log(numberIn(a)))})`;
    });
    for (const [n, prefix] of ["-", "1 / ", ""].entries())
      found.set(index + 1 + n, () => `${prefix}v${power + n}`);
  }
  return found;
}
