// The cells that each window of an image covers. With these, convolution, pooling and all their gradients
// are a Gather or a scatter, for any dtype and for sizes that only the run knows.
import { isSame, Padding, readWindow } from "../window.ts";
import type { Body, Size, Value } from "./body.ts";
import { countOf, flat, positionsIn } from "./selections.ts";

/** How windows move along the height or the width. */
export interface Sweep {
  size: Size;
  stride: number;
  dilation: number;
  before: Size;
  after: Size;
  count: Size;
}

/** `image` is the input that has the image's shape, and `sizes` the window's height and width. */
export function sweeps(b: Body, image: number, sizes: Size[]): Sweep[] {
  const window = readWindow(b);
  return sizes.map((size, axis) => {
    const [stride, dilation] = [window.strides[axis], window.dilations[axis]];
    const divideUp = (amount: Size) => b.calculate("Div", b.calculate("Add", amount, stride - 1), stride);
    const length = b.dim(image, axis + 1);
    const reach = b.calculate("Mul", b.calculate("Sub", size, 1), dilation);
    const overhang = (count: Size, covered: Size) => {
      const lastCell = b.calculate("Add", b.calculate("Mul", b.calculate("Sub", count, 1), stride), reach);
      return b.calculate("Max", b.calculate("Sub", b.calculate("Add", lastCell, 1), covered), 0);
    };
    if (isSame(window)) {
      const count = divideUp(length);
      const total = stride === 1 ? reach : overhang(count, length);
      const half = b.calculate("Div", total, 2);
      const rest = b.calculate("Sub", total, half);
      const [before, after] = window.padding === Padding.sameUpper ? [half, rest] : [rest, half];
      return { size, stride, dilation, before, after, count };
    }
    const [before, after] = [window.before[axis], window.after[axis]];
    const starts = b.calculate("Sub", b.calculate("Add", length, before + after), reach);
    if (window.padding === Padding.amounts)
      return { size, stride, dilation, before, after, count: divideUp(starts) };
    const upToPadding = b.calculate("Add", length, before);
    const count = b.calculate("Min", divideUp(b.calculate("Add", starts, stride - 1)), divideUp(upToPadding));
    return { size, stride, dilation, before, after: overhang(count, upToPadding), count };
  });
}

/** Padding amounts in ONNX's order, for a channels-last image. */
export function imagePads(b: Body, [down, across]: Sweep[]): Value {
  return b.ints([0, down.before, across.before, 0, 0, down.after, across.after, 0]);
}

/**
 * The flat position of each cell, as [batch, window row, window column, cell, channel]. Padding has the
 * position just past the image's end.
 */
export function cellPositions(b: Body, image: number, moves: Sweep[]): Value {
  const x = b.inputs[image];
  const padded = b.op("Pad", [positionsIn(b, x), imagePads(b, moves), b.reshape(countOf(b, x), [])]);
  const [rows, columns] = moves.map(({ count, stride, size, dilation }) => {
    const starts = b.op("Mul", [b.countTo(count), b.ints([stride])]);
    return b.op("Add", [b.unsqueeze(starts, 1), b.op("Mul", [b.countTo(size), b.ints([dilation])])]);
  });
  const cells = b.op("Gather", [b.op("Gather", [padded, columns], { axis: 2 }), rows], { axis: 1 });
  const [down, across] = moves;
  const shape = [
    b.dim(image, 0),
    down.count,
    across.count,
    b.calculate("Mul", down.size, across.size),
    b.dim(image, 3),
  ];
  return b.reshape(b.op("Transpose", [cells], { perm: [0, 1, 3, 2, 4, 5] }), shape);
}

/** The image's items at those positions, with 0 for padding. */
export function readAt(b: Body, image: Value, positions: Value): Value {
  return b.op("Gather", [b.op("Concat", [flat(b, image), b.vector([0])], { axis: 0 }), positions]);
}
