// Functions that make tensors.

import { checkCount, checkNumber, checkOptions, INTERNAL, isRecord } from "../base/arguments.ts";
import { type DType, optionalDtype, type Scalar } from "../base/dtype.ts";
import { LazygradError, mustBe, showShape } from "../base/errors.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { staging } from "../engine/staging.ts";
import { allOrNothing, graphAmong } from "../graph/building.ts";
import { defaultFloat, inferDtype } from "../graph/default-graph.ts";
import { Node } from "../graph/graph.ts";
import { allocateData, flatten, toTensor } from "../values/flatten.ts";
import { fromParts, type TensorParts } from "../values/parts.ts";
import { checkShape, checkSize, requireElements, type Shape } from "../values/shape.ts";
import { checkSparseType, SparseTensor } from "../values/sparse.ts";
import { makeTensor, type Tensor, type Value } from "../values/tensor.ts";
import { readTensor, stageTensor } from "../values/transfer.ts";
import { apply, floatAmong } from "./apply.ts";
import type { Output, Start } from "./op.ts";
import { amountOf, type ShapeArgument, type Size, sizeOf, sizesOf } from "./sizes.ts";

/** The options of a function that makes a tensor. */
export interface DTypeOption {
  /** By default, the default graph's float type. */
  dtype?: DType;
}

function dtypeOption(options: DTypeOption | undefined, owner: string): DType | undefined {
  return optionalDtype(checkOptions(options, ["dtype"], owner).dtype, owner);
}

/** Lets the options follow fewer numbers than the most that a maker takes. */
function splitOptions(
  owner: string,
  args: unknown[],
  most: number,
): [numbers: unknown[], options: DTypeOption | undefined] {
  checkCount(owner, args, most + 1);
  const count = isRecord(args.at(-1)) ? Math.min(args.length - 1, most) : most;
  return [args.slice(0, count), args[count] as DTypeOption | undefined];
}

/**
 * Makes a tensor from a copy of `values`. With `shape`, the values are flat, in row-major order.
 * @example tensor([1, 2, 3, 4], { shape: [2, 2], dtype: "int32" })
 */
export function tensor(values: Value | TensorParts, options?: { shape?: Shape; dtype?: DType }): Start {
  checkCount("tensor", arguments, 2);
  const given = checkOptions(options, ["shape", "dtype"], "tensor");
  const what = "The value of tensor";
  const value = fromParts(values);
  const made = toTensor(value, optionalDtype(given.dtype, "tensor") ?? inferDtype(value, what), what);
  if (given.shape === undefined) return made;
  const shape = checkShape(given.shape, "tensor");
  requireElements(shape, made.dtype, made.size);
  return makeTensor(made.data, shape, made.dtype);
}

/** A size that is no node. */
type Fixed = number | Tensor;
type Filled<Args extends readonly unknown[]> = Output<Args, Node, Start>;

function filled<S>(owner: string, shape: S, value: unknown, options?: DTypeOption): Filled<[S]> {
  const what = `The value of ${owner}`;
  const sizes = sizesOf(shape, owner);
  const graph = graphAmong(sizes);
  const dtype = dtypeOption(options, owner) ?? inferDtype(value, what, graph?.dtype);
  const element = toTensor(value, dtype, what);
  if (graph || element.rank > 0) {
    return apply("broadcast_to", [element], { shape: sizes }) as Filled<[S]>;
  }
  const data = allocateData(sizes as Shape, dtype, `The result of ${owner}`);
  if (!Object.is(element.data[0], 0)) data.fill(element.data[0] as never);
  return makeTensor(data, sizes as Shape, dtype) as Filled<[S]>;
}

/** A tensor of zeros, or a node if the shape has one. */
export function zeros<S extends ShapeArgument>(shape: S, options?: DTypeOption): Filled<[S]> {
  checkCount("zeros", arguments, 2);
  return filled("zeros", shape, 0, options);
}

/** A tensor of ones, or a node if the shape has one. */
export function ones<S extends ShapeArgument>(shape: S, options?: DTypeOption): Filled<[S]> {
  checkCount("ones", arguments, 2);
  return filled("ones", shape, 1, options);
}

/** A tensor with `value` in every cell, or a node if the shape or the value has one. */
export function full<S extends ShapeArgument, V extends Scalar | Tensor | Node>(
  shape: S,
  value: V,
  options?: DTypeOption,
): Filled<[S, V]> {
  checkCount("full", arguments, 3);
  if (!(value instanceof Node)) return filled("full", shape, value, options) as Filled<[S, V]>;
  const dtype = dtypeOption(options, "full") ?? value.dtype;
  const fill = () => (dtype === value.dtype ? value : value.cast(dtype)).broadcastTo(shape);
  return allOrNothing([value], fill) as Filled<[S, V]>;
}

