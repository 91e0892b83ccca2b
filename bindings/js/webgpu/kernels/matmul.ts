// The matrix product, by NumPy's rules.
import { axesOf, broadcast, sizeOf, type View } from "../views.ts";
import { sumOfOffsets } from "../wgsl/shader.ts";
import type { Job, Kernels } from "./job.ts";
import { type Factor, multiply } from "./product.ts";

/** `view` is [...batches, ...lines, k], and the first `batchRank` axes are the batches. */
function factorOf(name: string, view: View, batchRank: number): Factor {
  const last = view.shape.length - 1;
  const parts = {
    batch: axesOf(view, (axis) => axis < batchRank),
    line: axesOf(view, (axis) => axis >= batchRank && axis < last),
    k: axesOf(view, (axis) => axis === last),
  };
  return {
    element(shader) {
      const offsets = Object.entries(parts).map(([index, axes]) =>
        shader.offsets(`${name}_${index}`, axes)(index),
      );
      return `return ${shader.load(name, view)(sumOfOffsets(...offsets))};`;
    },
    runsAlongK: view.strides[last] === 1,
  };
}

/** As [..., lines, k]. A vector is one line. */
function asLines(view: View, isTurned: boolean): View {
  const { shape, strides } = view;
  if (shape.length === 1) return { ...view, shape: [1, ...shape], strides: [0, ...strides] };
  const turned = (list: readonly number[]) => [...list.slice(0, -2), ...list.slice(-2).reverse()];
  return isTurned ? { ...view, shape: turned(shape), strides: turned(strides) } : view;
}

function matmul(job: Job): void {
  const [a, b] = job.inputs.map((input, side) => asLines(input, side === 1));
  const batch = job.outputs[0].shape.slice(0, Math.max(a.shape.length, b.shape.length) - 2);
  const [left, right] = [a, b].map((view) => broadcast(view, [...batch, ...view.shape.slice(-2)]));
  const [[rows, inner], [columns]] = [a.shape.slice(-2), b.shape.slice(-2)];
  // Where one matrix serves the whole batch, the rows of all batches make one tall product, with fuller tiles.
  const isShared = sizeOf(b.shape.slice(0, -2)) === 1;
  multiply(job, {
    batches: isShared ? 1 : sizeOf(batch),
    rows: isShared ? sizeOf(batch) * rows : rows,
    columns,
    inner,
    left: factorOf("lhs", left, isShared ? 0 : batch.length),
    right: factorOf("rhs", right, batch.length),
  });
}

export const MATMUL: Kernels = { matmul: { run: matmul, readsStrides: true, takesEpilogue: true } };
