// Gathers and scatters. An earlier step has checked their indices.
import { axisIndex, broadcast, sizeOf, type View } from "../views.ts";
import { TYPES } from "../wgsl/formulas.ts";
import { forEach, type Indexed, type Shader } from "../wgsl/shader.ts";
import type { Job, Kernels } from "./job.ts";
import { fill, startFromInput } from "./moves.ts";

/** Reads indices as u32. One that passed its check fits in the low word. */
export function readIndices(shader: Shader, indices: View): Indexed {
  const read = shader.read("indices", indices);
  return (index) => (indices.dtype === "int64" ? `${read(index)}.x` : `u32(${read(index)})`);
}

/**
 * Sets `spot` to where element `i` of the picked values is in the table. Each op broadcasts the indices to the shape
 * of those values, and the table too, with the indexed axis left at its start.
 */
function findSpot(shader: Shader, job: Job, table: View, picked: View): string {
  const indices = job.inputs[1];
  const { shape } = picked;
  const axis = axisIndex(job.attributes[0], table.shape.length);
  const alongAxis = job.kind.endsWith("along_axis");
  const spanned = alongAxis ? [0] : indices.shape.map(() => 0);
  const strides = broadcast(table, table.shape).strides.toSpliced(axis, 1, ...spanned);
  const trailing = alongAxis ? [] : table.shape.slice(axis + 1).map(() => 1);
  const spread = broadcast({ ...indices, shape: [...indices.shape, ...trailing] }, shape);
  return `let index = ${readIndices(shader, spread)("i")};
    let row = select(index, index + ${shader.uint("rows", table.shape[axis])}, i32(index) < 0);
    let spot = row * ${shader.uint("row_stride", table.strides[axis])} + ${shader.offsets("table", { shape, strides })("i")};`;
}

function gather(job: Job): void {
  const { inputs, result } = job;
  job.dispatch((shader) => {
    const main = `${findSpot(shader, job, inputs[0], result)}
      ${shader.write("out", result)("i", shader.load("table", inputs[0])("spot"))}`;
    return forEach(shader, sizeOf(result.shape), main);
  });
}

/**
 * WGSL has no atomic addition of floats. So a thread takes what is in the cell, leaving 0, and puts back the sum. If
 * another has put something there meanwhile, it gets that in return, and adds it in the same way. Unlike retrying a
 * compare-and-swap, this lets many threads succeed at once where they all want the same cell.
 */
const addFloat = (cell: string): string => `var held = bitcast<u32>(term);
  loop {
    let sum = bitcast<f32>(atomicExchange(${cell}, 0)) + bitcast<f32>(held);
    held = atomicExchange(${cell}, bitcast<u32>(sum));
    if (held == 0) { break; }
  }`;

function scatter(job: Job): void {
  const { inputs, result } = job;
  const amends = job.kind === "index_add" || job.kind === "scatter_into";
  const [updates, factor] = amends ? inputs.slice(2) : [inputs[0]];
  if (amends) startFromInput(job);
  else fill(job, result, 0);
  job.dispatch((shader) => {
    const cell = `&${shader.array("out", result.place, "atomic<u32>", true)}[${shader.uint("first", result.offset)} + spot]`;
    const main = `${findSpot(shader, job, result, updates)}
      let term = ${shader.read("updates", updates)("i")}${factor ? ` * ${shader.load("factor", factor)("0")}` : ""};
      ${result.dtype === "float32" ? addFloat(cell) : `atomicAdd(${cell}, u32(term));`}`;
    return forEach(shader, sizeOf(updates.shape), main);
  });
}

function updateSlice(job: Job): void {
  const { result, attributes } = job;
  const [, update, start] = job.inputs;
  startFromInput(job);
  job.dispatch((shader) => {
    const stride = shader.uint("stride", result.strides[axisIndex(attributes[0], result.shape.length)]);
    const within = shader.offsets("out", { shape: update.shape, strides: result.strides })("i");
    const spot = `${readIndices(shader, start)("0")} * ${stride} + ${within}`;
    const main = shader.store("out", result)(spot, shader.read("update", update)("i"));
    return forEach(shader, sizeOf(update.shape), main);
  });
}

function oneHot(job: Job): void {
  const { inputs, result } = job;
  job.dispatch((shader) => {
    const depth = shader.uint("depth", result.shape[result.shape.length - 1]);
    const isHot = `${readIndices(shader, inputs[0])(`i / ${depth}`)} == i % ${depth}`;
    const value = `select(${TYPES[result.dtype]}(), ${shader.element("one", result.dtype, 1)}, ${isHot})`;
    return forEach(shader, sizeOf(result.shape), shader.write("out", result)("i", value));
  });
}

const GATHER = { run: gather, readsStrides: true, lacks: [] };
const SCATTER: Kernels[string] = { run: scatter, readsStrides: true, lacks: ["float64", "int64"] };

export const INDEXING: Kernels = {
  gather: GATHER,
  take_along_axis: GATHER,
  scatter_add: SCATTER,
  scatter_along_axis: SCATTER,
  index_add: SCATTER,
  scatter_into: SCATTER,
  update_slice: { run: updateSlice, readsStrides: true, lacks: [] },
  one_hot: { run: oneHot, readsStrides: true, lacks: [] },
};
