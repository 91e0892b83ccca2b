// NumPy's operators, and its functions that work element by element. The arithmetic is the engine's where it has the op.
import { OPERATOR_OPS } from "../../catalogue.ts";
import { fail } from "../../problem.ts";
import { spend } from "../../python/budget.ts";
import { raise } from "../../python/errors.ts";
import type { Body } from "../../python/functions.ts";
import { Instance } from "../../python/instances.ts";
import { roundTo } from "../../python/numbers.ts";
import { binary } from "../../python/operators.ts";
import { described, floatOf, isNumeric, sequenceOf, typeName, type Value } from "../../python/values.ts";
import { type DType, isFloat, naturalDtype, nodeOf } from "../convert.ts";
import { promoted } from "../operands.ts";
import type { World } from "../world.ts";
import { arrayFrom, arrayOf, whole } from "./arrays.ts";
import { broadcastShape, cellsOf, rowMajor, stretched } from "./layout.ts";
import { type Element, NdArray } from "./ndarray.ts";

const ON_BOOLS = new Map(
  Object.entries({
    "+": "logical_or",
    "*": "logical_and",
    "^": "not_equal",
    "&": "logical_and",
    "|": "logical_or",
  }),
);
const BITWISE = ["&", "|", "^", "<<", ">>"];

/** Functions of the engine, by NumPy's name. */
const UNARY_OPS = {
  ...{
    negative: "negative",
    sign: "sign",
    square: "square",
    sqrt: "sqrt",
    exp: "exp",
  },
  ...{ log: "log", log1p: "log1p", sin: "sin", cos: "cos", tanh: "tanh", floor: "floor", isnan: "is_nan" },
};
const GIVE_FLOATS = ["sqrt", "exp", "log", "log1p", "sin", "cos", "tanh"];
const OPERATORS = {
  ...{ add: "+", subtract: "-", multiply: "*", divide: "/", floor_divide: "//" },
  ...{ remainder: "%", power: "**", matmul: "@", equal: "==", not_equal: "!=", less: "<" },
  ...{
    less_equal: "<=",
    greater: ">",
    greater_equal: ">=",
    bitwise_and: "&",
    bitwise_or: "|",
    bitwise_xor: "^",
  },
};
/** Functions that the engine has no op for. */
const REAL: Record<string, (...x: number[]) => number> = {
  ...{
    tan: Math.tan,
    arcsin: Math.asin,
    arccos: Math.acos,
    arctan: Math.atan,
    sinh: Math.sinh,
    cosh: Math.cosh,
  },
  ...{
    arcsinh: Math.asinh,
    arccosh: Math.acosh,
    arctanh: Math.atanh,
    log2: Math.log2,
    log10: Math.log10,
    expm1: Math.expm1,
    cbrt: Math.cbrt,
    fabs: Math.abs,
  },
  exp2: (x) => 2 ** x,
  rint: (x) => roundTo(x, 0),
  deg2rad: (x) => x * (Math.PI / 180),
  rad2deg: (x) => x * (180 / Math.PI),
  arctan2: Math.atan2,
  hypot: Math.hypot,
  logaddexp: (a, b) => (a === b ? a + Math.LN2 : Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)))),
};

/** Applies `compute` to the elements of the operands, broadcast together. */
function mapped(
  world: World,
  operands: Value[],
  dtype: DType,
  compute: (...elements: Element[]) => Element,
): NdArray {
  const arrays = operands.map((operand) => arrayOf(world, operand));
  const shape = broadcastShape(arrays.map((array) => array.shape));
  const columns = arrays.map((array) => {
    const elements = array.elements();
    return Array.from(
      cellsOf(stretched(rowMajor(array.shape), shape) ?? array.layout),
      (cell) => elements[cell],
    );
  });
  spend(columns[0].length / 2);
  return arrayFrom(
    world,
    columns[0].map((_, i) => compute(...columns.map((column) => column[i]))),
    shape,
    dtype,
  );
}

/** An op whose result is NumPy's even for plain numbers: a scalar of NumPy, not of Python. */
export function numpyOp(world: World, name: string, first: Value, ...rest: Value[]): Value {
  const plain = isNumeric(first) && (rest.length === 0 || isNumeric(rest[0]));
  return world.op(
    name,
    plain ? arrayOf(world, first, promoted([first, ...rest.slice(0, 1)])) : first,
    ...rest,
  );
}

const copied = (world: World, x: Value) => NdArray.of(world, arrayOf(world, x).handle);

