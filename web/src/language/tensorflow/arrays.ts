// TensorFlow's constants, and its ops that rearrange.
import { asTensor, type DType, nodeOf, shapeOf, toPlain } from "../library/convert.ts";
import type { NodeValue } from "../library/node-value.ts";
import { fail } from "../problem.ts";
import { callMethod } from "../python/attributes.ts";
import { raise } from "../python/errors.ts";
import { apply } from "../python/functions.ts";
import { getItem } from "../python/items.ts";
import { integerOf, isNumeric, listOf, sequenceOf, textOf, type Value } from "../python/values.ts";
import { type Context, holdsNodes, stated, type Table } from "./context.ts";

export function filled(tf: Context, shape: Value, value: Value, dtype?: DType): NodeValue {
  if (holdsNodes(shape) || nodeOf(value)) return tf.op("broadcast_to", [tf.tensor(value, dtype)], shape);
  const { engine } = tf.world;
  const own =
    dtype ?? (typeof value === "bigint" ? "int32" : typeof value === "number" ? "float32" : undefined);
  return tf.tensor(tf.world.wrap(engine.call("broadcastTo", asTensor(engine, value, own), shapeOf(shape))));
}

export function constant(tf: Context, value: Value, dtype: Value, shape: Value): NodeValue {
  if (holdsNodes(value)) raise("TypeError", "tf.constant takes numbers, not a Tensor");
  if (shape === null) return tf.tensor(value, stated(dtype));
  if (isNumeric(value)) return filled(tf, shape, value, stated(dtype));
  // A list that is too short goes on with its last number.
  const given = [toPlain(value)].flat(8).length;
  const size = shapeOf(shape).reduce((a, b) => a * b, 1);
  if (given > size)
    raise("ValueError", `Too many elements provided. Needed at most ${size}, but received ${given}`);
  const flat = tf.world.op("reshape", value, [-1n]);
  const cells = getItem(
    flat,
    Array.from({ length: size }, (_, i) => BigInt(Math.min(i, given - 1))),
  );
  const shaped = tf.world.op("reshape", cells, shape);
  return tf.tensor(sequenceOf(value) ? callMethod(shaped, "tolist") : shaped, stated(dtype));
}

