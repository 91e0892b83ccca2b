// Lowers the ops that make a tensor from attributes or sizes.
import { type Node, type Tensor, tensor } from "../../index.ts";
import { formatError, Unsupported } from "../errors.ts";
import type { SparseTensorProto } from "../proto/messages.ts";
import { readDType, readSparseCells, readTensor } from "../proto/tensors.ts";
import { type Builder, range, rankOf, type Size } from "./builder.ts";
import { type Call, checkAxis, type Rule, type Rules, requireRank } from "./call.ts";
import { product } from "./sizes.ts";

/** Scatters the cells in the graph, so that a small file cannot ask for a huge buffer here. */
export function densify(b: Builder, proto: SparseTensorProto): Node {
  const { shape, cells, positions } = readSparseCells(proto);
  const values = b.constant(cells);
  const summed = cells.dtype === "bool" ? b.cast(values, "int32") : values;
  const like = b.apply("broadcast_to", [b.scalar(0, summed.dtype)], { shape: [product(b, shape)] });
  const flat = b.apply("scatter_add", [summed, b.constant(tensor(positions, { dtype: "int64" })), like], {
    axis: 0,
  });
  return b.apply("reshape", [b.cast(flat, cells.dtype)], { shape });
}

function constantValue(call: Call): Tensor {
  const stored = call.attribute("value", "tensor")?.tensor;
  const floats = call.attribute("value_floats", "floats")?.floats;
  const ints = call.attribute("value_ints", "ints")?.ints;
  const int = call.attribute("value_int", "int");
  if (stored) return readTensor(stored);
  if (floats) return tensor(Float32Array.from(floats));
  if (ints) return tensor(BigInt64Array.from(ints));
  if (int) return tensor(int.int ?? 0n, { dtype: "int64" });
  if (call.attribute("value_float", "float"))
    return tensor(call.float("value_float", 0), { dtype: "float32" });
  if (call.step.attributes.some(({ name }) => name.startsWith("value_string")))
    throw new Unsupported("strings");
  return call.missing("value");
}

export function countTo(b: Builder, stop: Size): Node {
  return b.apply("range", [], { dtype: "int64", start: 0, stop, step: 1 });
}

const shape: Rule = (call, b) => {
  const sizes = b.cast(b.apply("shape_of", [call.input(0)]), "int64");
  const [start, end] = [call.int("start", 0), call.int("end", Infinity)];
  return start === 0 && end === Infinity ? sizes : b.apply("slice", [sizes], { ranges: [0, start, end, 1] });
};

const size: Rule = (call, b) => {
  const x = call.input(0);
  if (x.shape && !x.shape.includes(null)) return b.scalar(product(b, b.dims(x)), "int64");
  return b.cast(b.apply("size_of", [x], { all: true, axes: [] }), "int64");
};

const oneHot: Rule = (call, b) => {
  const indices = b.cast(call.input(0), "int64");
  const depth = b.size(b.cast(call.input(1), "int64"));
  const values = call.input(2);
  if ((values.shape?.[0] ?? 2) !== 2) throw formatError("the values must be a pair: off, then on");
  const rank = rankOf(indices) + 1;
  const axis = checkAxis(call.int("axis", -1), rank);
  const wrap = () =>
    b.apply("where", [b.apply("less", [indices, 0]), b.apply("add", [depth, indices]), indices]);
  const chosen = b.apply("expand_dims", [call.opset < 11 ? indices : wrap()], { axes: [axis] });
  const classes = b.apply("expand_dims", [countTo(b, depth)], { axes: range(1, rank - axis) });
  const [off, on] = [0, 1].map((i) => b.apply("gather", [values, b.scalar(i, "int32")], { axis: 0 }));
  return b.apply("where", [b.apply("equal", [chosen, classes]), on, off]);
};

const eyeLike: Rule = (call, b) => {
  const x = call.input(0);
  requireRank("the input", x, 2);
  const [rows, columns] = b.dims(x).map((length) => countTo(b, length));
  const ones = b.apply("equal", [b.subtract(columns, b.expandDims(rows, [1])), call.int("k", 0)]);
  return b.cast(ones, call.has("dtype") ? readDType(call.int("dtype")) : x.dtype);
};

export const SOURCES: Rules = {
  Constant: (call, b) => {
    const sparse = call.attribute("sparse_value", "sparse")?.sparse;
    return sparse ? densify(b, sparse) : b.constant(constantValue(call));
  },
  ConstantOfShape: (call, b) => {
    const stored = call.attribute("value", "tensor")?.tensor;
    const value = stored ? b.asScalar(b.constant(readTensor(stored))) : b.scalar(0, "float32");
    return b.apply("broadcast_to", [value], { shape: b.sizes(call.input(0)) });
  },
  EyeLike: eyeLike,
  OneHot: oneHot,
  Range: (call, b) => {
    const [start, stop, step] = range(0, 3).map((i) => b.size(call.input(i)));
    return b.apply("range", [], { dtype: call.input(0).dtype, start, stop, step });
  },
  Shape: shape,
  Size: size,
};
