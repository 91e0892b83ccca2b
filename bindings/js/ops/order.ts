// Ops that put each line along an axis in order. Equal elements keep their order, and NaN is the largest.
import { soleFlag } from "../base/arguments.ts";
import { apply, applySeveral } from "./apply.ts";
import { type Op, op } from "./op.ts";
import { checkAxis, type Size, sizeOf } from "./sizes.ts";

export interface SortOptions {
  /** Puts the largest first. False by default. */
  descending?: boolean;
}

type Sort = Op<[axis?: number, options?: SortOptions]>;

const sorting = (name: string, kind: string): Sort =>
  op(name, (x, axis, options) =>
    apply(kind, [x], {
      axis: checkAxis(axis ?? -1, name),
      descending: soleFlag(options, "descending", false, name),
    }),
  );

/** Sorts along `axis` (default -1), smallest first. */
export const sort: Sort = sorting("sort", "sort");
/** The int32 indices that would sort along `axis` (default -1). */
export const argSort: Sort = sorting("argSort", "arg_sort");

/** The `k` largest elements along `axis` (default -1), largest first, and their int32 indices. */
export const topK: Op<[k: Size, axis?: number], "ranked"> = op("topK", (x, k, axis) =>
  applySeveral("top_k", [x], {
    axis: checkAxis(axis ?? -1, "topK"),
    descending: true,
    k: sizeOf(k, "The k of topK"),
  }),
);