export function arrayFunctions(tf: Context): Table {
  const { world } = tf;
  const sizesOf = (x: Value) =>
    tf.tensor(x).handle.shape ?? fail("The rank of this tensor must be known here.");
  const like = (op: string, x: Value, dtype: Value) =>
    dtype === null ? tf.op(op, [x]) : tf.op("cast", [tf.op(op, [x])], stated(dtype) ?? null);
  const numpy = (name: string, ...args: Value[]) =>
    apply(world.numpy.module.members.get(name) ?? null, ...args);
  const plainly = (name: string, values: Value[]) =>
    values.some(holdsNodes) ? fail(`tf.${name} needs plain numbers here, not tensors.`) : values;
  return {
    "Const constant(value, dtype?, shape?)": (value, dtype, shape) => constant(tf, value, dtype, shape),
    "Const convert_to_tensor(value, dtype?)": (value, dtype) => tf.tensor(value, stated(dtype)),
    "Placeholder placeholder(dtype, shape?)": (dtype, shape) =>
      world.op("Placeholder", shape, stated(dtype) ?? null),
    "PlaceholderWithDefault placeholder_with_default(input, shape)": (value, shape) => {
      const node = tf.op("identity", [value]);
      if (String(toPlain(shape)) !== String(node.handle.shape))
        fail("placeholder_with_default needs the shape of its default here.");
      return node;
    },
    "zeros zeros(shape, dtype?)": (shape, dtype) => filled(tf, shape, 0n, stated(dtype) ?? "float32"),
    "ones ones(shape, dtype?)": (shape, dtype) => filled(tf, shape, 1n, stated(dtype) ?? "float32"),
    "Fill fill(dims, value)": (shape, value) => filled(tf, shape, value),
    "zeros_like zeros_like(tensor, dtype?)": (x, dtype) => like("zeros_like", x, dtype),
    "ones_like ones_like(tensor, dtype?)": (x, dtype) => like("ones_like", x, dtype),
    "eye eye(num_rows, num_columns?, *, dtype?)": (rows, columns, dtype) => {
      const matrix = world.op(
        "cast",
        numpy("eye", ...plainly("eye", [rows, columns])),
        stated(dtype) ?? "float32",
      );
      return tf.tensor(matrix);
    },
    "range range(start, limit?, delta?, dtype?)": (start, limit, delta, dtype) => {
      const bounds = plainly("range", [start, limit, delta]);
      return tf.tensor(
        numpy("arange", ...bounds),
        stated(dtype) ?? (bounds.some((each) => typeof each === "number") ? "float32" : "int32"),
      );
    },
    "LinSpace linspace(start, stop, num)": (...bounds) =>
      tf.tensor(numpy("linspace", ...plainly("linspace", bounds)), "float32"),
    "Identity identity(input)": (x) => tf.op("identity", [x]),
    "StopGradient stop_gradient(input)": (x) => tf.op("stop_gradient", [x]),
    "Shape shape(input)": (x) => tf.op("shape_of", [x]),
    "Size size(input)": (x) => tf.op("prod", [tf.op("shape_of", [x])]),
    "Rank rank(input)": (x) => getItem(tf.op("shape_of", [tf.op("shape_of", [x])]), 0n),
    "Reshape reshape(tensor, shape)": (x, shape) => tf.op("reshape", [x], shape),
    "transpose transpose(a, perm?)": (x, axes) => tf.op("transpose", [x], axes),
    "ExpandDims expand_dims(input, axis?, name?, dim?)": (x, axis, dim) =>
      tf.op(
        "expand_dims",
        [x],
        axis ?? dim ?? raise("ValueError", "Must specify an axis argument to tf.expand_dims()"),
      ),
    "Squeeze squeeze(input, axis?)": (x, axis) => tf.op("squeeze", [x], axis),
    "BroadcastTo broadcast_to(input, shape)": (x, shape) => tf.op("broadcast_to", [x], shape),
    "concat concat(values, axis)": (values, axis) => tf.op("concat", [tf.alike(listOf(values))], axis),
    "stack stack(values, axis?)": (values, axis) => tf.op("stack", [tf.alike(listOf(values))], axis),
    "split(value, num_or_size_splits, axis?, *, name?)": (x, parts, axis) => tf.op("split", [x], parts, axis),
    "unstack(value, num?, axis?, name?)": (given, count, axis) => {
      const x = tf.tensor(given);
      const size =
        count ??
        world.wrap(sizesOf(x).at(Number(integerOf(axis ?? 0n)))) ??
        raise("ValueError", "Cannot infer num from shape");
      return listOf(tf.op("split", [x], size, axis)).map((piece) => tf.op("squeeze", [piece], axis ?? 0n));
    },
    "Slice slice(input_, begin, size)": (x, begin, size) => {
      const [starts, sizes] = plainly("slice", [begin, size]).map((each) => listOf(each).map(integerOf));
      const source = tf.tensor(x);
      const known = source.handle.shape ?? starts.map(() => null);
      const fits = (start: bigint, axis: number) =>
        start >= 0n && sizes[axis] >= -1n && start + sizes[axis] <= (known[axis] ?? Infinity);
      if (starts.length !== known.length || sizes.length !== known.length || !starts.every(fits))
        raise("ValueError", "tf.slice needs a begin and a size within each axis");
      return tf.op(
        "slice",
        [source],
        starts.map((_, axis) => BigInt(axis)),
        starts.map((start, axis) => [start, sizes[axis] < 0n ? null : start + sizes[axis]]),
      );
    },
    "GatherV2 gather(params, indices, *, axis?)": (x, at, axis) =>
      world.op("gather", tf.tensor(x), tf.tensor(at), axis),
    "one_hot one_hot(indices, depth, on_value?, off_value?, *, dtype?)": (at, depth, on, off, dtype) => {
      // An index out of range gives a row of zeros.
      const classes = tf.tensor(at);
      const hits = tf.op("equal", [
        tf.op("expand_dims", [classes], -1n),
        numpy("arange", ...plainly("one_hot", [depth])),
      ]);
      const kind = stated(dtype) ?? (typeof (on ?? off) === "bigint" ? "int32" : "float32");
      return on === null && off === null
        ? tf.op("cast", [hits], kind)
        : world.op("where", hits, tf.tensor(on ?? 1n, kind), tf.tensor(off ?? 0n, kind));
    },
    "Pad pad(tensor, paddings, mode?, name?, constant_values?)": (x, widths, mode, value) => {
      const way = textOf(mode ?? "CONSTANT").toLowerCase();
      if (way !== "constant" && way !== "reflect") fail("tf.pad has the modes CONSTANT and REFLECT here.");
      return tf.op("pad", [x], widths, way === "reflect" ? way : value);
    },
    "Tile tile(input, multiples)": (x, multiples) => tf.op("tile", [x], multiples),
    "ReverseV2 reverse(tensor, axis)": (x, axes) => tf.op("flip", [x], axes),
    "Roll roll(input, shift, axis)": (x, shift, axis) => tf.op("roll", [x], shift, axis),
    "MatrixDiag matrix_diag(diagonal)": (x) => tf.op("diag", [x]),
    "MatrixDiagPart matrix_diag_part(input)": (x) => tf.op("diagonal", [x]),
    "Select where(condition, x?, y?)": (given, a, b) => {
      if (a === null || b === null)
        fail("tf.where needs x and y here: without them its shape would depend on values.");
      const [condition, [x, y]] = [tf.tensor(given), tf.alike([a, b])];
      // A vector of conditions chooses whole rows.
      const extra = condition.handle.shape?.length === 1 ? sizesOf(x).length - 1 : 0;
      return world.op(
        "where",
        extra > 0 ? tf.op("reshape", [condition], [-1n, ...Array(extra).fill(1n)]) : condition,
        x,
        y,
      );
    },
  };
}
