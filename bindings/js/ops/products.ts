// Matrix products, whole, sparse and in shards.
import { checkChoice, checkCount, checkInteger, checkOptions } from "../base/arguments.ts";
import { mustBe } from "../base/errors.ts";
import { MAX_SHARDS } from "../engine/abi.ts";
import { allOrNothing } from "../graph/building.ts";
import { Node } from "../graph/graph.ts";
import { SparseTensor } from "../values/sparse.ts";
import { apply, readOnce } from "./apply.ts";
import { type Op, type Operand, type Output, op } from "./op.ts";
import { checkAxis } from "./sizes.ts";

const SPLITS = ["rows", "columns", "inner"] as const;

export interface ShardOptions {
  /** How many pieces the product is split into. 2 by default. */
  shards?: number;
  /** What is split: the rows of `a` (default), the columns of `b`, or the axis that they share. */
  split?: (typeof SPLITS)[number];
}

function checkShardCount(count: unknown, owner: string): number {
  const what = `The number of shards of ${owner}`;
  const number = checkInteger(count, what, 1, Infinity);
  if (number > MAX_SHARDS) throw mustBe(what, `at most ${MAX_SHARDS}`, count, "limit");
  return number;
}

/** The matrix product, by NumPy's rules for vectors and for batches, which broadcast. */
export const matmul: Op<[b: Operand]> = op("matmul", (a, b) => apply("matmul", [a, b]));

/**
 * A sum of products, with a letter for each axis, as in NumPy.
 * @example einsum("...qd,...kd->...qk", queries, keys)
 */
export function einsum<L extends Operand[]>(equation: string, ...operands: L): Output<L> {
  if (typeof equation !== "string")
    throw mustBe("The equation of einsum", 'text such as "ij,jk->ik"', equation);
  const codes = Array.from(equation.replace(/\s/g, ""), (character) => character.charCodeAt(0));
  return apply("einsum", operands, { equation: codes }) as Output<L>;
}

/** Cuts `axis` (default 0) into `count` shards. The first ones are one longer where it does not divide. */
export const shard: Op<[count: number, axis?: number], "shards"> = op("shard", (x, count, axis) => {
  const totalShards = checkShardCount(count, "shard");
  const along = checkAxis(axis ?? 0, "shard");
  const whole = readOnce("shard", x);
  return allOrNothing([x], () =>
    Array.from({ length: totalShards }, (_, shardId) => ({
      tensor: apply("shard", [whole], { axis: along, index: shardId, count: totalShards }),
      shardId,
      totalShards,
    })),
  );
});

/** Equals matmul(), but is built from slices, their partial products and a node that combines them. */
export const shardedMatmul: Op<[b: Operand, options?: ShardOptions]> = op(
  "shardedMatmul",
  (a, b, options) => {
    const { shards = 2, split = "rows" } = checkOptions(options, ["shards", "split"], "shardedMatmul");
    const way = SPLITS.indexOf(checkChoice(split, SPLITS, "The split of shardedMatmul"));
    return apply("sharded_matmul", [a, b], { shards: checkShardCount(shards, "shardedMatmul"), split: way });
  },
);

/** A sparse matrix times a dense vector or matrix, at a cost that follows the number of entries. */
export function sparseMatmul<S extends SparseTensor | Node, D extends Operand>(
  sparse: S,
  dense: D,
): Output<[S, D]> {
  checkCount("sparseMatmul", arguments, 2);
  if (!(sparse instanceof SparseTensor || sparse instanceof Node)) {
    const needed = "sparse, from sparseTensor(), toSparse() or sparsePlaceholder()";
    throw mustBe("The first argument of sparseMatmul", needed, sparse);
  }
  return apply("sparse_matmul", [sparse, dense], { transposed: false }) as Output<[S, D]>;
}
