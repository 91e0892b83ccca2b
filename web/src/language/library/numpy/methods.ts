import { spend } from "../../python/budget.ts";
import { round } from "../../python/conversions.ts";
import { type Body, callValue, functions, spread } from "../../python/functions.ts";
import { getItem, setItem } from "../../python/items.ts";
import { isTrue, listOf, PyObject, Tuple, type Value } from "../../python/values.ts";
import type { World } from "../world.ts";
import { arrayOf, numpyDtype } from "./arrays.ts";
import { rowMajor, type Shape, sizeOf } from "./layout.ts";
import { type Element, NdArray } from "./ndarray.ts";
import { reshape } from "./shapes.ts";

/** The functions of the module that are methods too, with the same arguments. */
const SHARED =
  "all any argmax argmin argsort clip cumprod cumsum diagonal dot max mean min nonzero prod ravel repeat round squeeze std sum swapaxes take trace var";

function nested(array: NdArray, elements: Element[], shape: Shape): Value {
  spend(1);
  if (shape.length === 0) return array.plain(elements[0]);
  const [rest, size] = [shape.slice(1), sizeOf(shape.slice(1))];
  return Array.from({ length: shape[0] }, (_, i) =>
    nested(array, elements.slice(i * size, (i + 1) * size), rest),
  );
}

export function arrayMethods(world: World, module: Map<string, Value>): Map<string, Value> {
  const array = (x: Value) => arrayOf(world, x);
  const call = (name: string, ...positional: Value[]) =>
    callValue(module.get(name) ?? null, { positional, keywords: new Map() });
  const copy = (x: NdArray, like: Value) => NdArray.of(world, x.handle, array(like).form);
  /** `x.reshape(2, 3)` is `x.reshape((2, 3))`. */
  const gathered = (sizes: Value) => (listOf(sizes).length > 1 ? sizes : (listOf(sizes)[0] ?? null));
  const own: Record<string, Body> = {
    "reshape(self, *shape)": (x, sizes) => call("reshape", x, gathered(sizes)),
    "transpose(self, *axes)": (x, axes) => call("transpose", x, gathered(axes)),
    "flatten(self)": (x) => copy(reshape(world, array(x), [-1]), x),
    "copy(self)": (x) => copy(array(x), x),
    "astype(self, dtype, *, copy?)": (x, dtype, copies) => {
      const cast = arrayOf(world, x, numpyDtype(dtype));
      return cast === x && !isTrue(copies ?? true) ? x : copy(cast, x).laidLike([x]);
    },
    "tolist(self)": (x) => nested(array(x), array(x).elements(), array(x).shape),
    "item(self, *index)": (x, index) => {
      const key = gathered(index);
      return array(
        key === null ? x : getItem(key instanceof Tuple ? x : reshape(world, array(x), [-1]), key),
      ).scalar();
    },
    "fill(self, value)": (x, value) => array(x).assign(value),
    "sort(self, *axis, **named)": (x, axis, named) => {
      const { positional, keywords } = spread(axis, named);
      array(x).assign(callValue(module.get("sort") ?? null, { positional: [x, ...positional], keywords }));
    },
    "__round__(self, ndigits?)": (x, digits) => {
      const scalar = array(x).scalar();
      return digits === null || array(x).form === "fetched"
        ? round(scalar, digits)
        : call("round", x, digits);
    },
  };
  return new Map([
    ...SHARED.split(" ").map((name): [string, Value] => [name, module.get(name) ?? null]),
    ...functions(own),
  ]);
}

/** `array.flat`. */
export class Flat extends PyObject {
  readonly typeName = "flatiter";
  readonly #world: World;
  readonly #array: NdArray;

  constructor(world: World, array: NdArray) {
    super();
    [this.#world, this.#array] = [world, array];
  }

  override getItem(key: Value): Value {
    const picked = getItem(reshape(this.#world, this.#array, [-1]), key) as NdArray;
    return NdArray.of(this.#world, picked.handle);
  }

  override setItem(key: Value, value: Value | undefined): boolean {
    if (value === undefined) return false;
    const line = reshape(this.#world, this.#array, [-1]);
    setItem(line, key, value);
    // The line is a copy where the array is not laid out in order.
    if (String(this.#array.layout.strides) !== String(rowMajor(this.#array.shape).strides))
      this.#array.assign(reshape(this.#world, line, this.#array.shape));
    return true;
  }

  override items(): Iterable<Value> | undefined {
    return reshape(this.#world, this.#array, [-1]).items();
  }

  override length(): number {
    return this.#array.size;
  }
}