function unary(world: World, operator: string, x: Value): Value {
  const dtype = naturalDtype(x);
  if (operator === "~" && !isFloat(dtype))
    return dtype === "bool" ? world.op("logical_not", x) : world.op("subtract", -1n, x);
  if (operator === "~" || (dtype === "bool" && operator !== "abs"))
    raise("TypeError", `${operator} does not work on an array of ${dtype}`);
  return dtype === "bool" || operator === "+"
    ? copied(world, x)
    : world.op(operator === "-" ? "negative" : "abs", x);
}

/** NumPy would loop over an array and call the object's operator for each element, unless the object opts out. */
function withObject(operator: string, array: NdArray, object: Instance): Value | undefined {
  const optsOut = object.madeBy.overrides("__array_priority__") || object.madeBy.overrides("__array_ufunc__");
  if (optsOut) return undefined;
  return array.rank === 0
    ? binary(operator, array.scalar(), object)
    : fail(
        `NumPy would make an array of ${object.typeName} objects, and the playground has none. Put ${described(object)} first.`,
      );
}

/** TensorFlow 1 comes with NumPy 1. There Python's numbers widen a scalar, and no scalar widens an array of its kind. */
function asInNumpy1(world: World, sides: (NdArray | boolean | bigint | number)[]): typeof sides {
  const array = sides.find((side) => !isNumeric(side) && side.rank > 0) as NdArray | undefined;
  if (!array) return sides.map((side) => arrayOf(world, side));
  const yields = (side: NdArray) =>
    side.rank === 0 && (isFloat(array.dtype) || !isFloat(side.dtype)) && array.dtype !== "bool";
  return sides.map((side) => (!isNumeric(side) && yields(side) ? side.scalar() : side));
}

export function operate(world: World, operator: string, [a, b]: Value[]): Value | undefined {
  if (b === undefined) return unary(world, operator, a);
  if (nodeOf(a) || nodeOf(b)) return undefined;
  const usable = (value: Value) =>
    isNumeric(value) || value instanceof NdArray || sequenceOf(value) || typeName(value) === "range";
  if (a instanceof NdArray && !usable(b) && b instanceof Instance) return withObject(operator, a, b);
  const array = a instanceof NdArray ? a : b;
  if (!usable(a) || !usable(b)) {
    const compares = (operator === "==" || operator === "!=") && array instanceof NdArray;
    return compares ? mapped(world, [array], "bool", () => Number(operator === "!=")) : undefined;
  }
  // A list times one of NumPy's whole numbers is repeated, as by one of Python's.
  const repeats = array instanceof NdArray && array.form !== "array" && array.dtype.startsWith("int");
  if (operator === "*" && repeats && sequenceOf(array === a ? b : a)) return undefined;
  const sides = [a, b].map((side) => (isNumeric(side) ? side : arrayOf(world, side)));
  const [left, right] = world.numpy.printing.legacy ? asInNumpy1(world, sides) : sides;
  if (operator !== "@") broadcastShape([left, right].map((side) => (isNumeric(side) ? [] : side.shape)));
  const dtype = promoted([left, right]);
  const onBools = dtype === "bool" && ON_BOOLS.get(operator);
  if (onBools) return numpyOp(world, onBools, left, right);
  if ((dtype === "bool" && operator === "-") || (isFloat(dtype) && BITWISE.includes(operator)))
    raise("TypeError", `${operator} does not work on arrays of ${dtype}`);
  if (BITWISE.includes(operator)) {
    const bits = dtype === "int32" ? 32 : 64;
    return mapped(world, [left, right], dtype, (x, y) =>
      BigInt.asIntN(bits, binary(operator, BigInt(x), BigInt(y)) as bigint),
    );
  }
  if (dtype === "bool" && !/[<>=/]/.test(operator))
    fail(`${operator} between arrays of bool is not in the playground's NumPy.`);
  if (
    operator === "**" &&
    !isFloat(dtype) &&
    arrayOf(world, right)
      .elements()
      .some((each) => each < 0)
  )
    raise("ValueError", "Integers to negative integer powers are not allowed.");
  const name = OPERATOR_OPS.get(operator);
  return name && numpyOp(world, name, left, right);
}

