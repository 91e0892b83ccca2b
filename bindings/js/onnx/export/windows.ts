// Convolution and pooling. The common cases are ONNX's own Conv, MaxPool and AveragePool. Gradients,
// float64 and padding that those ops cannot express are written with patches.
import { Padding, readWindow } from "../window.ts";
import type { Body, Rule, Rules, Size, Value } from "./body.ts";
import { cellPositions, imagePads, readAt, type Sweep, sweeps } from "./patches.ts";
import { addAt, countOf } from "./selections.ts";

const CELL_AXIS = 3;

function fixedPads([down, across]: Sweep[]): number[] | undefined {
  const pads = [down.before, across.before, down.after, across.after];
  return pads.every((amount) => typeof amount === "number") ? pads : undefined;
}

function channelsFirst(
  b: Body,
  opType: string,
  [x, ...rest]: Value[],
  attributes: Record<string, number | number[]>,
): Value {
  const { strides, dilations } = readWindow(b);
  const y = b.op(opType, [b.op("Transpose", [x], { perm: [0, 3, 1, 2] }), ...rest], {
    strides,
    dilations,
    ...attributes,
  });
  return b.op("Transpose", [y], { perm: [0, 2, 3, 1] });
}

/** A convolution as one matrix product for each group. The arguments say which inputs have which shapes. */
function asProducts(b: Body, image: number, filter: number) {
  const groups = b.number("groups");
  const moves = sweeps(b, image, [b.dim(filter, 0), b.dim(filter, 1)]);
  const [down, across] = moves;
  const outputShape = [b.dim(image, 0), down.count, across.count, b.dim(filter, 3)];
  const places = b.calculate("Mul", outputShape[0], b.calculate("Mul", down.count, across.count));
  const cells = b.calculate("Mul", down.size, across.size);
  const depth = b.calculate("Mul", cells, b.dim(filter, 2));
  const width = b.calculate("Div", b.dim(filter, 3), groups);
  // A Transpose right before a MatMul would be fused by onnxruntime, into a kernel that crashes on an empty batch.
  const byGroup = (value: Value, rows: Size, flipped: boolean) => {
    const perm = flipped ? [2, 1, 3, 0] : [2, 1, 0, 3];
    const moved = b.op("Transpose", [b.reshape(value, [rows, 1, groups, width])], { perm });
    return b.reshape(moved, flipped ? [groups, width, rows] : [groups, rows, width]);
  };
  const split = b.reshape(cellPositions(b, image, moves), [places, cells, groups, b.dim(filter, 2)]);
  return {
    /** [group, place, depth] */
    positions: b.reshape(b.op("Transpose", [split], { perm: [2, 0, 1, 3] }), [groups, places, depth]),
    /** [group, depth, width], with the last two swapped if flipped */
    filterMatrices: (value: Value, flipped = false) => byGroup(value, depth, flipped),
    /** [group, place, width], likewise */
    outputMatrices: (value: Value, flipped = false) => byGroup(value, places, flipped),
    outputShape,
  };
}

const conv: Rule = (b) => {
  const [x, filter] = b.inputs;
  if (b.dtype !== "float32") {
    const { positions, filterMatrices, outputShape } = asProducts(b, 0, 1);
    const products = b.op("MatMul", [readAt(b, x, positions), filterMatrices(filter)]);
    return b.reshape(b.op("Transpose", [products], { perm: [1, 0, 2] }), outputShape);
  }
  const moves = sweeps(b, 0, [b.dim(1, 0), b.dim(1, 1)]);
  const pads = fixedPads(moves);
  const inputs = [
    pads ? x : b.op("Pad", [x, imagePads(b, moves)]),
    b.op("Transpose", [filter], { perm: [3, 2, 0, 1] }),
  ];
  return channelsFirst(b, "Conv", inputs, {
    pads: pads ?? [0, 0, 0, 0],
    group: b.number("groups"),
  });
};

const convInputGradient: Rule = (b) => {
  const [g, filter, like] = b.inputs;
  const { positions, filterMatrices, outputMatrices } = asProducts(b, 2, 1);
  return addAt(b, b.op("MatMul", [outputMatrices(g), filterMatrices(filter, true)]), positions, like);
};

const convFilterGradient: Rule = (b) => {
  const [x, g, like] = b.inputs;
  const { positions, outputMatrices } = asProducts(b, 0, 2);
  const products = b.op("MatMul", [outputMatrices(g, true), readAt(b, x, positions)]);
  return b.reshape(b.op("Transpose", [products], { perm: [2, 0, 1] }), [b.shape(like)]);
};

