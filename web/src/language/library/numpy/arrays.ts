// What NumPy's functions share: reading their arguments, and making their results.
import { fail } from "../../problem.ts";
import { allocateArray, spend } from "../../python/budget.ts";
import { spread } from "../../python/functions.ts";
import { integerOf, sequenceOf, type Value } from "../../python/values.ts";
import { asTensor, type DType, dtypeOf, isFloat, makeTensor, NUMPY_DEFAULTS, nodeOf } from "../convert.ts";
import type { World } from "../world.ts";
import { axisIn, cellsOf, permuted, rowMajor, type Shape } from "./layout.ts";
import { type Element, NdArray } from "./ndarray.ts";

export const whole = (value: Value): number => Number(integerOf(value));

/** A whole number or a list of them, as a list. */
export const wholes = (value: Value): number[] =>
  value instanceof NdArray ? value.elements().map(Number) : (sequenceOf(value) ?? [value]).map(whole);

/** The axis of a function for which None differs from giving none, out of its `*axis` and `**named`. */
export function axisArgument(rest: Value, named: Value, usual: bigint, ignored: string[] = []): Value {
  const { positional, keywords } = spread(rest, named);
  const unknown = [...keywords.keys()].find((keyword) => keyword !== "axis" && !ignored.includes(keyword));
  if (unknown || positional.length > 1)
    fail(`This function has no argument ${unknown ?? "after its axis"} here.`);
  return [...positional, keywords.has("axis") ? (keywords.get("axis") ?? null) : usual][0];
}

export const upTo = (length: number): number[] => Array.from({ length }, (_, i) => i);

export const numpyDtype = (value: Value): DType | undefined => dtypeOf(NUMPY_DEFAULTS, value);

/** `value` itself if it is an array of that dtype already. */
export function arrayOf(world: World, value: Value, dtype?: DType): NdArray {
  if (value instanceof NdArray && value.dtype === (dtype ?? value.dtype)) return value;
  return NdArray.of(world, asTensor(world.engine, value, dtype), "array");
}

/** The shape of an array or of a node, as far as it is known. */
export function sizesOf(world: World, value: Value): readonly (number | null)[] {
  return (nodeOf(value) ?? arrayOf(world, value)).shape ?? fail("The rank of this node is not known.");
}

export function arrayFrom(world: World, elements: Element[], shape: Shape, dtype: DType): NdArray {
  allocateArray(shape);
  spend(elements.length / 10);
  const plain = dtype === "bool" ? elements.map(Boolean) : isFloat(dtype) ? elements.map(Number) : elements;
  return NdArray.of(world, makeTensor(plain, { shape, dtype }));
}

/** Changes each line of elements along `axis`, or with no axis the flattened array. */
export function alongAxis(
  world: World,
  x: NdArray,
  axis: Value,
  change: (lane: Element[]) => Element[],
  dtype = x.dtype,
): NdArray {
  if (axis === null) {
    const lane = change(x.elements());
    return arrayFrom(world, lane, [lane.length], dtype);
  }
  const chosen = axisIn(whole(axis), x.rank);
  const order = [...upTo(x.rank).filter((each) => each !== chosen), chosen];
  const [length, elements] = [x.shape[chosen], x.elements()];
  const cells = cellsOf(permuted(rowMajor(x.shape), order));
  const count = x.shape.with(chosen, 1).reduce((a, b) => a * b);
  spend(count);
  const lanes = upTo(count).map((lane) =>
    change(Array.from(cells.subarray(lane * length, (lane + 1) * length), (cell) => elements[cell])),
  );
  const shape = x.shape.with(chosen, lanes[0]?.length ?? length);
  const [places, results] = [cellsOf(permuted(rowMajor(shape), order)), lanes.flat()];
  const placed = Array<Element>(places.length);
  for (const [i, place] of places.entries()) placed[place] = results[i];
  return arrayFrom(world, placed, shape, dtype);
}
