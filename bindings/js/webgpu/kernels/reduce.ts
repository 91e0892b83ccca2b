// Reductions and running totals.
import type { DType } from "../../base/dtype.ts";
import { formula, TYPES } from "../wgsl/formulas.ts";
import { type Shader, THREADS } from "../wgsl/shader.ts";
import { fold, type Monoid, sumOf } from "./fold.ts";
import type { Job, Kernel, Kernels } from "./job.ts";
import { type AxisSet, axisSet, linesOf, readLines, Teams, writeLines } from "./lines.ts";

interface Reduction extends Monoid {
  /** The total of one element, `x`, at position `j`. */
  lift?: string;
  /** The result, from the `total` of `n` elements. */
  finish?: string;
  /** A function that the others call. */
  helper?: string;
}

function productOf(dtype: DType): Monoid {
  const empty = dtype === "int64" ? "vec2u(1, 0)" : `${TYPES[dtype]}(1)`;
  return { type: TYPES[dtype], empty, join: formula("multiply", dtype, "a", "b") };
}

const LOWEST: Partial<Record<DType, string>> = { int32: "i32(-0x80000000)", int64: "vec2u(0, 0x80000000)" };

function extreme(kind: "maximum" | "minimum", dtype: DType): Reduction {
  const isMost = kind === "maximum";
  if (dtype === "bool") {
    return {
      type: "u32",
      empty: `${Number(!isMost)}u`,
      join: `a ${isMost ? "|" : "&"} b`,
      lift: "u32(x)",
      finish: "total",
    };
  }
  const empty =
    dtype === "float32" ? `${isMost ? "-" : ""}infinity()` : `${isMost ? "" : "~"}${LOWEST[dtype]}`;
  return { type: TYPES[dtype], empty, join: formula(kind, dtype, "a", "b") };
}

/** A total is a key and a position. The greatest key wins, and of equal ones the first. NaN beats all. */
function position(isMost: boolean, dtype: DType): Reduction {
  const key = formula("key", dtype, "x");
  const isNan = formula("is_nan", dtype, "x");
  return {
    type: "vec4u",
    empty: "vec4u(0, 0, 0xffffffff, 0)",
    join: "select(a, b, is_below64(a.xy, b.xy) || (all(a.xy == b.xy) && b.z < a.z))",
    lift: `vec4u(${isMost ? key : `select(~(${key}), ~vec2u(), ${isNan})`}, j, 0)`,
    finish: "i32(total.z)",
  };
}

/** A total is the largest element so far, and a sum relative to that, which cannot overflow. */
function rescaling(empty: string, ratio: string): Reduction {
  const helper = `fn rescaled(total: vec2f, peak: f32) -> f32 {
      return total.y * select(${ratio}, 1, total.x == peak);
    }
    fn join_scaled(a: vec2f, b: vec2f) -> vec2f {
      let peak = greatest(a.x, b.x);
      return vec2f(peak, rescaled(a, peak) + rescaled(b, peak));
    }`;
  return { type: "vec2f", empty, join: "join_scaled(a, b)", helper };
}

const REDUCTIONS: Record<string, (dtype: DType) => Reduction> = {
  reduce_sum: sumOf,
  sum_to_shape: sumOf,
  mean: (dtype) => ({ ...sumOf(dtype), finish: "total / n" }),
  prod: productOf,
  max: (dtype) => extreme("maximum", dtype),
  min: (dtype) => extreme("minimum", dtype),
  arg_max: (dtype) => position(true, dtype),
  arg_min: (dtype) => position(false, dtype),
  norm: () => ({
    ...rescaling("vec2f()", "(total.x / peak) * (total.x / peak)"),
    lift: "vec2f(abs(x), 1)",
    finish: "total.x * sqrt(total.y)",
  }),
  log_sum_exp: () => ({
    ...rescaling("vec2f(-infinity(), 0)", "exponential(total.x - peak)"),
    lift: "vec2f(x, 1)",
    finish: "total.x + logarithm(total.y)",
  }),
};

function reducedAxes({ kind, inputs: [x], result, attributes: [, all, ...axes] }: Job): AxisSet {
  const added = x.shape.length - result.shape.length;
  if (kind === "sum_to_shape") return (axis) => axis < added || result.shape[axis - added] === 1;
  return all && axes.length === 0 ? () => true : axisSet(axes, x);
}

function reduce(job: Job): void {
  const [x] = job.inputs;
  const along = reducedAxes(job);
  const lines = linesOf(x, along);
  const { lift = "x", finish = "total", helper = "", ...monoid } = REDUCTIONS[job.kind](x.dtype);
  const term = (shader: Shader) => {
    if (helper) shader.declare(helper);
    return lift.replace(/\bx\b/g, readLines(shader, "x", x, along)("line", "j"));
  };
  const store = (shader: Shader) => {
    if (helper) shader.declare(helper);
    const value = finish.replace(/\bn\b/, () => shader.element("n", "float32", lines.length));
    return (line: string) => shader.write("out", job.result)(line, value);
  };
  fold(job, { lines, monoid, term, store });
}

/** Each lane totals a stretch of its line, learns the total of the stretches before it, and goes over its own again. */
function runningTotals(job: Job): void {
  const [x] = job.inputs;
  const [axis, reverse, exclusive] = job.attributes;
  const along = axisSet([axis], x);
  const lines = linesOf(x, along);
  const teams = new Teams(lines);
  const { type, empty, join } = (job.kind === "cum_sum" ? sumOf : productOf)(x.dtype);
  job.dispatch((shader) => {
    shader.declare(`var<workgroup> stretches: array<${type}, ${THREADS}>;
      fn join(a: ${type}, b: ${type}) -> ${type} { return ${join}; }`);
    const length = shader.uint("length", lines.length);
    const span = shader.uint("span", Math.ceil(lines.length / teams.lanes));
    const at = reverse ? `${length} - 1 - j` : "j";
    const advance = `total = join(total, ${readLines(shader, "x", x, along)("line", at)});`;
    const keep = writeLines(shader, "out", job.result, along)("line", at, "total");
    const main = `${teams.enter("group")}
      let end = select(0, min((lane + 1) * ${span}, ${length}), line < ${shader.uint("lines", lines.count)});
      var total = ${empty};
      for (var j = lane * ${span}; j < end; j++) { ${advance} }
      stretches[thread] = total;
      workgroupBarrier();
      total = ${empty};
      for (var back = lane; back > 0; back--) { total = join(total, stretches[thread - back * ${teams.spacing}]); }
      for (var j = lane * ${span}; j < end; j++) {
        ${exclusive ? `${keep}\n${advance}` : `${advance}\n${keep}`}
      }`;
    return { groups: teams.groups, threads: THREADS, main };
  });
}

const strided = (run: Kernel["run"]): Kernel => ({ run, readsStrides: true });

export const REDUCE: Kernels = {
  ...Object.fromEntries(Object.keys(REDUCTIONS).map((kind) => [kind, strided(reduce)])),
  cum_sum: strided(runningTotals),
  cum_prod: strided(runningTotals),
};
