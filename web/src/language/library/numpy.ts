// The part of NumPy that course code uses. The arithmetic is the engine's.

import { fail } from "../problem.ts";
import { allocateArray, spend } from "../python/budget.ts";
import { Builtin, byName } from "../python/functions.ts";
import { getItem } from "../python/items.ts";
import { roundTo } from "../python/numbers.ts";
import { binary } from "../python/operators.ts";
import {
  ELLIPSIS,
  floatOf,
  integerOf,
  isTrue,
  listOf,
  Namespace,
  scalarOf,
  Tuple,
  type Value,
} from "../python/values.ts";
import {
  asTensor,
  DTYPES,
  type DType,
  dtypeOf,
  isFloat,
  makeTensor,
  naturalDtype,
  nodeOf,
  shapeOf,
  toPlain,
  widest,
} from "./convert.ts";
import { randomModule } from "./random.ts";
import { builtin } from "./spellings.ts";
import type { World } from "./world.ts";

/** Functions that make arrays. They give `float`, which is float64 for NumPy and the graph's otherwise. */
export function arrayMakers(world: World, float: () => DType): Builtin[] {
  const { engine } = world;
  const chosen = (dtype: Value, natural: DType = "float64") =>
    dtypeOf(engine, dtype) ?? (isFloat(natural) ? float() : natural);
  const make = (name: string, args: unknown[], dtype: DType) =>
    world.wrap(engine.call(name, ...args, ...(dtype === engine.settings.dtype ? [] : [{ dtype }])));
  return [
    builtin("tensor(values, dtype?)", (values, dtype) => world.wrap(asTensor(engine, values, chosen(dtype)))),
    builtin("zeros(shape, dtype?)", (shape, dtype) => make("zeros", [shapeOf(shape)], chosen(dtype))),
    builtin("ones(shape, dtype?)", (shape, dtype) => make("ones", [shapeOf(shape)], chosen(dtype))),
    builtin("full(shape, value, dtype?)", (shape, value, dtype) =>
      make("full", [shapeOf(shape), toPlain(value)], chosen(dtype, naturalDtype(value))),
    ),
    builtin("eye(n, *, dtype?)", (n, dtype) => make("eye", shapeOf([n, n]).slice(1), chosen(dtype))),
    builtin("arange(start, stop?, step?, dtype?)", (start, stop, step, dtype) => {
      const bounds = [...(stop === null ? [0n, start] : [start, stop]), step ?? 1n];
      const [from = 0, to = 0, by = 1] = bounds.map(floatOf);
      allocateArray([Math.ceil((to - from) / (by || 1))]);
      return make("arange", [from, to, by], chosen(dtype, widest([...bounds.map(naturalDtype), "int32"])));
    }),
    builtin("linspace(start, stop, num?, *, dtype?)", (start, stop, count, dtype) =>
      make("linspace", [floatOf(start), floatOf(stop), ...shapeOf(count ?? 50n)], chosen(dtype)),
    ),
  ];
}

/** NumPy functions that are also methods, composed from ops. */
export function arrayMethods(world: World): Builtin[] {
  const variance = (x: Value, axis: Value, keep: Value) =>
    world.op(
      "mean",
      world.op("square", world.op("subtract", x, world.op("mean", x, axis, true))),
      axis,
      keep,
    );
  const truths = (x: Value) => world.op("cast", x, "bool");
  return [
    builtin("var(x, axis?, keepdims?)", variance),
    builtin("std(x, axis?, keepdims?)", (x, axis, keep) => world.op("sqrt", variance(x, axis, keep))),
    builtin("any(x, axis?)", (x, axis) => world.op("max", truths(x), axis)),
    builtin("all(x, axis?)", (x, axis) => world.op("min", truths(x), axis)),
    builtin("round(x, decimals?)", (x, decimals) => {
      const tensor = asTensor(world.engine, x);
      if (!isFloat(tensor.dtype)) return world.wrap(tensor);
      world.engine.journal?.noteReading(tensor);
      spend(tensor.size);
      const scale = 10 ** Number(integerOf(decimals ?? 0n));
      const rounded = Array.from(tensor.data as Float64Array, (value) => roundTo(value * scale, 0) / scale);
      return world.wrap(makeTensor(rounded, { shape: tensor.shape, dtype: tensor.dtype }));
    }),
  ];
}

