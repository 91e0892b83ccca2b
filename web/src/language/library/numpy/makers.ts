// The functions that make arrays for NumPy alone.
import { fail } from "../../problem.ts";
import type { Body } from "../../python/functions.ts";
import { getItem } from "../../python/items.ts";
import { binary } from "../../python/operators.ts";
import { Slice } from "../../python/ranges.ts";
import { isTrue, listOf, Tuple, type Value } from "../../python/values.ts";
import { nodeOf, shapeOf } from "../convert.ts";
import type { World } from "../world.ts";
import { arrayFrom, arrayOf, numpyDtype, sizesOf, upTo, whole } from "./arrays.ts";
import { NdArray } from "./ndarray.ts";
import { reshape } from "./shapes.ts";

export function numpyMakers(world: World, basic: Record<string, Body>): Record<string, Body> {
  const array = (x: Value, dtype: Value = null) => arrayOf(world, x, numpyDtype(dtype));
  const copy = (x: Value, dtype: Value = null) => NdArray.of(world, array(x, dtype).handle, "array");
  const asArray: Body = (x, dtype) =>
    array(x, dtype) === x && array(x).form === "array" ? x : copy(x, dtype).laidLike([x]);
  const like = (name: string, x: Value, dtype: Value) =>
    nodeOf(x) ? world.op(name, x) : copy(world.op(name, array(x, dtype))).laidLike([x]);
  const indices = (length: number) => arrayFrom(world, upTo(length), [length], "int64");
  /** For each cell of a matrix, how far to the right of the diagonal it is. */
  const offsets = (rows: number, columns: number) =>
    binary("-", indices(columns), reshape(world, indices(rows), [rows, 1]));
  const triangle =
    (comparison: string): Body =>
    (x, k) => {
      const [rows, columns] = sizesOf(world, x).slice(-2);
      if (typeof rows !== "number" || typeof columns !== "number")
        fail("A triangle needs a matrix of known sizes.");
      return world.op(
        "where",
        binary(comparison, offsets(rows, columns), k ?? 0n),
        x,
        nodeOf(x) ? 0n : like("zeros_like", x, null),
      );
    };
  const diagonal = (matrix: NdArray, offset: Value) => {
    if (matrix.rank !== 2) fail("A diagonal needs a matrix here.");
    const k = whole(offset ?? 0n);
    const x = array(
      getItem(matrix, new Tuple([-k, k].map((from) => new Slice([BigInt(Math.max(from, 0)), null, null])))),
    );
    const layout = {
      ...x.layout,
      shape: [Math.min(...x.shape)],
      strides: [x.layout.strides[0] + x.layout.strides[1]],
    };
    return Object.assign(
      x.view(layout, () => undefined),
      { readOnly: true },
    );
  };
  const eye = basic["eye(N, M?, *, dtype?)"];
  return {
    "array(object, dtype?, *, copy?, ndmin?)": (x, dtype, copies, least) => {
      const made = isTrue(copies ?? true) ? copy(x, dtype).laidLike([x]) : array(asArray(x, dtype) ?? null);
      const added = upTo(Math.max(0, whole(least ?? 0n) - made.rank)).map(() => 1);
      return added.length > 0 ? reshape(world, made, [...added, ...made.shape]) : made;
    },
    "asarray(a, dtype?)": asArray,
    "ascontiguousarray(a, dtype?)": (x, dtype) => {
      const line = reshape(world, array(x, dtype), [-1]);
      return line.layout.strides[0] === 1 && line.sharesWith(array(x)) && array(x).rank > 0
        ? x
        : copy(array(x).rank > 0 ? x : line, dtype);
    },
    "copy(a)": (x) => copy(x).laidLike([x]),
    "copyto(dst, src)": (x, value) => array(x).assign(value),
    "empty(shape, dtype?)": basic["zeros(shape, dtype?)"],
    "identity(n, dtype?)": (n, dtype) => (nodeOf(n) ? world.op("identity", n) : eye(n, n, dtype)),
    "zeros_like(a, dtype?)": (x, dtype) => like("zeros_like", x, dtype),
    "empty_like(a, dtype?)": (x, dtype) => like("zeros_like", x, dtype),
    "ones_like(a, dtype?)": (x, dtype) => like("ones_like", x, dtype),
    "full_like(a, fill_value, dtype?)": (x, value, dtype) => {
      const filled = copy(x, dtype);
      filled.assign(value);
      return filled.laidLike([x]);
    },
    "tril(m, k?)": triangle("<="),
    "triu(m, k?)": triangle(">="),
    "diagonal(a, offset?)": (x, offset) => diagonal(array(x), offset),
    "trace(a, offset?)": (x, offset) => world.op("sum", diagonal(array(x), offset)),
    "diag(v, k?)": (given, offset) => {
      if (array(given).rank !== 1) return diagonal(array(given), offset);
      const k = whole(offset ?? 0n);
      const line = array(
        k === 0 ? given : world.op("pad", array(given), [[BigInt(Math.max(k, 0)), BigInt(Math.max(-k, 0))]]),
      );
      return world.op(
        "where",
        binary("==", offsets(line.size, line.size), BigInt(k)),
        line,
        like("zeros_like", line, null),
      );
    },
    "eye(N, M?, k?, dtype?)": (rows, columns, k, dtype) =>
      k === null
        ? eye(rows, columns, dtype)
        : array(binary("==", offsets(whole(rows), whole(columns ?? rows)), k), dtype ?? "float64"),
    "meshgrid(*xi, indexing?)": (given, indexing) => {
      const lines = listOf(given).map((x) => array(x));
      const axisOf = (i: number) => (indexing !== "ij" && lines.length > 1 && i < 2 ? 1 - i : i);
      const shape = lines.map((_, i) => BigInt(lines[axisOf(i)].size));
      return new Tuple(
        lines.map((line, i) =>
          world.op("broadcast_to", reshape(world, line, lines.map(() => 1).with(axisOf(i), -1)), shape),
        ),
      );
    },
    "unravel_index(indices, shape)": (index, given) => {
      const shape = shapeOf(given);
      const positions = indices(shape.reduce((a, b) => a * b, 1));
      const flat = getItem(positions, index);
      const after = (axis: number) => BigInt(shape.slice(axis + 1).reduce((a, b) => a * b, 1));
      return new Tuple(shape.map((size, axis) => binary("%", binary("//", flat, after(axis)), BigInt(size))));
    },
  };
}
