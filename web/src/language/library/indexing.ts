// NumPy's indexing, as slice, gather, squeeze and expand_dims, for nodes, and for arrays while an export is being recorded.

import { fail } from "../problem.ts";
import { spend } from "../python/budget.ts";
import { binary } from "../python/operators.ts";
import { IntegerRange, position, Slice } from "../python/ranges.ts";
import { described, ELLIPSIS, integerOf, sequenceOf, Tuple, type Value } from "../python/values.ts";
import { asTensor, makeTensor, nodeOf, tensorOf } from "./convert.ts";
import type { World } from "./world.ts";

type Shape = readonly (number | null)[];

const WHOLE = new Slice([null, null, null]);

function isPicker(key: Value): boolean {
  return (
    Boolean(nodeOf(key) ?? sequenceOf(key)) || key instanceof IntegerRange || (tensorOf(key)?.rank ?? 0) > 0
  );
}

function withoutEllipsis(keys: Value[], shape: Shape | null): Value[] {
  const used = keys.filter((key) => key !== null && key !== ELLIPSIS).length;
  if (shape && used > shape.length)
    fail(`${used} indices are too many for the shape [${shape.map((size) => size ?? "None").join(", ")}].`);
  if (!keys.includes(ELLIPSIS)) return keys;
  if (!shape || keys.indexOf(ELLIPSIS) !== keys.lastIndexOf(ELLIPSIS))
    fail("An index can have one ..., and only where the rank is known.");
  return keys.flatMap((key) => (key === ELLIPSIS ? Array<Value>(shape.length - used).fill(WHOLE) : [key]));
}

/** Indices as they are, and a mask as the positions where it is true. */
function indicesOf(world: World, picker: Value, size: number | null | undefined): Value {
  if (nodeOf(picker)?.dtype === "bool")
    fail("A mask in the graph would make the shape depend on values. Use where.");
  if (nodeOf(picker)) return picker;
  const tensor = asTensor(world.engine, picker, sequenceOf(picker)?.length === 0 ? "int32" : undefined);
  if (tensor.dtype !== "bool") return world.wrap(tensor);
  if (typeof size === "number" && tensor.size !== size)
    fail(`A mask of ${tensor.size} values does not fit ${size} items.`);
  world.engine.journal?.noteReading(tensor);
  spend(tensor.size / 10);
  const positions = Array.from(tensor.data as Uint8Array).flatMap((keep, i) => (keep ? [i] : []));
  return world.wrap(makeTensor(Int32Array.from(positions), { dtype: "int32" }));
}

/** `x[rows, columns]` with two lists picks one cell from each pair. */
function pickCells(world: World, target: Value, shape: Shape | null, keys: Value[]): Value {
  const columns = shape?.length === 2 && keys.length === 2 ? shape[1] : null;
  if (typeof columns !== "number")
    return fail("Two lists of indices need a matrix with a known number of columns.");
  const [rows = null, cells = null] = keys.map((key, axis) => indicesOf(world, key, shape?.[axis]));
  const listed = tensorOf(cells)?.data ?? [];
  for (const column of listed) position(BigInt(Math.trunc(Number(column))), columns);
  const flat = binary(
    "+",
    binary("*", rows, BigInt(columns)),
    tensorOf(cells) ? binary("%", cells, BigInt(columns)) : cells,
  );
  return world.op("gather", world.op("reshape", target, [-1n]), flat);
}

export function indexInto(world: World, target: Value, shape: Shape | null, key: Value): Value {
  const mask = tensorOf(key);
  if (mask?.dtype === "bool" && mask.rank > 1) {
    if (String(mask.shape) !== String(shape))
      fail(`A mask of shape [${mask.shape}] does not fit the shape [${shape}].`);
    return world.op("gather", world.op("reshape", target, [-1n]), indicesOf(world, key, mask.size));
  }
  const keys = withoutEllipsis(key instanceof Tuple ? key.values : [key], shape);
  if (keys.filter(isPicker).length > 1) return pickCells(world, target, shape, keys);

  const [axes, ranges, dropped, added]: [Value[], Value[], Value[], Value[]] = [[], [], [], []];
  let pick: { indices: Value; axis: bigint } | undefined;
  let [axis, resultAxis] = [0, 0];
  for (const each of keys) {
    const size = shape?.[axis];
    if (each === null) {
      added.push(BigInt(resultAxis++));
      continue;
    }
    if (isPicker(each)) {
      pick = { indices: indicesOf(world, each, size), axis: BigInt(axis - dropped.length) };
      resultAxis += (tensorOf(pick.indices) ?? nodeOf(pick.indices))?.shape?.length ?? 1;
    } else if (each instanceof Slice) {
      resultAxis++;
      if (each.bounds.some((bound) => bound !== null)) {
        axes.push(BigInt(axis));
        ranges.push(
          each.bounds
            .slice(0, each.bounds[2] === null ? 2 : 3)
            .map((b) => (b === null || nodeOf(b) ? b : integerOf(b))),
        );
      }
    } else {
      if (typeof each === "string") fail(`An array or node cannot be indexed by ${described(each)}.`);
      const index = typeof size === "number" ? BigInt(position(each, size)) : integerOf(each);
      axes.push(BigInt(axis));
      ranges.push([index, index === -1n ? null : index + 1n]);
      dropped.push(BigInt(axis));
    }
    axis++;
  }
  let result = axes.length > 0 ? world.op("slice", target, axes, ranges) : target;
  if (dropped.length > 0) result = world.op("squeeze", result, dropped);
  if (pick) result = world.op("gather", result, pick.indices, pick.axis);
  return added.reduce((value: Value, where) => world.op("expand_dims", value, where), result);
}
