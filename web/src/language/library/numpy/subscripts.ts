// `array[key]`: numbers and slices give a view, and lists and masks a copy.
import { fail } from "../../problem.ts";
import { spend } from "../../python/budget.ts";
import { raise } from "../../python/errors.ts";
import { Slice } from "../../python/ranges.ts";
import { ELLIPSIS, PyObject, scalarOf, sequenceOf, Tuple, type Value } from "../../python/values.ts";
import { isFloat, nodeOf, tensorOf } from "../convert.ts";
import { indexInto } from "../indexing.ts";
import type { World } from "../world.ts";
import { arrayOf } from "./arrays.ts";
import { broadcastShape, cellsOf, type Layout, rowMajor, type Shape, sizeOf, stretched } from "./layout.ts";
import { NdArray } from "./ndarray.ts";

const WHOLE = new Slice([null, null, null]);

/** What a list or a mask chooses, as distances in the buffer. */
interface Pick {
  distances: Int32Array;
  shape: Shape;
}

interface Selection {
  /** The axes that slices keep, and new ones. */
  layout: Layout;
  picks: Pick[];
  /** Where the picks' axes go among those. */
  place: number;
  /** Whether `indexInto` gives the same with the engine's ops. */
  traceable: boolean;
}

function readKey(world: World, key: Value): null | number | Slice | NdArray | typeof ELLIPSIS {
  if (key === null || key === ELLIPSIS || key instanceof Slice) return key as Slice;
  const listed =
    key instanceof NdArray
      ? key.rank > 0
      : sequenceOf(key) || (key instanceof PyObject && key.typeName === "range");
  const read = listed
    ? arrayOf(world, key, sequenceOf(key)?.length === 0 ? "int64" : undefined)
    : scalarOf(key, "index");
  if (typeof read === "bigint") return Number(read);
  if (read instanceof NdArray && !isFloat(read.dtype)) return read;
  if (typeof read === "boolean") fail("An array cannot be indexed by True or False here.");
  return raise(
    "IndexError",
    listed
      ? "arrays used as indices must be of integer (or boolean) type"
      : "only integers, slices (`:`), ellipsis (`...`), numpy.newaxis (`None`) and integer or boolean arrays are valid indices",
  );
}

function distanceTo(index: number, { shape, strides }: Layout, axis: number): number {
  const size = shape[axis];
  if (index < -size || index >= size)
    raise("IndexError", `index ${index} is out of bounds for axis ${axis} with size ${size}`);
  return (index < 0 ? index + size : index) * strides[axis];
}

function pickOf(key: NdArray, layout: Layout, axis: number): Pick {
  if (key.dtype !== "bool") {
    const { data } = key.handle;
    spend(key.size / 10);
    return {
      distances: new Int32Array(key.size).map((_, i) => distanceTo(Number(data[i]), layout, axis)),
      shape: key.shape,
    };
  }
  const [shape, strides] = [layout.shape, layout.strides].map((all) => all.slice(axis, axis + key.rank));
  const bad = shape.findIndex((size, i) => size !== key.shape[i]);
  if (bad >= 0)
    raise(
      "IndexError",
      `boolean index did not match indexed array along axis ${axis + bad}; size of axis is ${shape[bad]} but size of corresponding boolean axis is ${key.shape[bad]}`,
    );
  const keep = key.elements();
  const distances = cellsOf({ offset: 0, shape, strides }).filter((_, i) => keep[i]);
  return { distances, shape: [distances.length] };
}

function select(world: World, from: Layout, given: Value): Selection {
  const keys = (given instanceof Tuple ? given.values : [given]).map((key) => readKey(world, key));
  const widthOf = (key: Value) =>
    key === null || key === ELLIPSIS ? 0 : key instanceof NdArray && key.dtype === "bool" ? key.rank : 1;
  const [rank, used] = [from.shape.length, keys.reduce((total: number, key) => total + widthOf(key), 0)];
  if (used > rank)
    raise("IndexError", `too many indices for array: array is ${rank}-dimensional, but ${used} were indexed`);
  if (keys.indexOf(ELLIPSIS) !== keys.lastIndexOf(ELLIPSIS))
    raise("IndexError", "an index can only have a single ellipsis ('...')");
  if (!keys.includes(ELLIPSIS)) keys.push(ELLIPSIS);
  const layout = { offset: from.offset, shape: [] as number[], strides: [] as number[] };
  const [picks, places]: [Pick[], number[]] = [[], []];
  let axis = 0;
  for (const key of keys.flatMap((each) =>
    each === ELLIPSIS ? Array<Value>(rank - used).fill(WHOLE) : [each],
  )) {
    if (typeof key === "number" || key instanceof NdArray) {
      places.push(layout.shape.length);
      if (key instanceof NdArray) picks.push(pickOf(key, from, axis));
      else layout.offset += distanceTo(key, from, axis);
    } else {
      const { start = 0, step = 0, count = 1 } = key instanceof Slice ? key.resolve(from.shape[axis]) : {};
      const stride = from.strides[axis] ?? 0;
      layout.offset += start * stride;
      layout.shape.push(count);
      layout.strides.push(step * stride);
    }
    axis += widthOf(key);
  }
  // Picks that stand together keep their place, and those that a slice parts go first.
  const place = new Set(places).size === 1 ? places[0] : 0;
  const isPairs =
    rank === 2 && picks.length === 2 && keys.length === 3 && keys.every((key) => widthOf(key) < 2);
  const isLone = picks.length === 1 && places.length === 1 && keys.every((key) => widthOf(key) < 2);
  return { layout, picks, place, traceable: picks.length === 0 || isLone || isPairs };
}

function cellsIn({ layout, picks, place }: Selection): [cells: Int32Array, shape: Shape] {
  if (picks.length === 0) return [cellsOf(layout), layout.shape];
  const picked = broadcastShape(picks.map(({ shape }) => shape));
  const shape = layout.shape.toSpliced(place, 0, ...picked);
  const cells = cellsOf({
    ...layout,
    shape,
    strides: layout.strides.toSpliced(place, 0, ...picked.map(() => 0)),
  });
  const trailing = layout.shape.slice(place).map(() => 1);
  for (const { distances, shape: own } of picks) {
    const spread = cellsOf(stretched(rowMajor([...own, ...trailing]), shape) ?? layout);
    for (let i = 0; i < cells.length; i++) cells[i] += distances[spread[i]];
  }
  return [cells, shape];
}

/** The places in the buffer that `array[key]` stands for, and their shape. */
export const cellsAt = (world: World, array: NdArray, key: Value): [Int32Array, Shape] =>
  cellsIn(select(world, array.layout, key));

export function getItem(world: World, array: NdArray, key: Value): Value {
  const keys = key instanceof Tuple ? key.values : [key];
  const withOps = () => indexInto(world, array, array.shape, key);
  if (keys.some(nodeOf)) return withOps();
  const selection = select(world, array.layout, key);
  const { layout, picks, traceable } = selection;
  if (picks.length === 0 && (layout.shape.length > 0 || keys.includes(ELLIPSIS))) {
    // An index that is a 0-d array may change before the view is read.
    const settled = !keys.some((each) => each instanceof NdArray && each.form === "array");
    return array.view(layout, () => (settled && sizeOf(layout.shape) > 0 ? tensorOf(withOps()) : undefined));
  }
  const traced = world.engine.journal && traceable ? tensorOf(withOps()) : undefined;
  return NdArray.of(world, traced ?? array.read(...cellsIn(selection)));
}
