// NumPy's functions that rearrange, cut and join arrays. Those that give views there give views here.
import { fail } from "../../problem.ts";
import { allocate, allocateArray } from "../../python/budget.ts";
import { raise } from "../../python/errors.ts";
import type { Body } from "../../python/functions.ts";
import { getItem } from "../../python/items.ts";
import { Slice } from "../../python/ranges.ts";
import { lengthOf, listOf, sequenceOf, Tuple, textOf, type Value } from "../../python/values.ts";
import { nodeOf, tensorOf } from "../convert.ts";
import type { World } from "../world.ts";
import { alongAxis, arrayOf, axisArgument, sizesOf, upTo, whole, wholes } from "./arrays.ts";
import { axisIn, permuted, reshaped, type Shape, shapeText, sizeOf, stretched } from "./layout.ts";
import { NdArray } from "./ndarray.ts";

const ALL = new Slice([null, null, null]);
const big = (numbers: Shape) => numbers.map(BigInt);

const wrapped = (i: number, period: number) => (period > 0 ? ((i % period) + period) % period : 0);

/** For each mode of `pad`, the element that a place beyond an axis of `size` repeats. */
const PADDINGS = new Map<string, (i: number, size: number) => number>([
  ["edge", (i, size) => Math.max(0, Math.min(i, size - 1))],
  ["wrap", wrapped],
  ["reflect", (i, size) => Math.min(wrapped(i, 2 * size - 2), wrapped(-i, 2 * size - 2))],
  ["symmetric", (i, size) => Math.min(wrapped(i, 2 * size), wrapped(-1 - i, 2 * size))],
]);

/** A view where NumPy gives one. `op` makes the same with the engine, for a copy or an export. */
export function reshape(
  world: World,
  x: NdArray,
  sizes: Shape,
  op = () => world.op("reshape", x, big(sizes)),
): NdArray {
  const known = sizeOf(sizes.filter((size) => size >= 0));
  const shape = sizes.map((size) => (size < 0 ? x.size / known : size));
  if (sizes.filter((size) => size < 0).length > 1)
    raise("ValueError", "can only specify one unknown dimension");
  if (sizeOf(shape) !== x.size || !shape.every(Number.isInteger))
    raise(
      "ValueError",
      `cannot reshape array of size ${x.size} into shape ${shapeText(sizes).replace("-1", "newaxis")}`,
    );
  const layout = reshaped(x.layout, shape);
  return layout ? x.view(layout, () => tensorOf(op())) : arrayOf(world, op());
}

export function transpose(world: World, x: NdArray, given: Shape = upTo(x.rank).reverse()): NdArray {
  const axes = given.map((axis) => axisIn(axis, x.rank));
  if (axes.length !== x.rank || new Set(axes).size !== x.rank) raise("ValueError", "axes don't match array");
  return x.view(permuted(x.layout, axes), () => tensorOf(world.op("transpose", x, big(axes))));
}

