// Fused elementwise programs. A thread takes one element through all instructions, in registers.
import { broadcast, isContiguous, isSamePlace, sizeOf, type View } from "../views.ts";
import { FORMULAS, formula, TYPES } from "../wgsl/formulas.ts";
import { forEach, type Shader, type Store } from "../wgsl/shader.ts";
import { adamExpressions } from "./adam.ts";
import type { Job } from "./job.ts";

/** Longer shaders are slow to compile, and are less often needed twice. */
const MOST_PROGRAMS_TOGETHER = 6;

type Expression = (shader: Shader) => string;

/** The WGSL of each instruction that has any. Slot n is `vn`. */
function expressionsOf(job: Job): (Expression | undefined)[] {
  const dtypes = [...job.programInputs, ...job.instructions].map(({ dtype }) => dtype);
  const adams = adamExpressions(job);
  return job.instructions.map(({ kind, dtype, slots }, index) => {
    const [name, operands] = [kind === "cast" ? `to_${dtype}` : kind, dtypes[slots[slots.length - 1]]];
    if (!FORMULAS[operands][name]) return adams.get(index);
    return () => formula(name, operands, ...slots.map((slot) => `v${slot}`));
  });
}

export const hasFormulas = (job: Job): boolean => expressionsOf(job).every(Boolean);

/** Computes and stores element `i`. The first `given` slots are there already. */
function programCode(shader: Shader, job: Job, given: number): string {
  const { programInputs, result } = job;
  const values = [
    ...programInputs.map((input, slot) =>
      slot < given ? "" : shader.read(`in${slot}`, broadcast(input, result.shape))("i"),
    ),
    ...expressionsOf(job).map((expression) => (expression as Expression)(shader)),
  ];
  const lines = values.map((value, slot) => value && `let v${slot} = ${value};`);
  return `${lines.join("\n")}\n${shader.write("out", result)("i", `v${values.length - 1}`)}`;
}

/** How a product stores an element: through the program that follows it, so that it is never stored itself. */
export function epilogue(shader: Shader, job: Job): Store {
  if (job.instructions.length === 0) return shader.write("out", job.result);
  shader.declare(`fn finish(i: u32, v0: ${TYPES[job.outputs[0].dtype]}) {
    ${programCode(shader, job, 1)}
  }`);
  return (index, value) => `finish(${index}, ${value});`;
}

/** A program's use of a place. In lockstep, element i is touched by thread i alone. */
function accessesOf({ programInputs, result }: Job) {
  const describe = (view: View, writes: boolean) => ({
    view,
    writes,
    isInLockstep: view.offset === 0 && isContiguous(broadcast(view, result.shape)),
  });
  return [
    ...programInputs.filter(({ literal }) => !literal).map((input) => describe(input, false)),
    describe(result, true),
  ];
}

/**
 * A small program costs less than its dispatch does, so neighbours share one where they can: where no thread would
 * need what another wrote, or write what another still needs.
 */
export function canShareDispatch(earlier: readonly Job[], next: Job, mostBindings: number): boolean {
  if (earlier.length >= MOST_PROGRAMS_TOGETHER) return false;
  const [before, added] = [earlier.flatMap(accessesOf), accessesOf(next)];
  const places = [...before, ...added].map(({ view }) => view.place);
  const distinct = places.filter(
    (place, index) => places.findIndex((other) => isSamePlace(place, other)) === index,
  );
  const agree = (a: (typeof added)[number], b: (typeof added)[number]): boolean => {
    const [x, y] = [a.view.place, b.view.place];
    if (x.home !== y.home || x.offset + x.bytes <= y.offset || y.offset + y.bytes <= x.offset) return true;
    const isOneBinding = isSamePlace(x, y) && x.bytes === y.bytes && a.view.dtype === b.view.dtype;
    return isOneBinding && (!(a.writes || b.writes) || (a.isInLockstep && b.isInLockstep));
  };
  return distinct.length <= mostBindings && added.every((a) => before.every((b) => agree(a, b)));
}

/** One dispatch for programs that canShareDispatch() has let together. */
export function runPrograms(jobs: readonly Job[]): void {
  const sizes = jobs.map(({ result }) => sizeOf(result.shape));
  jobs[0].dispatch((shader) => {
    const bodies = jobs.map((job, index) => {
      const code = programCode(shader, job, 0);
      return jobs.length === 1 ? code : `if (i < ${shader.uint("size", sizes[index])}) {\n${code}\n}`;
    });
    return forEach(shader, Math.max(...sizes), bodies.join("\n"));
  });
}
