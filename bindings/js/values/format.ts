// Tensors as text.

import type { DType, TensorData } from "../base/dtype.ts";
import { elementAt, type Scalar } from "../base/dtype.ts";
import { showShape } from "../base/errors.ts";
import type { Shape } from "./shape.ts";
import { countElements } from "./shape.ts";

const MOST_SHOWN = 200;
const EDGE_ITEMS = 3;

/** The fewest digits that still name the same float32: 0.1, not 0.10000000149011612. */
function shortestFloat32(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number(value.toPrecision(9));
}

function formatElement(element: Scalar, dtype: DType): string {
  if (Object.is(element, -0)) return "-0";
  return String(dtype === "float32" ? shortestFloat32(element as number) : element);
}

export function formatTensor(tensor: { data: TensorData; dtype: DType; shape: Shape }): string {
  const { shape } = tensor;
  const [size, rank] = [countElements(shape, tensor.dtype, "A tensor"), shape.length];
  let shown = 0;
  const format = (axis: number, start: number, span: number): string => {
    if (axis === rank) {
      shown++;
      return formatElement(elementAt(tensor, start), tensor.dtype);
    }
    const stride = span / shape[axis];
    const parts: string[] = [];
    for (let index = 0; index < shape[axis]; index++) {
      if (shown > 2 * MOST_SHOWN) {
        parts.push("...");
        break;
      }
      if (size > MOST_SHOWN && index === EDGE_ITEMS && shape[axis] > 2 * EDGE_ITEMS) {
        parts.push("...");
        index = shape[axis] - EDGE_ITEMS;
      }
      parts.push(format(axis + 1, start + index * stride, stride));
    }
    return `[${parts.join(axis === rank - 1 ? ", " : `,\n${" ".repeat(axis + 1)}`)}]`;
  };
  const body = size === 0 ? "[]" : format(0, 0, size);
  return `Tensor(${tensor.dtype} ${showShape(shape)})${body.includes("\n") ? "\n" : " "}${body}`;
}