export function shapes(world: World): Record<string, Body> {
  const array = (x: Value) => arrayOf(world, x);
  const axisOf = (x: Value, axis: Value) => axisIn(whole(axis), array(x).rank);
  const along = (x: Value, axis: number, key: Value) =>
    getItem(array(x), new Tuple([...upTo(axis).map(() => ALL), key]));
  const flat = (x: Value) => (nodeOf(x) ? world.op("reshape", x, [-1n]) : reshape(world, array(x), [-1]));
  const expand = (x: Value, axes: Value): Value => {
    if (nodeOf(x)) return world.op("expand_dims", x, axes);
    const added = wholes(axes).map((axis, _, all) => axisIn(axis, array(x).rank + all.length));
    return added
      .sort()
      .reduce(
        (each, axis) =>
          reshape(world, each, each.shape.toSpliced(axis, 0, 1), () =>
            world.op("expand_dims", each, BigInt(axis)),
          ),
        array(x),
      );
  };
  const atLeast = (rank: number, x: Value): Value =>
    sizesOf(world, x).length < rank ? atLeast(rank, expand(x, 0n)) : nodeOf(x) ? x : array(x);
  const concat = (parts: Value[], axis: Value) => world.op("concat", parts, axis);
  const split =
    (evenly: boolean, fixedAxis?: Value): Body =>
    (x, sections, given = null) => {
      if (nodeOf(x) && sequenceOf(sections))
        fail("np.split cannot cut a node at a list of places. Use split, with sizes.");
      if (nodeOf(x)) return world.op("split", x, sections, fixedAxis ?? given);
      const axis = axisOf(x, fixedAxis === 1n && array(x).rank === 1 ? 0n : (fixedAxis ?? given ?? 0n));
      const [length, listed] = [array(x).shape[axis], array(sections).rank > 0];
      const count = listed ? lengthOf(sections) + 1 : whole(sections);
      if (count < 1 || (evenly && !listed && length % count !== 0))
        raise("ValueError", "array split does not result in an equal division");
      allocate(count);
      array(x).noteReading();
      const even = (i: number) => Math.floor(length / count) * i + Math.min(i, length % count);
      const edges = big(listed ? [0, ...wholes(array(sections)), length] : upTo(count + 1).map(even));
      return upTo(count).map((i) => along(x, axis, new Slice([edges[i], edges[i + 1], null])));
    };
  const tile = (x: Value, given: Value) => {
    const [source, wanted] = [array(atLeast(wholes(given).length, x)), wholes(given)];
    const times = source.shape.map((_, axis) => wanted[axis - source.rank + wanted.length] ?? 1);
    allocateArray(source.shape.map((size, axis) => size * times[axis]));
    return times.reduce(
      (each, count, axis) => alongAxis(world, each, BigInt(axis), (lane) => upTo(count).flatMap(() => lane)),
      source,
    );
  };
  return {
    "reshape(a, shape?, *, newshape?)": (x, shape, other) =>
      nodeOf(x) ? world.op("reshape", x, shape ?? other) : reshape(world, array(x), wholes(shape ?? other)),
    "ravel(a)": (x) => {
      // Unlike reshape, it copies whatever is not laid out in order.
      const line = flat(x);
      return line instanceof NdArray && line.layout.strides[0] !== 1 ? NdArray.of(world, line.handle) : line;
    },
    "transpose(a, axes?)": (x, axes) =>
      nodeOf(x)
        ? world.op("transpose", x, axes)
        : transpose(world, array(x), axes === null ? undefined : wholes(axes)),
    "swapaxes(a, axis1, axis2)": (x, ...pair) => {
      const [a, b] = pair.map((axis) => axisOf(x, axis));
      return transpose(world, array(x), upTo(array(x).rank).with(a, b).with(b, a));
    },
    "moveaxis(a, source, destination)": (x, ...pair) => {
      const [from, to] = pair.map((axis) => axisOf(x, axis));
      return transpose(world, array(x), upTo(array(x).rank).toSpliced(from, 1).toSpliced(to, 0, from));
    },
    "expand_dims(a, axis)": expand,
    "squeeze(a, axis?)": (x, axis) => {
      if (nodeOf(x)) return world.op("squeeze", x, axis);
      const axes = axis === null ? null : wholes(axis).map((each) => axisIn(each, array(x).rank));
      const shape = array(x).shape.filter((size, each) => (axes ? !axes.includes(each) : size !== 1));
      return reshape(world, array(x), shape, () => world.op("squeeze", array(x), axis));
    },
    "atleast_1d(a)": (x) => atLeast(1, x),
    "atleast_2d(a)": (x) => atLeast(2, x),
    "broadcast_to(array, shape)": (x, shape) => {
      if (nodeOf(x)) return world.op("broadcast_to", x, shape);
      const [source, sizes] = [array(x), wholes(shape)];
      const layout =
        source.rank <= sizes.length && sizes.every((size) => size >= 0) && stretched(source.layout, sizes);
      if (!layout)
        return raise(
          "ValueError",
          `cannot broadcast an array of shape ${shapeText(source.shape)} to ${shapeText(sizes)}`,
        );
      allocateArray(sizes);
      return Object.assign(
        source.view(layout, () => tensorOf(world.op("broadcast_to", source, shape))),
        { readOnly: true },
      );
    },
    "flip(m, axis?)": (x, axis) => {
      const axes =
        axis === null ? upTo(array(x).rank) : wholes(axis).map((each) => axisIn(each, array(x).rank));
      return axes.reduce((each: Value, one) => along(each, one, new Slice([null, null, -1n])), array(x));
    },
    "concatenate(arrays, *axis, **named)": (parts, rest, named) => {
      const axis = axisArgument(rest, named, 0n);
      return axis === null ? concat(listOf(parts).map(flat), 0n) : concat(listOf(parts), axis);
    },
    "stack(arrays, axis?)": (parts, axis) =>
      world.op(
        "stack",
        listOf(parts).map((x) => (nodeOf(x) ? x : array(x))),
        axis,
      ),
    "vstack(arrays)": (parts) =>
      concat(
        listOf(parts).map((x) => atLeast(2, x)),
        0n,
      ),
    "hstack(arrays)": (given) => {
      const parts = listOf(given).map((x) => atLeast(1, x));
      return concat(parts, sizesOf(world, parts[0] ?? []).length > 1 ? 1n : 0n);
    },
    "column_stack(arrays)": (parts) =>
      concat(
        listOf(parts).map((x) => (sizesOf(world, x).length < 2 ? expand(atLeast(1, x), 1n) : x)),
        1n,
      ),
    "append(arr, values, axis?)": (x, more, axis) =>
      axis === null ? concat([flat(x), flat(more)], 0n) : concat([x, more], axis),
    "split(ary, indices_or_sections, axis?)": split(true),
    "array_split(ary, indices_or_sections, axis?)": split(false),
    "vsplit(ary, indices_or_sections)": split(true, 0n),
    "hsplit(ary, indices_or_sections)": split(true, 1n),
    "take(a, indices, axis?)": (x, indices, axis) => {
      const key = sequenceOf(indices) ? array(indices) : indices;
      return axis === null ? getItem(flat(x), key) : along(x, axisOf(x, axis), key);
    },
    "take_along_axis(arr, indices, axis)": (x, indices, axis) => {
      const { shape } = array(x);
      const line = (size: number, each: number) =>
        reshape(world, array(big(upTo(size))), shape.map(() => 1).with(each, size));
      return getItem(array(x), new Tuple(shape.map(line).with(axisOf(x, axis), array(indices))));
    },
    "delete(arr, obj, axis?)": (x, indices, axis) => {
      const length = axis === null ? array(x).size : array(x).shape[axisOf(x, axis)];
      const gone = new Set(wholes(array(getItem(array(big(upTo(length))), new Tuple([indices])))));
      return alongAxis(world, array(x), axis, (lane) => lane.filter((_, i) => !gone.has(i)));
    },
    "tile(A, reps)": tile,
    "repeat(a, repeats, axis?)": (x, given, axis) => {
      const counts = wholes(given);
      allocateArray([array(x).size, counts.reduce((a, b) => a + b, 0) / counts.length || 1].map(Math.ceil));
      return alongAxis(world, array(x), axis, (lane) => {
        if (counts.some((count) => count < 0) || (counts.length !== 1 && counts.length !== lane.length))
          raise("ValueError", "np.repeat needs one count, or one for each element, and none negative");
        return lane.flatMap((element, i) => Array(counts[i] ?? counts[0]).fill(element));
      });
    },
    "roll(a, shift, axis?)": (x, shift, axis) => {
      const [shifts, axes] = [wholes(shift), axis === null ? [null] : big(wholes(axis))];
      if (shifts.length !== axes.length && shifts.length !== 1)
        fail("np.roll needs one shift, or one for each axis, here.");
      let rolled = array(x);
      for (const [n, each] of axes.entries())
        rolled = alongAxis(world, rolled, each, (lane) =>
          lane.map((_, i) => lane.at((i - (shifts[n] ?? shifts[0])) % lane.length) ?? 0),
        );
      return reshape(world, rolled, array(x).shape);
    },
    "pad(array, pad_width, mode?, *, constant_values?)": (x, widths, mode, value) => {
      const pairs = world.op("broadcast_to", array(widths), big([sizesOf(world, x).length, 2]));
      if ((mode ?? "constant") === "constant") return world.op("pad", x, pairs, value);
      const source = PADDINGS.get(textOf(mode)) ?? fail(`np.pad has no mode ${mode} here.`);
      return listOf(pairs)
        .map(wholes)
        .reduce((each: Value, [before, after], axis) => {
          const { [axis]: size } = array(x).shape;
          if (Math.min(before, after) < 0) raise("ValueError", "index can't contain negative values");
          allocate(before + size + after);
          return along(each, axis, big(upTo(before + size + after).map((i) => source(i - before, size))));
        }, x);
    },
    "shares_memory(a, b)": (a, b) => array(a).sharesWith(array(b)),
    "shape(a)": (x) => new Tuple(sizesOf(world, x).map((size) => world.wrap(size))),
    "ndim(a)": (x) => BigInt(sizesOf(world, x).length),
    "size(a, axis?)": (x, axis) => BigInt(axis === null ? array(x).size : array(x).shape[axisOf(x, axis)]),
  };
}
