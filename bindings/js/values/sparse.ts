import { checkCount, checkInternal, checkOptions, INTERNAL } from "../arguments.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { staging } from "../engine/staging.ts";
import { readTensor, stageTensor } from "../engine/transfer.ts";
import { LazygradError, mustBe, showShape } from "../errors.ts";
import type { SparseMethods } from "../ops/methods.ts";
import { type DType, optionalDtype, type TensorData } from "./dtype.ts";
import { allocateData } from "./flatten.ts";
import { inferDtype } from "./makers.ts";
import { checkShape, type Shape } from "./shape.ts";
import { makeTensor, type Tensor, toTensor, type Value } from "./tensor.ts";

// sparseMatmul, as a chained method, is added by ops/methods.ts.
export interface SparseTensor extends SparseMethods {}

/** A matrix that stores only its entries, sorted by row and then by column. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface above describes methods added at load.
export class SparseTensor {
  /** The row of each entry. */
  readonly rows: Int32Array;
  /** The column of each entry. */
  readonly cols: Int32Array;
  /** The value of each entry. */
  readonly values: TensorData;
  /** The numbers of rows and columns. */
  readonly shape: Shape;
  /** The type of the values. */
  readonly dtype: DType;

  /** @internal Takes the arrays as its own. */
  constructor(
    key: typeof INTERNAL,
    rows: Int32Array,
    cols: Int32Array,
    values: TensorData,
    shape: Shape,
    dtype: DType,
  ) {
    checkInternal(key, "Make a sparse tensor with sparseTensor({ rows, cols, values, shape }).");
    this.rows = rows;
    this.cols = cols;
    this.values = values;
    this.shape = shape;
    this.dtype = dtype;
  }

  /** Where the entries are. */
  get device(): "cpu" {
    return "cpu";
  }

  /** Always 2. */
  get rank(): number {
    return this.shape.length;
  }

  /** The number of cells, stored or not. */
  get size(): number {
    return this.shape[0] * this.shape[1];
  }

  /** The bytes that the entries take. */
  get nbytes(): number {
    return this.rows.byteLength + this.cols.byteLength + this.values.byteLength;
  }

  /** The number of entries. */
  get nnz(): number {
    return this.values.length;
  }

  /** The share of cells that have no entry, from 0 to 1. */
  get sparsity(): number {
    return this.size === 0 ? 0 : 1 - this.nnz / this.size;
  }

  /** Each entry as `[row, column, value]`. */
  entries<T extends number | bigint = number>(): [row: number, column: number, value: T][] {
    checkCount("entries", arguments, 0);
    return Array.from(this.rows, (row, entry) => [row, this.cols[entry], this.values[entry] as T]);
  }

  /** The same matrix with its zeros written out. */
  toDense(): Tensor {
    checkCount("toDense", arguments, 0);
    const data = allocateData(this.shape, this.dtype, "The result of toDense");
    for (let entry = 0; entry < this.nnz; entry++) {
      data[this.rows[entry] * this.shape[1] + this.cols[entry]] = this.values[entry];
    }
    return makeTensor(data, this.shape, this.dtype);
  }

  toString(): string {
    checkCount("toString", arguments, 0);
    return `SparseTensor(${this.dtype} ${showShape(this.shape)}, nnz ${this.nnz})`;
  }

  /** @internal */
  [Symbol.toPrimitive](hint: string): string {
    if (hint === "string") return this.toString();
    throw new LazygradError("argument", "A sparse tensor is not a number. Use sparseMatmul() or toDense().");
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "SparseTensor";
  }
}

function checkSparseType(shape: Shape, dtype: DType): void {
  if (shape.length !== 2) {
    throw new LazygradError(
      "shape",
      `A sparse tensor must have two axes, but got shape ${showShape(shape)}.`,
    );
  }
  if (dtype === "bool") throw new LazygradError("dtype", "A sparse tensor cannot be bool. Use cast() first.");
}

export function denseToSparse({ data, shape, dtype }: Tensor): SparseTensor {
  checkSparseType(shape, dtype);
  const zero = dtype === "int64" ? 0n : 0;
  let count = 0;
  for (let cell = 0; cell < data.length; cell++) if (data[cell] !== zero) count++;
  const [rows, cols] = [new Int32Array(count), new Int32Array(count)];
  const values = allocateData([count], dtype, "The result of toSparse");
  for (let cell = 0, entry = 0; entry < count; cell++) {
    if (data[cell] === zero) continue;
    rows[entry] = Math.floor(cell / shape[1]);
    cols[entry] = cell % shape[1];
    values[entry++] = data[cell];
  }
  return new SparseTensor(INTERNAL, rows, cols, values, shape, dtype);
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