/** A matrix with ones on its diagonal. It is square unless `columns` is given, and a node if a size is one. */
export function eye(rows: Fixed, options?: DTypeOption): Start;
export function eye(rows: Fixed, columns: Fixed, options?: DTypeOption): Start;
export function eye(rows: Size, options?: DTypeOption): Node;
export function eye(rows: Size, columns: Size, options?: DTypeOption): Node;
export function eye(...args: unknown[]): Node | Start {
  const [[rows, columns], options] = splitOptions("eye", args, 2);
  const sizes = [sizeOf(rows, "The rows of eye"), sizeOf(columns ?? rows, "The columns of eye")];
  const dtype = dtypeOption(options, "eye") ?? floatAmong(sizes);
  if (graphAmong(sizes)) {
    return allOrNothing(
      sizes,
      () =>
        filled("eye", sizes, dtype === "bool" || 1, { dtype })
          .tril()
          .triu() as Node,
    );
  }
  const shape = sizes as number[];
  const data = allocateData(shape, dtype, "The result of eye");
  for (let row = 0; row < Math.min(...shape); row++) data[row * (shape[1] + 1)] = dtype === "int64" ? 1n : 1;
  return makeTensor(data, shape, dtype);
}

/** The numbers from `start` (default 0) up to but not including `stop`, `step` (default 1) apart. Each may be a size node. */
export function arange(stop: Fixed, options?: DTypeOption): Start;
export function arange(start: Fixed, stop: Fixed, options?: DTypeOption): Start;
export function arange(start: Fixed, stop: Fixed, step: Fixed, options?: DTypeOption): Start;
export function arange(stop: Size, options?: DTypeOption): Node;
export function arange(start: Size, stop: Size, options?: DTypeOption): Node;
export function arange(start: Size, stop: Size, step: Size, options?: DTypeOption): Node;
export function arange(...args: unknown[]): Node | Tensor {
  const [[first, second, third = 1], options] = splitOptions("arange", args, 3);
  const dtype = dtypeOption(options, "arange") ?? floatAmong(args);
  const bound = (value: unknown, name: string) =>
    amountOf(value, (number) => checkNumber(number, `The ${name} of arange`));
  const start = second === undefined ? 0 : bound(first, "start");
  const stop = bound(second === undefined ? first : second, "stop");
  const step = bound(third, "step");
  // This refuses a fraction in an integer dtype.
  if (!graphAmong([start, step])) toTensor([start, step], dtype, "The start or step of arange");
  return apply("range", [], { dtype, start, stop, step });
}

/** `count` evenly spaced numbers (default 50) from `start` to `stop`, both included. */
export function linspace(start: number, stop: number, options?: DTypeOption): Start;
export function linspace(start: number, stop: number, count: number, options?: DTypeOption): Start;
export function linspace(...args: unknown[]): Start {
  const [[first, last, count = 50], options] = splitOptions("linspace", args, 3);
  const start = checkNumber(first, "The start of linspace");
  const stop = checkNumber(last, "The stop of linspace");
  const shape = [checkSize(count, "The count of linspace")];
  const dtype = dtypeOption(options, "linspace") ?? defaultFloat();
  const what = "The result of linspace";
  const data = allocateData(shape, dtype, what);
  const step = (stop - start) / Math.max(data.length - 1, 1);
  for (let index = 0; index < data.length; index++) {
    flatten(
      index > 0 && index === data.length - 1 ? stop : start + index * step,
      [],
      data,
      index,
      dtype,
      what,
    );
  }
  return makeTensor(data, shape, dtype);
}

/** The parts of a sparse matrix. The three lists have one item for each entry. */
export interface SparseParts {
  rows: Value;
  cols: Value;
  values: Value;
  shape: Shape;
  dtype?: DType;
}

/** Makes a sparse matrix from entries in any order. Entries in the same cell add up. */
export function sparseTensor(parts: SparseParts): SparseTensor {
  checkCount("sparseTensor", arguments, 1);
  if (!parts) throw mustBe("The argument of sparseTensor", "{ rows, cols, values, shape }", parts);
  const given = checkOptions(parts, ["rows", "cols", "values", "shape", "dtype"], "sparseTensor");
  const what = "The values of sparseTensor";
  const shape = checkShape(given.shape, "sparseTensor");
  const dtype = optionalDtype(given.dtype, "sparseTensor") ?? inferDtype(given.values, what);
  checkSparseType(shape, dtype);
  const rows = toTensor(given.rows, "int32", "The rows of sparseTensor");
  const cols = toTensor(given.cols, "int32", "The cols of sparseTensor");
  const values = toTensor(given.values, dtype, what);
  if ([rows, cols, values].some((list) => list.rank !== 1 || list.size !== values.size)) {
    const got = [rows, cols, values].map((list) => showShape(list.shape)).join(", ");
    const needed = "rows, cols and values to be flat lists of one length";
    throw new LazygradError("shape", `sparseTensor needs ${needed}, but got shapes ${got}.`);
  }
  const unsorted = new SparseTensor(
    INTERNAL,
    rows.data as Int32Array,
    cols.data as Int32Array,
    values.data,
    shape,
    dtype,
  );
  return staging(() => {
    const matrix = stageTensor(unsorted, dtype, what);
    checkStatus(engine().lg_sparse_canonicalize(matrix));
    return readTensor(matrix) as SparseTensor;
  });
}
