// Folding each line into one value, in parallel. Each lane folds some of a line's terms, and then the team joins its
// totals. Workgroups cannot wait for each other, so where lines are few and long, each is cut into parts that
// different workgroups fold, and a second dispatch folds the parts.
import type { DType } from "../../base/dtype.ts";
import { formula, TYPES } from "../wgsl/formulas.ts";
import { type Shader, type Store, THREADS } from "../wgsl/shader.ts";
import type { Job } from "./job.ts";
import { BUSY_GROUPS, type Lines, Teams } from "./lines.ts";

/** A line is cut only so far that each lane keeps this many terms. */
const LEAST_TERMS = 32;

/** A total's type, the total of nothing, and the total of the totals `a` and `b`, all in WGSL. */
export interface Monoid {
  type: string;
  empty: string;
  join: string;
}

export interface Fold {
  lines: Lines;
  monoid: Monoid;
  /** The total of element `j` of `line` alone. */
  term(shader: Shader): string;
  store(shader: Shader): Store;
}

export function sumOf(dtype: DType): Monoid {
  return { type: TYPES[dtype], empty: `${TYPES[dtype]}()`, join: formula("add", dtype, "a", "b") };
}

/** Scratch memory for `count` totals for each line, as an array that a shader can bind. */
export function partialTotals(job: Job, { type }: Monoid, count: number) {
  const place = job.scratch(count * 4 * Number(/vec(\d)/.exec(type)?.[1] ?? 1));
  return (shader: Shader, isWritten = false): string => shader.array("partials", place, type, isWritten);
}

/** Folds totals that an earlier dispatch left, part after part, each with all lines side by side. */
export function foldPartials(
  job: Job,
  { lines, monoid, store }: Omit<Fold, "term">,
  partials: (shader: Shader) => string,
): void {
  const term = (shader: Shader) => `${partials(shader)}[j * ${shader.uint("part_size", lines.count)} + line]`;
  fold(job, { lines, monoid, term, store });
}

export function fold(job: Job, { lines, monoid, term, store }: Fold): void {
  const { count, length } = lines;
  const teams = new Teams(lines);
  const most = Math.floor(length / teams.lanes / LEAST_TERMS);
  const parts = Math.max(Math.min(most, Math.ceil((4 * BUSY_GROUPS) / teams.groups)), 1);
  const partials = parts > 1 ? partialTotals(job, monoid, parts * count) : undefined;
  job.dispatch((shader) => {
    const [lineCount, span] = [shader.uint("lines", count), shader.uint("span", Math.ceil(length / parts))];
    const groups = shader.uint("groups_of_part", teams.groups);
    const keep = partials
      ? `${partials(shader, true)}[part * ${lineCount} + line] = total;`
      : store(shader)("line", "total");
    const main = `${teams.enter(`group % ${groups}`)}
      let part = group / ${groups};
      let end = select(0, min((part + 1) * ${span}, ${shader.uint("length", length)}), line < ${lineCount});
      var total = ${monoid.empty};
      for (var j = part * ${span} + lane; j < end; j += ${teams.lanes}) {
        let a = total;
        let b = ${term(shader)};
        total = ${monoid.join};
      }
      total = ${teams.joiner(shader, "join_lanes", monoid.type, monoid.join)("total")};
      if (lane == 0 && line < ${lineCount}) {
        ${keep}
      }`;
    return { groups: teams.groups * parts, threads: THREADS, main };
  });
  if (partials)
    foldPartials(job, { lines: { count, length: parts, areColumns: true }, monoid, store }, partials);
}
