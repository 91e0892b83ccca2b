// Reading what a layer is called on.
import { type DType, isFloat } from "../base/dtype.ts";
import { LazygradError, show, showShape } from "../base/errors.ts";
import { constant, Node, type Operand, type PartialShape, type Size } from "../index.ts";
import { ownDtype } from "../values/flatten.ts";

/** A node, or a value as a constant. Plain numbers take `dtype`. */
export function asNode(operand: Operand, dtype?: DType): Node {
  return operand instanceof Node ? operand : constant(operand, { dtype: ownDtype(operand) ?? dtype });
}

/** The sizes of all but the last `dropped` axes: numbers where they are known, and otherwise nodes. */
export function leadingSizes(x: Node, dropped: number): Size[] {
  return (x.shape as PartialShape).slice(0, -dropped).map((size, axis) => size ?? x.shapeOf().gather(axis));
}

/** The size of the last axis, which decides the shapes of a layer's variables. `axes` names those that x must have. */
export function widthOf(x: Node, owner: string, axes: string[] = ["features"]): number {
  const { name, dtype, shape } = x;
  if (!isFloat(dtype)) {
    const message = `${owner} needs floats, but ${show(name)} is ${dtype}. Convert it with cast().`;
    throw new LazygradError("dtype", message, { node: x });
  }
  const width = shape?.at(-1);
  if (shape && shape.length >= axes.length && typeof width === "number") return width;
  const needed = `[..., ${axes.join(", ")}] with a known last size`;
  throw new LazygradError("shape", `${owner} needs ${needed}, but ${show(name)} is ${showShape(shape)}.`, {
    node: x,
  });
}
