// TensorFlow's arithmetic, comparisons and reductions.
import { isFloat, nodeOf, toPlain } from "../library/convert.ts";
import type { NodeValue } from "../library/node-value.ts";
import { fail } from "../problem.ts";
import { raise } from "../python/errors.ts";
import { floatOf, isNumeric, isTrue, listOf, sequenceOf, Tuple, type Value } from "../python/values.ts";
import { type Context, stated, type Table } from "./context.ts";
import { transposed } from "./matrices.ts";

/** Rows of TensorFlow's name for the node, its function, and the page's op where that has another name. */
const UNARY =
  "Neg negative, Abs abs, Sign sign, Square square, Sqrt sqrt, Exp exp, Log log, Log1p log1p, Sin sin, Cos cos, Tanh tanh, " +
  "Tan tan, Asin asin, Acos acos, Atan atan, Sinh sinh, Cosh cosh, Expm1 expm1, Rsqrt rsqrt, Ceil ceil, Rint rint round, IsFinite is_finite, " +
  "Erf erf, Floor floor, Reciprocal reciprocal, Sigmoid sigmoid, Softplus softplus, IsNan is_nan, LogicalNot logical_not";
const BINARY =
  "Add add, Sub subtract, Mul multiply, Pow pow, FloorMod mod, FloorMod floormod mod, floordiv floordiv floor_divide, FloorDiv floor_div floor_divide, " +
  "Equal equal, NotEqual not_equal, Less less, LessEqual less_equal, Greater greater, GreaterEqual greater_equal, " +
  "LogicalAnd logical_and, LogicalOr logical_or, LogicalXor logical_xor";
const REDUCTIONS =
  "Sum reduce_sum sum, Prod reduce_prod prod, Max reduce_max max, Min reduce_min min, ReduceLogSumExp reduce_logsumexp log_sum_exp";
const REDUCING = "input_tensor, axis?, keepdims?, name?, reduction_indices?, keep_dims?";

function rows(text: string, parameters: string, body: (op: string, ...values: Value[]) => Value): Table {
  return Object.fromEntries(
    text.split(", ").map((row) => {
      const [usual, name, op = name] = row.split(" ");
      return [`${usual} ${name}(${parameters})`, (...values: Value[]) => body(op, ...values)];
    }),
  );
}

/** `/`, which turns whole numbers into float64 first. */
export function trueDivide(tf: Context, a: Value, b: Value): NodeValue {
  return tf.op(
    "divide",
    tf.alike([a, b]).map((side) => (isFloat(side.handle.dtype) ? side : tf.op("cast", [side], "float64"))),
  );
}

/** At a tie the whole gradient goes to `x`, where the page's op would share it. */
function extreme(tf: Context, losing: "less" | "greater", a: Value, b: Value): Value {
  const [x, y] = tf.alike([a, b]);
  return tf.world.op("where", tf.op(losing, [x, y]), y, x);
}