function composed(world: World): Builtin[] {
  const { engine } = world;
  const array = (x: Value) => (nodeOf(x) ? x : world.wrap(asTensor(engine, x)));
  const shape = (x: Value) =>
    (nodeOf(x) ?? asTensor(engine, x)).shape ?? fail("The rank of this node is not known.");
  const asMatrix = (x: Value, layout: bigint[]) => (shape(x).length < 2 ? world.op("reshape", x, layout) : x);
  const close = (a: Value, b: Value, relative: Value, absolute: Value) => {
    const gap = world.op("abs", world.op("subtract", a, b));
    const allowed = binary("+", absolute ?? 1e-8, binary("*", relative ?? 1e-5, world.op("abs", b)));
    // Beside an infinity the allowance is infinite too, yet only its equal is close to it.
    const near = binary("&", world.op("less_equal", gap, allowed), world.op("less", gap, Infinity));
    return binary("|", near, world.op("equal", a, b));
  };
  const triangle = (name: string, comparison: string) =>
    builtin(`${name}(x, k?)`, (x, k) => {
      const [rows, columns] = shape(x)
        .slice(-2)
        .map((size) => world.wrap(engine.call("arange", 0, size, 1, { dtype: "int32" })));
      const offsets = binary(
        "-",
        columns ?? fail(`${name} needs a matrix.`),
        getItem(rows ?? null, new Tuple([ELLIPSIS, null])),
      );
      return world.op("where", binary(comparison, offsets, k ?? 0n), x, 0n);
    });
  const converter = (name: string) =>
    builtin(`${name}(values, dtype?)`, (values, dtype) =>
      world.wrap(asTensor(engine, values, dtypeOf(engine, dtype))),
    );
  return [
    converter("array"),
    converter("asarray"),
    builtin("shape(x)", (x) => new Tuple(shape(x).map((size) => world.wrap(size)))),
    builtin("outer(a, b)", (a, b) =>
      world.op("multiply", world.op("reshape", a, [-1n, 1n]), world.op("reshape", b, [1n, -1n])),
    ),
    builtin("vstack(arrays)", (arrays) =>
      world.op(
        "concat",
        listOf(arrays).map((x) => asMatrix(x, [1n, -1n])),
        0n,
      ),
    ),
    builtin("column_stack(arrays)", (arrays) =>
      world.op(
        "concat",
        listOf(arrays).map((x) => asMatrix(x, [-1n, 1n])),
        1n,
      ),
    ),
    builtin("hstack(arrays)", (arrays) =>
      world.op("concat", listOf(arrays), shape(listOf(arrays)[0] ?? []).length > 1 ? 1n : 0n),
    ),
    builtin("isclose(a, b, rtol?, atol?)", close),
    builtin("allclose(a, b, rtol?, atol?)", (a, b, relative, absolute) =>
      isTrue(world.op("min", close(a, b, relative, absolute))),
    ),
    builtin(
      "array_equal(a, b)",
      (a, b) => String(shape(a)) === String(shape(b)) && scalarOf(world.op("min", world.op("equal", a, b))),
    ),
    builtin("isfinite(x)", (x) => world.op("less", world.op("abs", array(x)), Infinity)),
    builtin("set_printoptions(**options)", () => null),
    triangle("tril", "<="),
    triangle("triu", ">="),
  ];
}

/** `np.float32` and the like: it converts when called, and equals the string that `.dtype` gives. */
class DTypeValue extends Builtin {
  override operate(operator: string, operands: Value[]): Value | undefined {
    const same = operands.every(
      (operand) => operand === this.name || (operand instanceof DTypeValue && operand.name === this.name),
    );
    return operator === "==" ? same : operator === "!=" ? !same : undefined;
  }
}

export function dtypeNames(world: World): [string, Value][] {
  return DTYPES.map((dtype) => {
    const convert = builtin(`${dtype}(values)`, (values) =>
      world.wrap(asTensor(world.engine, values, dtype)),
    );
    return [dtype, new DTypeValue(dtype, (args) => convert.call(args))];
  });
}

export function numpyModule(world: World, ops: Map<string, Builtin>): Namespace {
  // Without an axis, NumPy looks through the flattened array.
  const position = (name: string) =>
    builtin(`${name}(x, axis?)`, (x, axis) =>
      world.op(name, axis === null ? world.op("reshape", x, [-1n]) : x, axis),
    );
  return new Namespace("np", [
    ...ops,
    ...dtypeNames(world),
    ...Object.entries({ pi: Math.PI, e: Math.E, inf: Infinity, nan: Number.NaN, newaxis: null }),
    ...byName([...arrayMakers(world, () => "float64"), ...arrayMethods(world), ...composed(world)]),
    ...byName([position("argmax"), position("argmin")]),
    ["ndarray", builtin("array()", () => fail("Make an array with np.array.")).asType()],
    ["random", randomModule(world)],
    ["linalg", new Namespace("np.linalg", [["norm", ops.get("norm") ?? null]])],
  ]);
}
