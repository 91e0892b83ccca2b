import { SparseTensor, type Tensor } from "lazygrad";
import { formatNumber } from "./format";
import { BRIEF_SIZE, type Plane, type TensorView } from "./views";

const MAX_PLANES = 16;
const MAX_SIDE = 200;
const MAX_LITERAL_SIZE = 400;

const MAX_DENSIFIED_SIZE = 2 ** 20;

/** A trace gives a sparse node's value as it is stored. It is shown dense, if that is not too large. */
export function shownValue(value: Tensor | SparseTensor | null): Tensor | null {
  if (!(value instanceof SparseTensor)) return value;
  return value.shape[0] * value.shape[1] <= MAX_DENSIFIED_SIZE ? value.toDense() : null;
}

export const numbersOf = (tensor: Tensor): Float64Array =>
  Float64Array.from(tensor.data as ArrayLike<number | bigint>, Number);

function formatItem(tensor: Tensor, index: number, digits: number): string {
  const item = tensor.data[index];
  if (tensor.dtype === "bool") return item ? "True" : "False";
  return tensor.dtype.startsWith("int") ? String(item) : formatNumber(Number(item), digits);
}

/** A small tensor on one line, or null for a larger one. */
export function brief(tensor: Tensor | null): string | null {
  if (!tensor || tensor.size > BRIEF_SIZE) return null;
  if (tensor.rank === 0) return formatItem(tensor, 0, 4);
  const digits = tensor.size > 2 ? 2 : 3;
  return `[${Array.from({ length: tensor.size }, (_, index) => formatItem(tensor, index, digits)).join(", ")}]`;
}

/** The axes to draw down and across. Images and feature maps keep their channels last. */
function faceOf(shape: readonly number[]): [number, number] {
  const isImages = shape.length === 4 && shape[1] === shape[2] && shape[2] !== shape[3];
  return isImages ? [1, 2] : [shape.length - 2, shape.length - 1];
}

function planesOf(tensor: Tensor): Plane[] {
  const shape = tensor.rank < 2 ? [1, tensor.size] : [...tensor.shape];
  const strides = shape.map((_, axis) => shape.slice(axis + 1).reduce((size, length) => size * length, 1));
  const [down, across] = faceOf(shape);
  const [rows, columns] = [Math.min(shape[down], MAX_SIDE), Math.min(shape[across], MAX_SIDE)];
  const count = tensor.size === 0 ? 0 : Math.min(MAX_PLANES, tensor.size / (shape[down] * shape[across]));
  return Array.from({ length: count }, (_, plane) => {
    const place = shape.map(() => ":");
    let offset = 0;
    for (let axis = shape.length - 1, rest = plane; axis >= 0; axis--) {
      if (axis === down || axis === across) continue;
      place[axis] = String(rest % shape[axis]);
      offset += (rest % shape[axis]) * strides[axis];
      rest = Math.floor(rest / shape[axis]);
    }
    const cells = Array.from(
      { length: rows * columns },
      (_, cell) =>
        tensor.data[offset + Math.floor(cell / columns) * strides[down] + (cell % columns) * strides[across]],
    );
    return {
      label: shape.length > 2 ? `[${place.join(", ")}]` : "",
      rows,
      columns,
      values: Float64Array.from(cells, Number),
      exact: tensor.dtype === "int64" ? cells.map(String) : null,
      offset,
      rowStride: strides[down],
      columnStride: strides[across],
    };
  });
}

function literalOf(tensor: Tensor): string {
  const digits = tensor.dtype === "float32" ? 7 : 17;
  const tidy = (_key: string, item: unknown) =>
    Array.isArray(item) ? item : Number(Number(item).toPrecision(digits));
  return JSON.stringify(tensor.toArray(), tidy).replaceAll(",", ", ");
}

export function viewTensor(tensor: Tensor): TensorView {
  let [min, max] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const item of tensor.data) {
    const value = Number(item);
    if (!Number.isFinite(value)) continue;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return {
    shape: [...tensor.shape],
    dtype: tensor.dtype,
    size: tensor.size,
    planes: planesOf(tensor),
    min,
    max,
    literal: tensor.size <= MAX_LITERAL_SIZE ? literalOf(tensor) : null,
  };
}
