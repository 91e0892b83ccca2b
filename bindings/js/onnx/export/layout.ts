// Kinds that rearrange or make tensors, as standard ops.
import { isFloat } from "../../internal.ts";
import type { Body, Rule, Rules, Value } from "./body.ts";
import { oneHot } from "./reductions.ts";

const concat: Rule = (b) => b.op("Concat", b.inputs, { axis: b.number("axis") });
const filled =
  (value: number): Rule =>
  (b) =>
    b.op("Expand", [b.scalar(value), b.shape(b.inputs[0])]);

/** The optimiser of onnxruntime drops an Expand that only turns a size of 1 into 0. */
const toRepeat = (b: Body): Value => (b.node.shape?.includes(0) ? b.scalar(0) : b.inputs[0]);

const matrixTranspose: Rule = (b) => {
  const [x] = b.inputs;
  const axes = b.node.shape?.map((_, axis) => axis);
  if (axes) return b.op("Transpose", [x], { perm: [...axes.slice(0, -2), ...axes.slice(-2).reverse()] });
  const [batch, rows, columns] = [b.op("Shape", [x], { end: -2 }), b.dim(0, -2), b.dim(0, -1)];
  const stack = b.reshape(x, [b.op("ReduceProd", [b.ints([1, batch])]), rows, columns]);
  return b.reshape(b.op("Transpose", [stack], { perm: [0, 2, 1] }), [batch, columns, rows]);
};

const asMatrix: Rule = (b) => {
  const [[x], mode] = [b.inputs, b.number("mode")];
  if (mode === 2) return b.op("Flatten", [x], { axis: -1 });
  const rank = b.node.inputs[0].shape?.length;
  if (rank !== undefined) return rank === 1 ? b.unsqueeze(x, mode) : x;
  const missing = b.calculate("Max", b.calculate("Sub", 2, b.shape(b.shape(x))), 0);
  const ones = b.op("Expand", [b.ints([1]), b.ints([missing])]);
  return b.reshape(x, mode === 0 ? [ones, b.shape(x)] : [b.shape(x), ones]);
};

/** ONNX lists all the amounts before, then all those after. */
function padAmounts(b: Body): Value {
  const sizes = b.sizes("amounts");
  if (sizes.some((size) => typeof size !== "number")) return b.ints(b.deal(sizes, 2));
  return b.ints([0, 1].flatMap((side) => sizes.filter((_, i) => i % 2 === side)));
}

/** Worked out in the widest dtype, as the engine does, so that the length is the same. */
const range: Rule = (b) => {
  const wide = isFloat(b.dtype) ? "float64" : "int64";
  const parts = ["start", "stop", "step"].map((name) => b.size(name, wide));
  const all = b.op(
    "Concat",
    parts.map((part) => (typeof part === "number" ? b.vector([part], wide) : part)),
    { axis: 0 },
  );
  const bounds = [0, 1, 2].map((i) => b.op("Gather", [all, b.scalar(i, "int64")]));
  return b.cast(b.op("Range", bounds), b.dtype);
};

const sizeOf: Rule = (b) => {
  const [all, axes] = [b.number("all"), b.list("axes")];
  if (!axes.length) return all ? b.cast(b.op("Size", b.inputs), "int32") : b.scalar(1);
  const sizes = b.op("Gather", [b.shape(b.inputs[0]), b.ints(axes)]);
  return b.cast(b.op("ReduceProd", [sizes], { keepdims: 0 }), "int32");
};

/** Another runtime draws other numbers, from the same distribution. */
function random(opType: string, ourNames: Record<string, string>): Rule {
  return (b) => {
    const shape = b.sizes("shape");
    // A float attribute holds 24 bits.
    const seed = (b.stream?.key[0] ?? 0) % 2 ** 24;
    const attributes = {
      ...Object.fromEntries(
        Object.entries(ourNames).map(([theirs, ours]) => [theirs, { float: b.number(ours) }]),
      ),
      seed: { float: seed },
    };
    return b.op(opType, [b.op("Expand", [b.scalar(0), b.ints(shape)])], attributes);
  };
}

export const LAYOUT: Rules = {
  all_gather: concat,
  as_matrix: asMatrix,
  broadcast_like: (b) => b.op("Expand", [toRepeat(b), b.shape(b.inputs[1])]),
  broadcast_to: (b) => b.op("Expand", [toRepeat(b), b.ints(b.sizes("shape"))]),
  concat,
  expand_dims: (b) => (b.list("axes").length ? b.unsqueeze(b.inputs[0], ...b.list("axes")) : b.inputs[0]),
  matrix_transpose: matrixTranspose,
  one_hot: (b) => oneHot(b, b.inputs[0], b.size("depth")),
  ones_like: filled(1),
  pad: (b) =>
    b.list("amounts").length ? b.op("Pad", [b.inputs[0], padAmounts(b), b.inputs[1]]) : b.inputs[0],
  pad_gradient: (b) =>
    b.list("amounts").length ? b.op("Pad", [b.inputs[0], b.op("Neg", [padAmounts(b)])]) : b.inputs[0],
  random_normal: random("RandomNormalLike", { mean: "mean", scale: "std" }),
  random_uniform: random("RandomUniformLike", { low: "low", high: "high" }),
  range,
  reshape: (b) => b.reshape(b.inputs[0], b.sizes("shape")),
  reshape_like: (b) => b.reshape(b.inputs[0], [b.shape(b.inputs[1])]),
  shape_of: (b) => b.cast(b.shape(b.inputs[0]), "int32"),
  size_of: sizeOf,
  squeeze: (b) => b.op("Squeeze", b.list("axes").length ? [b.inputs[0], b.ints(b.list("axes"))] : b.inputs),
  stack: (b) =>
    b.op(
      "Concat",
      b.inputs.map((x) => b.unsqueeze(x, b.number("axis"))),
      { axis: b.number("axis") },
    ),
  transpose: (b) => {
    const perm = b.list("axes").map((axis, _, { length }) => (axis + length) % length);
    return b.op("Transpose", b.inputs, perm.length ? { perm } : {});
  },
  zeros_like: filled(0),
};
