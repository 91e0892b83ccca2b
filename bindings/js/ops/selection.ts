// Views and gathers of plain tensors. Copying a large input into the engine would cost far more than a few of its
// rows, so the engine only checks the call and says which elements it selects, and those are copied from here.
import { ARRAY_TYPES, type TensorData } from "../base/dtype.ts";
import { SELECTION } from "../engine/abi.ts";
import { readInt, readInts } from "../engine/memory.ts";
import { stage, staging } from "../engine/staging.ts";
import { placeOfAttribute } from "../graph/settings.ts";
import { allocateData, shapeOfValue, toTensor } from "../values/flatten.ts";
import type { Shape } from "../values/shape.ts";
import { makeTensor, type Tensor } from "../values/tensor.ts";
import { readType } from "../values/transfer.ts";
import { type Call, callEngine, elementsOf, inputName } from "./at-once.ts";

/** Copying fewer elements into the engine costs less than asking it. */
const LEAST_INPUT = 1024;
/** From this many elements, one call to set() is quicker than a loop. */
const LONG_RUN = 64;
/** The engine is quicker on short runs, where the result has more than this share of the input. */
const LARGE_SHARE = 1 / 8;

/** The places along one axis of a result: evenly spaced in the input, or wherever its indices say. */
interface Axis {
  count: number;
  stride: number;
  indices?: Int32Array;
}

/** From `offset`, each place of the axes starts a run of neighbouring elements. */
interface Selection {
  offset: number;
  axes: Axis[];
  run: number;
}

const product = (sizes: Shape): number => sizes.reduce((total, size) => total * size, 1);

function ofView(shape: Shape, strides: number[], offset: number): Selection {
  const axes = shape
    .map((count, axis) => ({ count, stride: strides[axis] }))
    .filter(({ count }) => count > 1);
  let run = 1;
  while (axes.at(-1)?.stride === run) run *= (axes.pop() as Axis).count;
  return { offset, axes, run };
}

function ofGather(table: Shape, along: number, { data }: Tensor): Selection {
  const axis = along < 0 ? along + table.length : along;
  const [length, run] = [table[axis], product(table.slice(axis + 1))];
  const indices = new Int32Array(data.length);
  for (let at = 0; at < data.length; at++) indices[at] = Number(data[at]) + (data[at] < 0 ? length : 0);
  const outer = { count: product(table.slice(0, axis)), stride: length * run };
  return { offset: 0, axes: [outer, { count: indices.length, stride: run, indices }], run };
}

/** The same memory as whole numbers, so that one loop serves every dtype and leaves a NaN's bits alone. */
function wordsOf({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT }: TensorData): Int32Array | Uint8Array {
  if (BYTES_PER_ELEMENT < 4) return new Uint8Array(buffer, byteOffset, byteLength);
  return new Int32Array(buffer, byteOffset, byteLength / 4);
}

function copySelection({ offset, axes, run }: Selection, source: TensorData, target: TensorData): void {
  const [from, to] = [wordsOf(source), wordsOf(target)];
  const width = from.length / source.length;
  const words = run * width;
  const copyAxis = (axis: number, start: number, filled: number): number => {
    const { count, stride, indices } = axes[axis] ?? { count: 1, stride: 0 };
    let end = filled;
    for (let place = 0; place < count; place++) {
      const first = start + (indices ? indices[place] : place) * stride * width;
      if (axis + 1 < axes.length) {
        end = copyAxis(axis + 1, first, end);
        continue;
      }
      if (run >= LONG_RUN) to.set(from.subarray(first, first + words), end);
      else for (let word = 0; word < words; word++) to[end + word] = from[first + word];
      end += words;
    }
    return end;
  };
  copyAxis(0, offset * width, 0);
}

/** The result of a call that selects from its first input, or undefined where the engine had better compute it. */
export function selectInPlace(call: Call): Tensor | undefined {
  const { signature, inputs, dtypes, attributes } = call;
  const { kind } = signature;
  const source = signature.form === "view" || kind === "gather" ? elementsOf(inputs[0]) : undefined;
  if (!source || source.length < LEAST_INPUT) return undefined;

  const what = `The result of ${kind}`;
  const indices = kind === "gather" && toTensor(inputs[1], dtypes[1], inputName(kind, inputs, 1));
  const [shape, strides, offset] = staging(() => {
    const answer = stage(SELECTION.SIZE);
    callEngine("lg_select", indices ? { ...call, inputs: [inputs[0], indices] } : call, answer);
    const sizes = readType(answer).shape as Shape;
    return [sizes, readInts(answer + SELECTION.strides, sizes.length), readInt(answer + SELECTION.offset)];
  });
  const selection = indices
    ? ofGather(shapeOfValue(inputs[0], what), attributes[placeOfAttribute(kind, "axis")], indices)
    : ofView(shape, strides, offset);
  const count = product(shape);
  if (selection.run < LONG_RUN && count > LARGE_SHARE * source.length) return undefined;

  const [dtype] = dtypes;
  if (count === 0) return makeTensor(allocateData(shape, dtype, what), shape, dtype);
  // Bytes may hold more than 0 and 1, and arrays such as Int16Array have no dtype of their own.
  if (dtype === "bool" || !(source instanceof ARRAY_TYPES[dtype])) {
    const selected = new globalThis[source[Symbol.toStringTag]](count);
    copySelection(selection, source, selected);
    return makeTensor(toTensor(selected, dtype, what).data, shape, dtype);
  }
  if (selection.axes.length === 0) {
    return makeTensor(
      allocateData(shape, dtype, what, source.subarray(offset, offset + count)),
      shape,
      dtype,
    );
  }
  const data = allocateData(shape, dtype, what);
  copySelection(selection, source, data);
  return makeTensor(data, shape, dtype);
}
