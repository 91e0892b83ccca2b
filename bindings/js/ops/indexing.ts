// Ops that read or change a tensor at places that a run may decide.
import { allOrNothing } from "../graph/building.ts";
import { apply } from "./apply.ts";
import { type Op, type Operand, op } from "./op.ts";
import { checkAxis } from "./sizes.ts";

/** Picks along `axis`, with indices of its own for each line. They have x's rank, and the other axes broadcast. */
export const takeAlongAxis: Op<[indices: Operand, axis: number]> = op("takeAlongAxis", (x, indices, axis) =>
  apply("take_along_axis", [x, indices], { axis: checkAxis(axis, "takeAlongAxis") }),
);

/**
 * Adds `updates` to the items at `indices` along `axis` (default 0). They have the shape that `gather` would give,
 * and those for one index add up.
 */
export const scatterAdd: Op<[indices: Operand, updates: Operand, axis?: number]> = op(
  "scatterAdd",
  (x, indices, updates, axis) =>
    apply("index_add", [x, indices, updates], { axis: checkAxis(axis ?? 0, "scatterAdd") }),
);

/** Overwrites a part of `axis` with `update`, from `start`. That is an integer node, or a number that may be negative. */
export const updateSlice: Op<[update: Operand, axis: number, start: Operand]> = op(
  "updateSlice",
  (x, update, along, start) =>
    allOrNothing([x, update, start], () => {
      const axis = checkAxis(along, "updateSlice");
      const fromEnd = (typeof start === "number" || typeof start === "bigint") && start < 0;
      const first = fromEnd ? apply("size_of", [x], { all: false, axes: [axis] }).add(start) : start;
      return apply("update_slice", [x, update, first], { axis });
    }),
);
