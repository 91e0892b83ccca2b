// A batch of matrix products, whose operands may be read in any way. Convolutions are products too.
//
// Memory is far slower than arithmetic, so each element that is read must be used many times. A workgroup computes
// one tile of the result. It walks along the inner axis, copies a strip of each operand into workgroup memory, and
// then each thread multiplies its rows of one strip by its columns of the other, into sums that stay in registers.
import type { DType } from "../../base/dtype.ts";
import { formula, TYPES } from "../wgsl/formulas.ts";
import type { Shader, Store } from "../wgsl/shader.ts";
import { fold, foldPartials, partialTotals, sumOf } from "./fold.ts";
import { type Job, powerOfTwoAbove, unrolled } from "./job.ts";
import { BUSY_GROUPS } from "./lines.ts";
import { epilogue } from "./program.ts";

/** With fewer rows or columns than this, a tile would be mostly empty and share little. */
const LEAST_SIDE = 8;
/** The inner axis is cut only into parts of at least this length. */
const LEAST_PART = 256;
const LEAST_THREADS = 64;

/** One operand. Its `line` is a row of the left one, or a column of the right one. */
export interface Factor {
  /** The body of a WGSL function that returns the element at `batch`, `line` and `k`. */
  element(shader: Shader): string;
  /** Whether the next `k`, and not the next line, is what follows in memory. */
  runsAlongK: boolean;
}

export interface Product {
  batches: number;
  rows: number;
  columns: number;
  inner: number;
  left: Factor;
  right: Factor;
  /** Whether the result is [rows, batches, columns], as for the groups of a convolution. */
  interleaves?: boolean;
}

/** A tile's extent in one direction. A thread has `quads` times four lines of it, in vec4s. */
interface Side {
  lines: number;
  quads: number;
  threads: number;
}

function declareFactors(shader: Shader, { left, right }: Product, dtype: DType): void {
  for (const [name, factor] of Object.entries({ left, right })) {
    shader.declare(`fn ${name}(batch: u32, line: u32, k: u32) -> ${TYPES[dtype]} {
      ${factor.element(shader)}
    }`);
  }
}

/** Each element of the result is a sum of its own. */
function multiplyThin(job: Job, product: Product): void {
  const { batches, rows, columns, inner, right, left, interleaves } = product;
  const { dtype } = job.outputs[0];
  const term = (shader: Shader) => {
    declareFactors(shader, product, dtype);
    const [width, middle] = [
      shader.uint("columns", columns),
      shader.uint("middle", interleaves ? batches : rows),
    ];
    const places = [`line / ${width} / ${middle}`, `line / ${width} % ${middle}`];
    const [batch, row] = interleaves ? places.reverse() : places;
    return formula("multiply", dtype, `left(${batch}, ${row}, j)`, `right(${batch}, line % ${width}, j)`);
  };
  const areColumns = Boolean(interleaves) || !(columns > rows ? right : left).runsAlongK;
  const lines = { count: batches * rows * columns, length: inner, areColumns };
  fold(job, { lines, monoid: sumOf(dtype), term, store: (shader) => epilogue(shader, job) });
}

/** Large tiles use each element more often, but there must be enough of them to busy the GPU. */
function chooseTile({ batches, rows, columns }: Product): [Side, Side] {
  const isLarge = Math.min(rows, columns) >= 128 && batches * rows * columns >= BUSY_GROUPS * 128 * 128;
  const side = (size: number, other: number): Side => {
    const lines = Math.min(powerOfTwoAbove(size), isLarge || other <= 32 ? 128 : 64);
    const quads = isLarge ? 2 : 1;
    return { lines, quads, threads: lines / 4 / quads };
  };
  return [side(rows, columns), side(columns, rows)];
}

/** All threads together fill a strip, four lines at a time, and neighbours read neighbouring memory. */
function loadStrip(
  name: string,
  { runsAlongK }: Factor,
  { lines }: Side,
  depth: number,
  threads: number,
): string {
  const quads = lines / 4;
  const elements = [0, 1, 2, 3].map((line) => `${name}(batch, min(line + ${line}, last.${name}), k)`);
  return `for (var i = thread; i < ${quads * depth}; i += ${threads}) {
      let quad = i ${runsAlongK ? `/ ${depth}` : `% ${quads}`};
      let level = i ${runsAlongK ? `% ${depth}` : `/ ${quads}`};
      let line = corner.${name} + 4 * quad;
      let k = start + level;
      var four = Four();
      if (k < end) {
        four = Four(${elements.join(",\n")});
      }
      ${name}_strip[level][quad] = four;
    }`;
}

