// NumPy's ways of walking over an array.
import { fail } from "../../problem.ts";
import { type Body, builtin } from "../../python/functions.ts";
import { getItem } from "../../python/items.ts";
import { holds } from "../../python/operators.ts";
import { ELLIPSIS, listOf, PyIterator, PyObject, Tuple, type Value } from "../../python/values.ts";
import { shapeOf } from "../convert.ts";
import type { World } from "../world.ts";
import { arrayOf } from "./arrays.ts";
import { cellsOf, type Shape, sizeOf } from "./layout.ts";
import { NdArray } from "./ndarray.ts";

const indexAt = (shape: Shape, i: number) =>
  new Tuple(shape.map((size, axis) => BigInt(Math.floor(i / sizeOf(shape.slice(axis + 1))) % size)));

function* indices(shape: Shape, each: (index: Tuple) => Value): Generator<Value> {
  for (let i = 0; i < sizeOf(shape); i++) yield each(indexAt(shape, i));
}

/** `np.nditer`, as numerical gradient checks use it. */
class Walker extends PyObject {
  readonly typeName = "nditer";
  readonly #array: NdArray;
  #at = 0;

  constructor(array: NdArray) {
    super();
    this.#array = array;
  }

  override attribute(name: string): Value | undefined {
    const { shape, size } = this.#array;
    if (name === "iternext") return builtin("iternext()", () => ++this.#at < size);
    return name === "finished"
      ? this.#at >= size
      : name === "multi_index"
        ? indexAt(shape, this.#at)
        : undefined;
  }

  override whyMissing(name: string): string {
    return `np.nditer has no ${name} here.`;
  }

  override getItem(): Value {
    return fail("np.nditer cannot be indexed here. Index the array with its multi_index.");
  }

  override *items(): Generator<Value> {
    for (; this.#at < this.#array.size; this.#at++)
      yield getItem(this.#array, new Tuple([...indexAt(this.#array.shape, this.#at).values, ELLIPSIS]));
  }
}

export function walkers(world: World): Record<string, Body> {
  return {
    "ndindex(*shape)": (sizes) =>
      new PyIterator(
        "ndindex",
        indices(shapeOf(listOf(sizes).length === 1 ? listOf(sizes)[0] : sizes), (index) => index),
      ),
    "ndenumerate(arr)": (x) =>
      new PyIterator(
        "ndenumerate",
        indices(arrayOf(world, x).shape, (index) => new Tuple([index, getItem(arrayOf(world, x), index)])),
      ),
    "nditer(op, flags?, op_flags?)": (given, flags) => {
      const x = given instanceof NdArray ? given : fail("np.nditer takes one array here.");
      const inOrder = cellsOf(x.layout).every((cell, i, cells) => i === 0 || cell > cells[i - 1]);
      if (!inOrder || listOf(flags ?? []).some((flag) => !holds(["multi_index"], flag)))
        fail('np.nditer needs an array in row-major order here, and has only the flag "multi_index".');
      return new Walker(x);
    },
  };
}
