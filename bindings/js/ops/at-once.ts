// An op on plain tensors: its inputs are copied into the engine, and its result back out.

import type { DType, TensorData } from "../base/dtype.ts";
import { dtypeOfArray } from "../base/dtype.ts";
import { type Pointer, TENSOR } from "../engine/abi.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { readUnsigned, writeInt } from "../engine/memory.ts";
import type { Signature } from "../engine/signatures.ts";
import { freeLater, stage, stageDoubles, stageText, staging } from "../engine/staging.ts";
import { shapeOfValue } from "../values/flatten.ts";
import { SparseTensor } from "../values/sparse.ts";
import { Tensor } from "../values/tensor.ts";
import { readTensor, writeTensor, writeType } from "../values/transfer.ts";

export interface Call {
  signature: Signature;
  inputs: readonly unknown[];
  /** What each input is given to the engine as. */
  dtypes: readonly DType[];
  attributes: readonly number[];
}

export function inputName(kind: string, inputs: readonly unknown[], index: number): string {
  return inputs.length === 1 ? `The input of ${kind}` : `Input ${index + 1} of ${kind}`;
}

/** The elements of a tensor or a typed array. Other values, which may be ragged or not numbers, must be read. */
export function elementsOf(value: unknown): TensorData | undefined {
  if (value instanceof Tensor) return value.data.length === value.size ? value.data : undefined;
  return dtypeOfArray(value) && (value as TensorData);
}

/** Calls the engine inside staging(). Inputs that it does not read go as their types alone. */
export function callEngine(entry: "lg_compute" | "lg_select", call: Call, out: Pointer): void {
  const { signature, inputs, dtypes, attributes } = call;
  const tensors = stage(TENSOR.SIZE * inputs.length);
  for (let index = 0; index < inputs.length; index++) {
    const [input, address] = [inputs[index], tensors + TENSOR.SIZE * index];
    const what = inputName(signature.kind, inputs, index);
    const unread = signature.inputs[index]?.role === "like" || (entry === "lg_select" && index === 0);
    const sparse = input instanceof SparseTensor;
    if (unread && (sparse ? input.nnz : elementsOf(input)?.length)) {
      writeType(address, dtypes[index], sparse ? input.shape : shapeOfValue(input, what), sparse);
      writeInt(address + TENSOR.data, 0);
    } else {
      writeTensor(address, input, dtypes[index], what);
    }
  }
  const [kind, numbers] = [stageText(signature.kind), stageDoubles(attributes)];
  checkStatus(engine()[entry](kind, tensors, inputs.length, numbers, attributes.length, out));
}

/** A tensor for each of the op's outputs. */
export function computeInEngine(call: Call): Tensor[] {
  return staging(() => {
    const count = call.signature.outputs.length || 1;
    const results = [stage(TENSOR.SIZE * count)];
    while (results.length < count) results.push(results[0] + TENSOR.SIZE * results.length);
    callEngine("lg_compute", call, results[0]);
    for (const result of results) freeLater(readUnsigned(result + TENSOR.data));
    return results.map((result) => readTensor(result) as Tensor);
  });
}
