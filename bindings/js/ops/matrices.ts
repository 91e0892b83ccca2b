// Factorisations and linear systems. Each takes a batch of square matrices in its last two axes.
import { soleFlag } from "../base/arguments.ts";
import { apply } from "./apply.ts";
import { type Op, type Operand, op } from "./op.ts";

/** The lower triangular `L` whose `L @ Lᵀ` is the symmetric part of `a`. It has NaN unless that is positive definite. */
export const cholesky: Op = op("cholesky", (a) => apply("cholesky", [a]));

/** The `x` with `a @ x = b`, from one triangle of `a`: the lower by default. */
export const triangularSolve: Op<[b: Operand, options?: { lower?: boolean }]> = op(
  "triangularSolve",
  (a, b, options) =>
    apply("triangular_solve", [a, b], { lower: soleFlag(options, "lower", true, "triangularSolve") }),
);

/** The `x` with `a @ x = b`, where `b` is a vector or matrices. A singular `a` gives NaN or infinities. */
export const solve: Op<[b: Operand]> = op("solve", (a, b) => apply("solve", [a, b]));

/** The inverse of each matrix. To multiply by it, solve() is faster and more accurate. */
export const inverse: Op = op("inverse", (a) => apply("inverse", [a]));

/** The logarithm of the absolute value of each matrix's determinant. */
export const logDet: Op = op("logDet", (a) => apply("log_det", [a]));
