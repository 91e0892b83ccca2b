// The one road from an op's arguments to the engine: a new node if any input is one, else a tensor now.

import type { DType, FloatDType } from "../base/dtype.ts";
import { LazygradError } from "../base/errors.ts";
import { TENSOR } from "../engine/abi.ts";
import { checkStatus } from "../engine/failure.ts";
import { engine } from "../engine/instance.ts";
import { readUnsigned } from "../engine/memory.ts";
import { freeLater, stage, stageDoubles, stageInts, stageText, staging } from "../engine/staging.ts";
import { addConstant, building, graphAmong } from "../graph/building.ts";
import { defaultFloat, defaultGraph } from "../graph/default-graph.ts";
import type { Graph } from "../graph/graph.ts";
import { Node } from "../graph/graph.ts";
import { idIn } from "../graph/membership.ts";
import { ownDtype, plainDtype, toTensor } from "../values/flatten.ts";
import { SparseTensor } from "../values/sparse.ts";
import type { Tensor } from "../values/tensor.ts";
import { readTensor, writeTensor } from "../values/transfer.ts";

/**
 * A letter for each input, the last one repeating, that decides the dtype of a plain value there: "v" is a
 * value, which takes the dtype of those it meets; "i" an index; "c" a condition; "l" is read for its shape.
 */
export type Roles = string;

let widened = false;

/** While `fn` runs, ops read float32 tensors as float64, so those that a defineOp holds follow a gradient check. */
export function withWidenedTensors<T>(fn: () => T): T {
  widened = true;
  try {
    return fn();
  } finally {
    widened = false;
  }
}

/** The dtype that an operand brings with it. A plain value has none. */
export function dtypeOf(operand: unknown): DType | undefined {
  return operand instanceof Node || operand instanceof SparseTensor ? operand.dtype : ownDtype(operand);
}

/** The dtype of plain numbers that meet no other, in an op with these inputs. */
export function floatAmong(inputs: readonly unknown[]): FloatDType {
  return graphAmong(inputs)?.dtype ?? defaultFloat();
}

export function inputName(kind: string, inputs: readonly unknown[], index: number): string {
  return inputs.length === 1 ? `The input of ${kind}` : `Input ${index + 1} of ${kind}`;
}

function checkTruthValues(value: unknown, what: string): void {
  const odd = (toTensor(value, "float64", what).data as Float64Array).find(
    (item) => item !== 0 && item !== 1,
  );
  if (odd === undefined) return;
  throw new LazygradError(
    "dtype",
    `${what} has ${odd}, but must be bool here. Write true or false, or use cast().`,
  );
}

/** The dtype that each input is given to the engine as. */
export function inputDtypes(kind: string, inputs: readonly unknown[], roles: Roles): DType[] {
  const own = inputs.map(dtypeOf);
  if (!own.includes(undefined)) return own as DType[];
  const roleAt = (index: number): string => roles[Math.min(index, roles.length - 1)];
  const plain = inputs.filter((_, index) => own[index] === undefined && roleAt(index) === "v");
  let shared =
    own.find((dtype, index) => dtype && roleAt(index) === "v") ??
    own.find((dtype, index) => dtype && dtype !== "bool" && roleAt(index) === "l");
  return inputs.map((input, index) => {
    if (own[index] !== undefined) return own[index];
    const what = inputName(kind, inputs, index);
    const role = roleAt(index);
    if (role === "i") return plainDtype([input], "int32", what);
    if (role === "l") return plainDtype([input], floatAmong(inputs), what);
    if (role === "v") shared ??= plainDtype(plain, floatAmong(inputs), `An input of ${kind}`);
    const dtype = role === "c" ? "bool" : (shared as DType);
    if (dtype === "bool") checkTruthValues(input, what);
    return dtype;
  });
}

/** The ids of the inputs, with a new constant for each value. Call it inside building(). */
export function inputIds(graph: Graph, kind: string, inputs: readonly unknown[], roles: Roles): number[] {
  if (inputs.every((input) => input instanceof Node)) return inputs.map((input) => idIn(graph, input));
  const dtypes = inputDtypes(kind, inputs, roles);
  return inputs.map((input, index) => {
    if (input instanceof Node) return idIn(graph, input);
    return addConstant(graph, input, dtypes[index], inputName(kind, inputs, index)).id;
  });
}

/** Adds a node of any kind in docs/kinds.md, even if no input is a node. */
export function addNode(
  kind: string,
  inputs: readonly unknown[],
  attributes: readonly number[] = [],
  roles: Roles = "v",
  graph: Graph = graphAmong(inputs) ?? defaultGraph(),
): Node {
  return building(graph, () => {
    const ids = stageInts(inputIds(graph, kind, inputs, roles));
    const numbers = stageDoubles(attributes);
    const id = engine().lg_apply(
      graph.pointer,
      stageText(kind),
      ids,
      inputs.length,
      numbers,
      attributes.length,
    );
    return graph.nodeAt(id);
  });
}

function compute(
  kind: string,
  inputs: readonly unknown[],
  attributes: readonly number[],
  roles: Roles,
): Tensor {
  const dtypes = inputDtypes(kind, inputs, roles).map((dtype) =>
    widened && dtype === "float32" ? "float64" : dtype,
  );
  return staging(() => {
    const tensors = stage(TENSOR.SIZE * inputs.length);
    for (let index = 0; index < inputs.length; index++) {
      writeTensor(
        tensors + TENSOR.SIZE * index,
        inputs[index],
        dtypes[index],
        inputName(kind, inputs, index),
      );
    }
    const result = stage(TENSOR.SIZE);
    const numbers = stageDoubles(attributes);
    checkStatus(
      engine().lg_compute(stageText(kind), tensors, inputs.length, numbers, attributes.length, result),
    );
    freeLater(readUnsigned(result + TENSOR.data));
    return readTensor(result) as Tensor;
  });
}

/** Applies any pure kind in docs/kinds.md. */
export function apply(
  kind: string,
  inputs: readonly unknown[],
  attributes: readonly number[] = [],
  roles: Roles = "v",
): Node | Tensor {
  const graph = graphAmong(inputs);
  return graph ? addNode(kind, inputs, attributes, roles, graph) : compute(kind, inputs, attributes, roles);
}
