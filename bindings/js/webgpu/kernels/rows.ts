// Softmax, cross entropy and layer norm, with their gradients. One team takes a row through all of its passes, so
// each op is a single dispatch.
import { THREADS } from "../wgsl/shader.ts";
import { readIndices } from "./indexing.ts";
import type { Job, Kernels } from "./job.ts";
import { axisSet, linesOf, readLines, Teams, writeLines } from "./lines.ts";

/** The statements that a row op is made of. In their expressions, `j` goes along the row. */
interface Row {
  sum(name: string, term: string): string;
  mean(name: string, term: string): string;
  max(name: string, term: string): string;
  writeEach(value: string): string;
  writeOne(value: string): string;
  epsilon(): string;
}

/** Below the row's peak, no exponential is above 1. A NaN reaches every result through the total. */
const exponentials = (row: Row, x: string): string => `${row.max("peak", x)}
  ${row.sum("total", `exponential(${x} - peak)`)}`;

/** Sets `scale` to 1 / deviation, and gives element `j` standardized. */
function standardized(row: Row, x: string): [string, string] {
  // Far from zero, the mean's own rounding can be as large as the deviations: `rest` is what it lost.
  const deviation = `(${x} * unit - centre - rest)`;
  const code = `${row.max("peak", `abs(${x})`)}
    let unit = select(1, 0x1p-80f, peak > 0x1p50); // keeps the squares in range
    ${row.mean("centre", `${x} * unit`)}
    ${row.mean("rest", `${x} * unit - centre`)}
    ${row.mean("variance", `${deviation} * ${deviation}`)}
    let epsilon = ${row.epsilon()};
    let scale = 1 / root(variance + max(epsilon * unit * unit, min(epsilon, 0x1p-126)));`;
  return [code, `${deviation} * scale`];
}

/** Each is given element `j` of its inputs. Class labels are read as one-hot rows. */
const ROW_OPS: Record<string, (row: Row, ...inputs: string[]) => string> = {
  softmax: (row, x) => `${exponentials(row, x)}
    ${row.writeEach(`exponential(${x} - peak) / total`)}`,

  log_softmax: (row, x) => `${exponentials(row, x)}
    let log_total = logarithm(total);
    ${row.writeEach(`${x} - peak - log_total`)}`,

  softmax_gradient: (row, g, y) => `${row.sum("overlap", `${g} * ${y}`)}
    ${row.writeEach(`${y} * (${g} - overlap)`)}`,

  softmax_cross_entropy: (row, x, label) => `${exponentials(row, x)}
    let log_total = logarithm(total);
    ${row.sum("loss", `select(${label} * (log_total - (${x} - peak)), 0, is_zero(${label}))`)}
    ${row.writeOne("loss")}`,

  softmax_cross_entropy_gradient: (row, x, label) => `${exponentials(row, x)}
    ${row.sum("weight", label)}
    ${row.writeEach(`exponential(${x} - peak) / total * weight - ${label}`)}`,

  layer_norm(row, x) {
    const [code, y] = standardized(row, x);
    return `${code}\n${row.writeEach(y)}`;
  },

  layer_norm_gradient(row, g, x) {
    const [code, y] = standardized(row, x);
    return `${code}
      ${row.mean("shift", g)}
      ${row.mean("slope", `${g} * (${y})`)}
      ${row.writeEach(`(${g} - shift - ${y} * slope) * scale * unit`)}`;
  },
};

function runRows(job: Job): void {
  const { kind, inputs, result, attributes } = job;
  // The attributes are the axes, after an epsilon for a norm. A loss has none, and takes the last axis.
  const along = axisSet(
    attributes.length ? attributes.slice(Number(kind.startsWith("layer"))) : [-1],
    inputs[0],
  );
  const lines = linesOf(inputs[0], along);
  const teams = new Teams(lines);
  job.dispatch((shader) => {
    const eachElement = `for (var j = lane; j < end; j += ${teams.lanes})`;
    const folding =
      (joiner: string, empty: string, join: string, divisor = "") =>
      (name: string, term: string) =>
        `var ${name} = ${empty};
      ${eachElement} { ${name} = ${join.replace(/\ba\b/, name).replace(/\bb\b/, `(${term})`)}; }
      ${name} = ${teams.joiner(shader, joiner, "f32", join)(name)}${divisor};`;
    const length = shader.uint("length", lines.length);
    const exists = `line < ${shader.uint("lines", lines.count)}`;
    const row: Row = {
      sum: folding("team_sum", "0f", "a + b"),
      mean: folding("team_sum", "0f", "a + b", ` / f32(${length})`),
      max: folding("team_max", "-infinity()", "max(a, b)"),
      writeEach: (value) =>
        `${eachElement} { ${writeLines(shader, "out", result, along)("line", "j", value)} }`,
      writeOne: (value) => `if (lane == 0 && ${exists}) { ${shader.write("out", result)("line", value)} }`,
      epsilon: () => shader.element("epsilon", "float32", attributes[0]),
    };
    const elements = inputs.map((input, index) =>
      input.dtype === "float32"
        ? readLines(shader, `in${index}`, input, along)("line", "j")
        : `f32(${readIndices(shader, input)("line")} == j)`,
    );
    const main = `${teams.enter("group")}
      let end = select(0, ${length}, ${exists});
      ${ROW_OPS[kind](row, ...elements)}`;
    return { groups: teams.groups, threads: THREADS, main };
  });
}

export const ROWS: Kernels = Object.fromEntries(
  Object.keys(ROW_OPS).map((kind) => [kind, { run: runRows, readsStrides: true }]),
);