export function elementwise(world: World): Record<string, Body> {
  const op = (name: string, first: Value, ...rest: Value[]) => numpyOp(world, name, first, ...rest);
  const apply = (operator: string, a: Value, b: Value) =>
    nodeOf(a) || nodeOf(b)
      ? world.op(OPERATOR_OPS.get(operator) ?? operator, a, b)
      : (operate(world, operator, [a, b]) ?? binary(operator, a, b));
  const floatFor = (operands: Value[]) => (promoted(operands) === "float32" ? "float32" : "float64");
  const real = (compute: (...x: number[]) => number, ...operands: Value[]) =>
    mapped(world, operands, floatFor(operands), (...elements) => compute(...elements.map(Number)));
  const rounded = (compute: (x: number) => number, x: Value) =>
    isFloat(naturalDtype(x)) ? real(compute, x) : copied(world, x);
  const truths = (x: Value) => op("cast", x, "bool");
  const finite = (x: Value) => op("less", op("abs", x), Infinity);
  const close = (a: Value, b: Value, relative: Value, absolute: Value) => {
    const gap = op("abs", op("subtract", a, b));
    const allowed = binary("+", absolute ?? 1e-8, binary("*", relative ?? 1e-5, op("abs", b)));
    // Beside an infinity the allowance is infinite too, yet only its equal is close to it.
    return binary("|", binary("&", op("less_equal", gap, allowed), finite(gap)), op("equal", a, b));
  };
  const every = (x: Value) => arrayOf(world, x).elements().every(Boolean);
  const round: Body = (x, decimals) => {
    const places = whole(decimals ?? 0n);
    if (places < 0 && !isFloat(naturalDtype(x))) fail("np.round cannot round whole numbers to tens here.");
    const [scale, fit] = [
      Number(`1e${Math.abs(places)}`),
      naturalDtype(x) === "float32" ? Math.fround : Number,
    ];
    return rounded(
      (value) =>
        places < 0 ? roundTo(fit(value / scale), 0) * scale : roundTo(fit(value * scale), 0) / scale,
      x,
    );
  };
  const table = (
    names: Record<string, string>,
    parameters: string,
    body: (name: string, ...values: Value[]) => Value,
  ) =>
    Object.fromEntries(
      Object.entries(names).map(([name, own]): [string, Body] => [
        `${name}(${parameters})`,
        (...values) => body(own, ...values),
      ]),
    );
  return {
    ...table(UNARY_OPS, "x", (name, x) =>
      GIVE_FLOATS.includes(name) && !nodeOf(x) && naturalDtype(x) === "bool"
        ? fail(`np.${name} of bool gives float16, which the playground lacks. Convert it with astype(float).`)
        : op(name, x),
    ),
    "abs(x)": (x) => (!nodeOf(x) && naturalDtype(x) === "bool" ? copied(world, x) : op("abs", x)),
    ...table(OPERATORS, "x1, x2", apply),
    ...table({ maximum: "maximum", minimum: "minimum" }, "x1, x2", op),
    ...table(
      { logical_and: "logical_and", logical_or: "logical_or", logical_xor: "not_equal" },
      "x1, x2",
      (name, a, b) => op(name, truths(a), truths(b)),
    ),
    ...Object.fromEntries(
      Object.entries(REAL).map(([name, compute]): [string, Body] => [
        `${name}(${compute.length > 1 ? "x1, x2" : "x"})`,
        (...x) => real(compute, ...x),
      ]),
    ),
    "logical_not(x)": (x) => op("logical_not", truths(x)),
    "reciprocal(x)": (x) =>
      nodeOf(x) || isFloat(naturalDtype(x)) ? op("reciprocal", x) : fail("np.reciprocal needs floats here."),
    "ceil(x)": (x) => rounded(Math.ceil, x),
    "trunc(x)": (x) => rounded(Math.trunc, x),
    "round(a, decimals?)": round,
    "around(a, decimals?)": round,
    "isfinite(x)": finite,
    "isinf(x)": (x) => op("equal", op("abs", x), Infinity),
    "nan_to_num(x, *, nan?)": (x, nan) => {
      const most = naturalDtype(x) === "float32" ? 3.4028234663852886e38 : Number.MAX_VALUE;
      return rounded(
        (value) => (Number.isNaN(value) ? floatOf(nan ?? 0) : Math.max(-most, Math.min(value, most))),
        x,
      );
    },
    "clip(a, a_min?, a_max?, *, min?, max?)": (x, low, high, min, max) => {
      if (nodeOf(x)) return op("clip", x, low ?? min, high ?? max);
      const raised = (low ?? min) === null ? copied(world, x) : op("maximum", x, low ?? min);
      return (high ?? max) === null ? raised : op("minimum", raised, high ?? max);
    },
    "isclose(a, b, rtol?, atol?)": close,
    "allclose(a, b, rtol?, atol?)": (...values) => every(close(values[0], values[1], values[2], values[3])),
    "array_equal(a1, a2)": (a, b) =>
      String(arrayOf(world, a).shape) === String(arrayOf(world, b).shape) && every(op("equal", a, b)),
    "isscalar(element)": (x) =>
      isNumeric(x) || typeof x === "string" || (x instanceof NdArray && x.form !== "array"),
  };
}
