import { raise } from "../../python/errors.ts";
import type { Body } from "../../python/functions.ts";
import { binary } from "../../python/operators.ts";
import type { Value } from "../../python/values.ts";
import { nodeOf } from "../convert.ts";
import type { World } from "../world.ts";
import { arrayOf, upTo } from "./arrays.ts";
import { type Shape, shapeText, sizeOf } from "./layout.ts";
import type { NdArray } from "./ndarray.ts";
import { reshape, transpose } from "./shapes.ts";

/** Sums over the paired axes, as one matrix product. */
export function contract(world: World, a: NdArray, b: NdArray, axesA: Shape, axesB: Shape): Value {
  const sizes = (x: NdArray, axes: Shape) => axes.map((axis) => x.shape[axis]);
  const others = (x: NdArray, axes: Shape) => upTo(x.rank).filter((axis) => !axes.includes(axis));
  if (String(sizes(a, axesA)) !== String(sizes(b, axesB))) {
    const detail = `${sizes(a, axesA)} (dim ${axesA}) != ${sizes(b, axesB)} (dim ${axesB})`;
    raise("ValueError", `shapes ${shapeText(a.shape)} and ${shapeText(b.shape)} not aligned: ${detail}`);
  }
  if (a.rank <= 2 && b.rank <= 2 && String([axesA, axesB]) === `${a.rank - 1},0`) return binary("@", a, b);
  a.noteReading();
  const matrix = (x: NdArray, rows: Shape, columns: Shape) =>
    reshape(world, transpose(world, x, [...rows, ...columns]), [
      sizeOf(sizes(x, rows)),
      sizeOf(sizes(x, columns)),
    ]);
  const product = binary("@", matrix(a, others(a, axesA), axesA), matrix(b, axesB, others(b, axesB)));
  return world.op(
    "reshape",
    product,
    [...sizes(a, others(a, axesA)), ...sizes(b, others(b, axesB))].map(BigInt),
  );
}

export function products(world: World): Record<string, Body> {
  const array = (x: Value) => arrayOf(world, x);
  return {
    "dot(a, b)": (left, right) => {
      if (nodeOf(left) || nodeOf(right)) return world.op("matmul", left, right);
      const [a, b] = [array(left), array(right)];
      return a.rank === 0 || b.rank === 0
        ? binary("*", a, b)
        : contract(world, a, b, [a.rank - 1], [Math.max(b.rank - 2, 0)]);
    },
  };
}
