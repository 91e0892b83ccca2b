// The method sparseMatmul() is added by ops/methods.ts.
import { checkCount, checkInternal, INTERNAL } from "../base/arguments.ts";
import type { DType, TensorData } from "../base/dtype.ts";
import { LazygradError, showShape } from "../base/errors.ts";
import { allocateData } from "./flatten.ts";
import type { Shape } from "./shape.ts";
import { makeTensor, type Tensor } from "./tensor.ts";

/** A matrix that stores only its entries, sorted by row and then by column. */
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

export function checkSparseType(shape: Shape, dtype: DType): void {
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