export function mathFunctions(tf: Context): Table {
  const mean = (given: Value, axis: Value, keep: Value) => {
    const x = tf.tensor(given);
    const average = tf.op("mean", [isFloat(x.handle.dtype) ? x : tf.op("cast", [x], "float64")], axis, keep);
    return isFloat(x.handle.dtype) ? average : tf.op("cast", [average], x.handle.dtype);
  };
  const variance = (given: Value, axis: Value, keep: Value) => {
    const x = tf.tensor(given);
    return mean(tf.op("square", [tf.op("subtract", [x, mean(x, axis, true)])]), axis, keep);
  };
  // Composed as TensorFlow's is, whose gradient at zero is NaN.
  const norm = (given: Value, order: Value, axis: Value, keep: Value) => {
    const [x, power] = [tf.tensor(given), order === null || order === "euclidean" ? 2 : floatOf(order)];
    if (sequenceOf(axis) && order !== null && order !== "euclidean")
      fail("tf.norm has only the Frobenius norm of a matrix here.");
    if (power === 2) return tf.op("sqrt", [tf.op("sum", [tf.op("square", [x])], axis, keep)]);
    const sizes = tf.op("abs", [x]);
    if (power === 1 || power === Infinity) return tf.op(power === 1 ? "sum" : "max", [sizes], axis, keep);
    return tf.op("pow", [tf.op("sum", [tf.op("pow", [sizes, power])], axis, keep), 1 / power]);
  };
  const position = (op: string, x: Value, axis: Value, dimension: Value, dtype: Value) => {
    const found = tf.op(op, [x], axis ?? dimension ?? 0n);
    return stated(dtype) === "int32" ? found : tf.op("cast", [found], "int64");
  };
  const swapped = (x: NodeValue, swaps: Value) => (isTrue(swaps) ? transposed(tf, x) : x);
  const clip = (x: Value, low: Value, high: Value) =>
    isNumeric(low) && isNumeric(high)
      ? tf.op("clip", [x], low, high)
      : extreme(tf, "less", extreme(tf, "greater", x, high), low);
  const total = (terms: Value[]) => tf.alike(terms).reduce((a, b) => tf.op("add", [a, b]));
  const globalNorm = (all: Value) =>
    tf.op("sqrt", [
      total(listOf(all).flatMap((x) => (x === null ? [] : tf.op("sum", [tf.op("square", [x])])))),
    ]);
  const shrunk = (x: Value, norm: Value, most: Value) =>
    tf.apply("*", x, tf.apply("/", most, tf.op("maximum", [norm, most])));
  return {
    ...rows(UNARY, "x", (op, x) => tf.op(op, [x])),
    ...rows(BINARY, "x, y", (op, x, y) => tf.op(op, [x, y])),
    "Atan2 atan2(y, x)": (y, x) => tf.op("atan2", [y, x]),
    ...rows(
      "Cumsum cumsum cumSum, Cumprod cumprod cumProd",
      "x, axis?, exclusive?, reverse?",
      (op, x, axis, exclusive, reverse) =>
        tf.call(op, [x], toPlain(axis ?? 0n), { exclusive: isTrue(exclusive), reverse: isTrue(reverse) }),
    ),
    ...rows(REDUCTIONS, REDUCING, (op, given, axis, keep, indices, keeps) => {
      const x = tf.tensor(given);
      if (x.handle.dtype === "bool")
        raise("TypeError", "This reduction does not take bool. Use tf.cast first.");
      return tf.op(op, [x], axis ?? indices, keep ?? keeps);
    }),
    ...rows("Any reduce_any max, All reduce_all min", REDUCING, (op, given, axis, keep, indices, keeps) => {
      const x = tf.tensor(given);
      if (x.handle.dtype !== "bool") raise("TypeError", "This reduction takes only bool.");
      return tf.op(op, [x], axis ?? indices, keep ?? keeps);
    }),
    "reduce_variance/Mean_1 reduce_variance(input_tensor, axis?, keepdims?)": variance,
    "reduce_std/Sqrt reduce_std(input_tensor, axis?, keepdims?)": (x, axis, keep) =>
      tf.op("sqrt", [variance(x, axis, keep)]),
    "count_nonzero/Sum count_nonzero(input_tensor, axis?, keepdims?, dtype?)": (x, axis, keep, dtype) =>
      tf.op("sum", [tf.op("cast", [tf.op("cast", [x], "bool")], stated(dtype) ?? "int64")], axis, keep),
    ...rows("Mean reduce_mean", REDUCING, (_, x, axis, keep, indices, keeps) =>
      mean(x, axis ?? indices, keep ?? keeps),
    ),
    ...rows(
      "ArgMax argmax arg_max, ArgMin argmin arg_min",
      "input, axis?, name?, dimension?, output_type?",
      position,
    ),
    ...rows("ArgMax arg_max, ArgMin arg_min", "input, dimension, output_type?", (op, x, axis, dtype) =>
      position(op, x, axis, null, dtype),
    ),
    ...rows("truediv divide, truediv truediv, RealDiv realdiv", "x, y", (_, x, y) => trueDivide(tf, x, y)),
    ...rows("Maximum maximum less, Minimum minimum greater", "x, y", (losing, x, y) =>
      extreme(tf, losing as "less", x, y),
    ),
    "div div(x, y)": (a, b) => {
      const [x, y] = tf.alike([a, b]);
      return tf.op(isFloat(x.handle.dtype) ? "divide" : "floor_divide", [x, y]);
    },
    "Round round(x)": (given) => {
      const x = tf.tensor(given);
      return isFloat(x.handle.dtype) ? tf.op("round", [x]) : x;
    },
    "SquaredDifference squared_difference(x, y)": (x, y) => tf.op("square", [tf.op("subtract", [x, y])]),
    "AddN add_n(inputs)": (terms) =>
      listOf(terms).length > 0
        ? total(tf.sameShaped(listOf(terms), "AddN"))
        : raise("ValueError", "inputs must be a list of at least one Tensor"),
    "Cast cast(x, dtype)": (x, dtype) => tf.op("cast", [x], stated(dtype) ?? null),
    "ToFloat to_float(x)": (x) => tf.op("cast", [x], "float32"),
    "ToInt32 to_int32(x)": (x) => tf.op("cast", [x], "int32"),
    "MatMul matmul(a, b, transpose_a?, transpose_b?, *)": (left, right, swapsLeft, swapsRight) => {
      const [a, b] = tf.alike([left, right]);
      const rank = Math.min(...[a, b].map((side) => nodeOf(side)?.shape?.length ?? 2));
      if (rank < 2) raise("ValueError", `Shape must be rank 2 but is rank ${rank} for 'MatMul'`);
      return tf.op("matmul", [swapped(a, swapsLeft), swapped(b, swapsRight)]);
    },
    "norm/Squeeze norm(tensor, ord?, axis?, keepdims?)": norm,
    "mul scalar_mul(scalar, x)": (scalar, x) => tf.apply("*", scalar, x),
    "LogSigmoid log_sigmoid(x)": (x) => tf.op("negative", [tf.op("softplus", [tf.op("negative", [x])])]),
    "IsInf is_inf(x)": (x) => tf.op("equal", [tf.op("abs", [x]), Infinity]),
    "ToInt64 to_int64(x)": (x) => tf.op("cast", [x], "int64"),
    "ToDouble to_double(x)": (x) => tf.op("cast", [x], "float64"),
    "clip_by_value clip_by_value(t, clip_value_min, clip_value_max)": clip,
    "clip_by_norm clip_by_norm(t, clip_norm, axes?)": (x, most, axes) =>
      shrunk(x, tf.op("norm", [x], axes, true), most),
    "global_norm/global_norm global_norm(t_list)": globalNorm,
    "clip_by_global_norm(t_list, clip_norm)": (all, most) => {
      const norm = globalNorm(all);
      return new Tuple([listOf(all).map((x) => x && shrunk(x, norm, most)), norm]);
    },
  };
}