function tiledMain(shader: Shader, product: Product, [down, across]: Side[], parts: number, store: Store) {
  const { batches, rows, columns, inner, interleaves } = product;
  const depth = down.quads > 1 ? 8 : 16;
  const workers = down.threads * across.threads;
  const threads = Math.max(workers, LEAST_THREADS);
  const [tilesDown, tilesAcross] = [Math.ceil(rows / down.lines), Math.ceil(columns / across.lines)];
  const span = Math.ceil(inner / parts);
  const sizes = { batches, rows, columns, inner, span, tiles_down: tilesDown, tiles_across: tilesAcross };
  for (const [name, size] of Object.entries(sizes)) shader.uint(name, size);
  // One spare vec4 in each level of a strip spreads its levels over the banks of workgroup memory.
  shader.declare(`struct Sides { left: u32, right: u32 }
    var<workgroup> left_strip: array<array<Four, ${down.lines / 4 + 1}>, ${depth}>;
    var<workgroup> right_strip: array<array<Four, ${across.lines / 4 + 1}>, ${depth}>;`);
  const index = interleaves ? "(row * p.batches + batch)" : "(batch * p.rows + row)";
  shader.declare(`fn store_four(part: u32, batch: u32, row: u32, column: u32, sums: Four) {
    for (var n = 0u; n < 4 && row < p.rows && column + n < p.columns; n++) {
      ${store(`${index} * p.columns + column + n`, "sums[n]")}
    }
  }`);
  // A thread's sums: one vec4 of columns for each of its rows and each of its quads of columns.
  const eachSum = (code: (sum: string, quad: number, row: number, columnQuad: number) => string) =>
    unrolled(4 * down.quads * across.quads, (n) =>
      code(`sum${n}`, Math.floor(n / 4) % down.quads, n % 4, Math.floor(n / 4 / down.quads)),
    );
  const main = `let tile = group / p.tiles_across;
    let batch = tile / p.tiles_down % p.batches;
    let part = tile / p.tiles_down / p.batches;
    let corner = Sides(tile % p.tiles_down * ${down.lines}, group % p.tiles_across * ${across.lines});
    let last = Sides(p.rows - 1, p.columns - 1);
    let own = Sides(thread / ${across.threads} % ${down.threads}, thread % ${across.threads});
    let end = min((part + 1) * p.span, p.inner);
    ${eachSum((sum) => `var ${sum} = Four();`)}
    for (var start = part * p.span; start < end; start += ${depth}) {
      ${loadStrip("left", product.left, down, depth, threads)}
      ${loadStrip("right", product.right, across, depth, threads)}
      workgroupBarrier();
      for (var level = 0; level < ${depth}; level++) {
        ${unrolled(down.quads, (quad) => `let a${quad} = left_strip[level][own.left + ${quad * down.threads}];`)}
        ${unrolled(across.quads, (quad) => `let b${quad} = right_strip[level][own.right + ${quad * across.threads}];`)}
        ${eachSum((sum, quad, row, columnQuad) => `${sum} += a${quad}.${"xyzw"[row]} * b${columnQuad};`)}
      }
      workgroupBarrier();
    }
    ${workers < threads ? `if (thread >= ${workers}) { return; } // it only helped to load` : ""}
    let row = corner.left + 4 * own.left;
    let column = corner.right + 4 * own.right;
    ${eachSum(
      (sum, quad, row, columnQuad) =>
        `store_four(part, batch, row + ${4 * quad * down.threads + row}, column + ${4 * columnQuad * across.threads}, ${sum});`,
    )}`;
  return { groups: parts * batches * tilesDown * tilesAcross, threads, main };
}

/** With few tiles and a long inner axis, as in a weight's gradient, workgroups also share that axis. */
function multiplyTiled(job: Job, product: Product): void {
  const { batches, rows, columns, inner } = product;
  const { dtype } = job.outputs[0];
  const tile = chooseTile(product);
  const tiles = batches * Math.ceil(rows / tile[0].lines) * Math.ceil(columns / tile[1].lines);
  const parts = Math.max(Math.floor(Math.min(BUSY_GROUPS / tiles, inner / LEAST_PART)), 1);
  const count = batches * rows * columns;
  const monoid = sumOf(dtype);
  const partials = parts > 1 ? partialTotals(job, monoid, parts * count) : undefined;
  job.dispatch((shader) => {
    shader.declare(`alias Four = vec4<${TYPES[dtype]}>;`);
    declareFactors(shader, product, dtype);
    const store: Store = partials
      ? (index, sum) => `${partials(shader, true)}[part * ${shader.uint("size", count)} + ${index}] = ${sum};`
      : epilogue(shader, job);
    return tiledMain(shader, product, tile, parts, store);
  });
  if (!partials) return;
  const lines = { count, length: parts, areColumns: true };
  foldPartials(job, { lines, monoid, store: (shader) => epilogue(shader, job) }, partials);
}

export function multiply(job: Job, product: Product): void {
  const isThin = Math.min(product.rows, product.columns) < LEAST_SIDE || job.outputs[0].dtype === "int64";
  (isThin ? multiplyThin : multiplyTiled)(job, product);
}
