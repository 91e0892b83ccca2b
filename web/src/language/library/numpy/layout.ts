// Where an array's elements lie in the buffer that it shares with its views.
import { allocateArray } from "../../python/budget.ts";
import { raise } from "../../python/errors.ts";

export type Shape = readonly number[];

export interface Layout {
  offset: number;
  shape: Shape;
  strides: Shape;
}

export const sizeOf = (shape: Shape): number => shape.reduce((a, b) => a * b, 1);

/** As NumPy's errors write a shape. */
export const shapeText = (shape: Shape): string => `(${shape}${shape.length === 1 ? "," : ""})`;

export function rowMajor(shape: Shape): Layout {
  const strides = shape.map(() => 1);
  for (let axis = shape.length - 2; axis >= 0; axis--) strides[axis] = strides[axis + 1] * shape[axis + 1];
  return { offset: 0, shape, strides };
}

/** The place of each element, in row-major order. */
export function cellsOf({ offset, shape, strides }: Layout): Int32Array {
  allocateArray(shape);
  const cells = new Int32Array(sizeOf(shape));
  cells.fill(offset, 0, 1);
  for (let axis = shape.length - 1, done = 1; axis >= 0 && cells.length > 0; done *= shape[axis--]) {
    for (let i = done; i < done * shape[axis]; i++) cells[i] = cells[i - done] + strides[axis];
  }
  return cells;
}

/** Whether each axis steps at least as far as the next. */
export const isInOrder = ({ strides }: Layout): boolean =>
  strides.every((stride, axis) => axis === 0 || Math.abs(stride) <= Math.abs(strides[axis - 1]));

export function permuted({ offset, shape, strides }: Layout, axes: Shape): Layout {
  return { offset, shape: axes.map((axis) => shape[axis]), strides: axes.map((axis) => strides[axis]) };
}

/** The axes of a result of `shape` from outermost to innermost. NumPy follows its operands where they agree. */
export function axisOrder(shape: Shape, operands: Layout[]): number[] {
  const strides = operands.flatMap((layout) => stretched(layout, shape) ?? []).map((each) => each.strides);
  const innermostFirst: number[] = [];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    let place = innermostFirst.length;
    for (let i = place - 1; i >= 0; i--) {
      const other = innermostFirst[i];
      const voters = strides.filter((each) => each[axis] !== 0 && each[other] !== 0);
      if (voters.some((each) => Math.abs(each[other]) <= Math.abs(each[axis]))) break;
      if (voters.length > 0) place = i;
    }
    innermostFirst.splice(place, 0, axis);
  }
  return innermostFirst.reverse();
}

/** The same elements in another shape, or undefined if no strides can reach them in order. */
export function reshaped(layout: Layout, shape: Shape): Layout | undefined {
  if (sizeOf(shape) <= 1) return { ...rowMajor(shape), offset: layout.offset };
  // Neighbouring axes that step as one form a run. A new axis must lie within a run.
  const runs: { size: number; stride: number }[] = [];
  for (const [axis, size] of layout.shape.entries()) {
    const [last, stride] = [runs.at(-1), layout.strides[axis]];
    if (size === 1) continue;
    if (last?.stride === size * stride) Object.assign(last, { size: last.size * size, stride });
    else runs.push({ size, stride });
  }
  const strides = [];
  for (const size of shape) {
    const [run = { size: 1, stride: 1 }] = runs;
    if (run.size % size !== 0) return undefined;
    run.size /= size;
    strides.push(run.size * run.stride);
    if (run.size === 1) runs.shift();
  }
  return { offset: layout.offset, shape, strides };
}

/** The layout repeated to fill `shape`, or undefined if it does not fit. */
export function stretched({ offset, shape: own, strides }: Layout, shape: Shape): Layout | undefined {
  const extra = shape.length - own.length;
  if (own.some((size, axis) => size !== 1 && size !== shape[axis + extra])) return undefined;
  return {
    offset,
    shape,
    strides: shape.map((_, axis) => ((own[axis - extra] ?? 1) === 1 ? 0 : strides[axis - extra])),
  };
}

export function broadcastShape(shapes: Shape[]): Shape {
  const longest = shapes.reduce((a, b) => (b.length > a.length ? b : a), []);
  const extra = (shape: Shape) => longest.length - shape.length;
  if (shapes.every((shape) => shape.every((size, axis) => size === longest[axis + extra(shape)])))
    return longest;
  const rank = longest.length;
  return Array.from({ length: rank }, (_, axis) => {
    const [size = 1, other] = new Set(
      shapes.map((shape) => shape[axis - rank + shape.length] ?? 1).filter((each) => each !== 1),
    );
    if (other === undefined) return size;
    return raise(
      "ValueError",
      `operands could not be broadcast together with shapes ${shapes.map(shapeText).join(" ")} `,
    );
  });
}

/** An axis counted from the start. */
export function axisIn(axis: number, rank: number): number {
  if (axis < -rank || axis >= rank)
    raise("ValueError", `axis ${axis} is out of bounds for array of dimension ${rank}`);
  return axis < 0 ? axis + rank : axis;
}
