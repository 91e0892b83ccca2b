// What the GPU's plans ask of the engine: single ops, given exactly as a schedule lists them.
import type { DType } from "../base/dtype.ts";
import { FEED, type Pointer, SELECTION, TENSOR } from "../engine/abi.ts";
import { checkStatus, engineError } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { readInt, readInts, readUnsigned, writeInt } from "../engine/memory.ts";
import { signatureOf } from "../engine/signatures.ts";
import { freeLater, stage, stageDoubles, stageText, staging } from "../engine/staging.ts";
import type { Graph, Node } from "../graph/graph.ts";
import { type FlatFeeds, stageFeeds } from "../session/feeds.ts";
import type { Step } from "../session/schedule.ts";
import type { Shape } from "../values/shape.ts";
import { SparseTensor } from "../values/sparse.ts";
import { Tensor } from "../values/tensor.ts";
import { readTensor, writeTensor, writeType } from "../values/transfer.ts";
import { bytesOf } from "./views.ts";

export type Value = Tensor | SparseTensor;

/** Stands for an input that is read only for its shape. */
export interface Type {
  dtype: DType;
  shape: Shape;
}

function stageInputs(inputs: readonly Type[]): Pointer {
  const first = stage(TENSOR.SIZE * inputs.length);
  for (const [index, input] of inputs.entries()) {
    const at = first + TENSOR.SIZE * index;
    writeType(at, input.dtype, input.shape);
    writeInt(at + TENSOR.data, 0);
    if (input instanceof Tensor || input instanceof SparseTensor)
      writeTensor(at, input, input.dtype, "An input");
  }
  return first;
}

function call(
  entry: "lg_compute" | "lg_select",
  kind: string,
  inputs: readonly Type[],
  attributes: number[],
  out: Pointer,
) {
  const [name, tensors, numbers] = [stageText(kind), stageInputs(inputs), stageDoubles(attributes)];
  checkStatus(engine()[entry](name, tensors, inputs.length, numbers, attributes.length, out));
}

/** Each output of a built-in op. */
export function compute(kind: string, inputs: readonly Type[], attributes: number[] = []): Tensor[] {
  return staging(() => {
    const length = signatureOf(kind)?.outputs.length || 1;
    const first = stage(TENSOR.SIZE * length);
    call("lg_compute", kind, inputs, attributes, first);
    const outputs = Array.from({ length }, (_, index) => first + TENSOR.SIZE * index);
    for (const output of outputs) freeLater(readUnsigned(output + TENSOR.data));
    return outputs.map((output) => readTensor(output) as Tensor);
  });
}

/** Where a view op finds its elements in a contiguous input. */
export function select(
  kind: string,
  input: Type,
  attributes: number[],
): { strides: number[]; offset: number } {
  return staging(() => {
    const out = stage(SELECTION.SIZE);
    call("lg_select", kind, [input], attributes, out);
    return {
      strides: readInts(out + SELECTION.strides, input.shape.length),
      offset: readInt(out + SELECTION.offset),
    };
  });
}

/** The result of a node that defineOp() made. */
export function computeCustom({ graph, id }: Node, inputs: readonly Type[], result: Type): Tensor {
  return staging(() => {
    const out = stageInputs([{ dtype: result.dtype, shape: result.shape }]);
    const data = stage(bytesOf(result.dtype, result.shape));
    writeInt(out + TENSOR.data, data);
    const tensors = stageInputs(inputs);
    checkStatus(engine().lg_js_run_custom(graph.pointer, id, tensors, inputs.length, out));
    return readTensor(out) as Tensor;
  });
}

/** The error that the CPU gives for an element that is out of bounds. */
export function complaintAbout(
  { complaint, most }: Step["bounds"],
  element: number,
  position: number,
): Error {
  engine().lg_js_complain(complaint, element, position, most);
  return engineError();
}

/** Copies of the feeds, converted to their nodes' dtypes. */
export function readFeeds(graph: Graph, feeds: FlatFeeds): Value[] {
  return staging(() => {
    const first = stageFeeds(graph, feeds);
    return feeds.nodes.map((_, index) => readTensor(first + FEED.SIZE * index + FEED.value) as Value);
  });
}