/** ONNX's own op, where onnxruntime has it and the padding is known. */
export function convTranspose(b: Body): Value | undefined {
  const { strides, dilations, padding, before, after } = readWindow(b);
  const extra = [b.number("extraH"), b.number("extraW")];
  for (const axis of padding === Padding.amounts ? [] : [0, 1]) {
    const size = b.node.inputs[1].shape?.[axis];
    if (!size || padding !== Padding.sameUpper) return undefined;
    const overlap = (size - 1) * dilations[axis] + 1 - strides[axis];
    before[axis] = Math.max(overlap, 0) >> 1;
    after[axis] = Math.max(overlap, 0) - before[axis];
    extra[axis] = Math.max(-overlap, 0);
  }
  if (b.dtype !== "float32") return undefined;
  const inputs = [b.inputs[0], b.op("Transpose", [b.inputs[1]], { perm: [3, 2, 0, 1] })];
  return channelsFirst(b, "ConvTranspose", inputs, {
    pads: [...before, ...after],
    output_padding: extra,
    group: b.number("groups"),
  });
}

const poolSize = (b: Body) => [b.number("height"), b.number("width")];
const poolSweeps = (b: Body, image: number) => sweeps(b, image, poolSize(b));

/** Whether a dilated window may have cells on both sides of the image, and none in it. */
function mayStepOver({ dilation, before, after }: Sweep, length: Size): boolean {
  return before !== 0 && after !== 0 && dilation > (typeof length === "number" ? length : 1);
}

function pool(opType: string, withPatches: (b: Body, moves: Sweep[]) => Value): Rule {
  return (b) => {
    const kernel = poolSize(b);
    const moves = poolSweeps(b, 0);
    const pads = fixedPads(moves);
    // onnxruntime takes no padding as wide as the window, and ONNX gives a window of padding no value.
    const misses = moves.some((move, axis) => mayStepOver(move, b.dim(0, axis + 1)));
    if (b.dtype !== "float32" || misses || !pads?.every((amount, i) => amount < kernel[i % 2]))
      return withPatches(b, moves);
    return channelsFirst(b, opType, b.inputs, { kernel_shape: kernel, pads });
  };
}

/** The position of each window's first maximum. */
function maximumPositions(b: Body, image: number, moves = poolSweeps(b, image)): Value {
  const x = b.inputs[image];
  const cells = cellPositions(b, image, moves);
  // Padding stands in for the window's first real cell, and so cannot change which cell wins.
  const isReal = b.op("Less", [cells, countOf(b, x)]);
  const real = b.op("Where", [isReal, cells, b.reduce("ReduceMin", cells, [CELL_AXIS])]);
  const winners = b.op("ArgMax", [readAt(b, x, real)], { axis: CELL_AXIS });
  return b.op("Squeeze", [b.op("GatherElements", [real, winners], { axis: CELL_AXIS }), b.ints([CELL_AXIS])]);
}

/** At least 1, so that a window of padding alone has the average 0. */
function realCellCounts(b: Body, image: number, cells: Value): Value {
  const isReal = b.cast(b.op("Less", [cells, countOf(b, b.inputs[image])]), b.dtype);
  return b.op("Max", [b.reduce("ReduceSum", isReal, [CELL_AXIS], 0), b.scalar(1)]);
}

function average(b: Body, moves: Sweep[]): Value {
  const cells = cellPositions(b, 0, moves);
  const sums = b.reduce("ReduceSum", readAt(b, b.inputs[0], cells), [CELL_AXIS], 0);
  return b.op("Div", [sums, realCellCounts(b, 0, cells)]);
}

const averageGradient: Rule = (b) => {
  const [g, like] = b.inputs;
  const cells = cellPositions(b, 1, poolSweeps(b, 1));
  const shares = b.unsqueeze(b.op("Div", [g, realCellCounts(b, 1, cells)]), CELL_AXIS);
  return addAt(b, b.op("Expand", [shares, b.shape(cells)]), cells, like);
};

export const WINDOWS: Rules = {
  avg_pool2d: pool("AveragePool", average),
  avg_pool2d_gradient: averageGradient,
  conv2d: conv,
  conv2d_filter_gradient: convFilterGradient,
  conv2d_input_gradient: convInputGradient,
  max_pool2d: pool("MaxPool", (b, moves) => readAt(b, b.inputs[0], maximumPositions(b, 0, moves))),
  max_pool2d_gradient: (b) => addAt(b, b.inputs[0], maximumPositions(b, 1), b.inputs[1]),
  max_pool2d_select: (b) => readAt(b, b.inputs[0], maximumPositions(b, 1)),
};
