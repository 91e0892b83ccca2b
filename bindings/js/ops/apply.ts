// The one road from an op's arguments to the engine: a new node if any input is one, else a tensor now.

import type { DType, FloatDType } from "../base/dtype.ts";
import { isFloat } from "../base/dtype.ts";
import { LazygradError } from "../base/errors.ts";
import { engine } from "../engine/instance.ts";
import { type Role, type Signature, signatureOf } from "../engine/signatures.ts";
import { stageDoubles, stageInts, stageText } from "../engine/staging.ts";
import { addConstant, building, graphAmong } from "../graph/building.ts";
import { defaultFloat, defaultGraph } from "../graph/default-graph.ts";
import type { Graph } from "../graph/graph.ts";
import { Node } from "../graph/graph.ts";
import { idIn } from "../graph/membership.ts";
import { listSettings, type Settings } from "../graph/settings.ts";
import { ownDtype, plainDtype, shapeOfValue, toTensor } from "../values/flatten.ts";
import { SparseTensor } from "../values/sparse.ts";
import type { Tensor } from "../values/tensor.ts";
import { type Call, computeInEngine, inputName } from "./at-once.ts";
import { selectInPlace } from "./selection.ts";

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

/** Labels with no dtype to say whether they are classes or probabilities say it by their rank. */
function areClasses(kind: string, inputs: readonly unknown[], index: number): boolean {
  const dtype = dtypeOf(inputs[index]);
  if (dtype !== undefined) return !isFloat(dtype);
  const [logits] = inputs;
  const shape = logits instanceof Node ? logits.shape : shapeOfValue(logits, inputName(kind, inputs, 0));
  return shapeOfValue(inputs[index], inputName(kind, inputs, index)).length < (shape?.length ?? 2);
}

function isBool(input: unknown, what: string): boolean {
  return (dtypeOf(input) ?? plainDtype([input], "float32", what)) === "bool";
}

/** The role that decides the dtype of a plain value at each input. */
function rolesOf(kind: string, inputs: readonly unknown[], signature: Signature | undefined): Role[] {
  const takesOnlyBool = signature?.dtypes.length === 1 && signature.dtypes[0] === "bool";
  return inputs.map((_, index) => {
    const role = signature?.inputs[signature.variadic ? 0 : index]?.role ?? "indices";
    if (role === "labels") return areClasses(kind, inputs, index) ? "indices" : "value";
    if (role === "mask") return isBool(inputs[index], inputName(kind, inputs, index)) ? "condition" : "value";
    return role === "value" && takesOnlyBool ? "condition" : role;
  });
}

/** The dtype that each input is given to the engine as. A plain value takes that of the values it meets. */
export function inputDtypes(kind: string, inputs: readonly unknown[], signature?: Signature): DType[] {
  const own = inputs.map(dtypeOf);
  if (!own.includes(undefined)) return own as DType[];
  const roles = rolesOf(kind, inputs, signature ?? signatureOf(kind));
  let shared =
    own.find((dtype, index) => dtype && roles[index] === "value") ??
    own.find((dtype, index) => dtype && dtype !== "bool" && roles[index] === "like");
  return inputs.map((input, index) => {
    if (own[index] !== undefined) return own[index];
    const what = inputName(kind, inputs, index);
    const role = roles[index];
    if (role === "indices") return plainDtype([input], "int32", what);
    if (role === "like") return plainDtype([input], floatAmong(inputs), what);
    if (role === "value" && !shared) {
      const plain = inputs.filter((_, other) => own[other] === undefined && roles[other] === "value");
      shared = plainDtype(plain, floatAmong(inputs), `An input of ${kind}`);
    }
    const dtype = role === "condition" ? "bool" : (shared as DType);
    if (dtype === "bool") checkTruthValues(input, what);
    return dtype;
  });
}

/** For an op that is applied many times to one input: a plain value as a tensor, so that it is read only once. */
export function readOnce(kind: string, x: unknown): unknown {
  if (!Array.isArray(x)) return x;
  return toTensor(x, inputDtypes(kind, [x])[0], inputName(kind, [x], 0));
}

/** The ids of the inputs, with a new constant for each value. Call it inside building(). */
export function inputIds(
  graph: Graph,
  kind: string,
  inputs: readonly unknown[],
  signature?: Signature,
): number[] {
  if (inputs.every((input) => input instanceof Node)) return inputs.map((input) => idIn(graph, input));
  const dtypes = inputDtypes(kind, inputs, signature);
  return inputs.map((input, index) => {
    if (input instanceof Node) return idIn(graph, input);
    return addConstant(graph, input, dtypes[index], inputName(kind, inputs, index)).id;
  });
}

/** As addNode(), with the attributes as the engine lists them, and any size inputs among the inputs. */
export function addListedNode(kind: string, inputs: readonly unknown[], attributes: readonly number[]): Node {
  const graph = graphAmong(inputs) ?? defaultGraph();
  return building(graph, () => {
    const ids = stageInts(inputIds(graph, kind, inputs));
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

/** Adds a node of any kind in docs/kinds.md, even if no input is a node. */
export function addNode(kind: string, inputs: readonly unknown[], settings?: Settings): Node {
  if (!settings) return addListedNode(kind, inputs, []);
  const { numbers, sizeInputs } = listSettings(kind, settings);
  return addListedNode(kind, sizeInputs.length ? [...inputs, ...sizeInputs] : inputs, numbers);
}

function callOf(kind: string, inputs: readonly unknown[], attributes: readonly number[]): Call {
  const signature = signatureOf(kind) as Signature;
  const dtypes = inputDtypes(kind, inputs, signature).map((dtype) =>
    widened && dtype === "float32" ? "float64" : dtype,
  );
  return { signature, inputs, dtypes, attributes };
}

function compute(kind: string, inputs: readonly unknown[], attributes: readonly number[]): Tensor {
  const call = callOf(kind, inputs, attributes);
  return selectInPlace(call) ?? computeInEngine(call)[0];
}

/** Applies any pure kind in docs/kinds.md. */
export function apply(kind: string, inputs: readonly unknown[], settings?: Settings): Node | Tensor {
  if (graphAmong(inputs)) return addNode(kind, inputs, settings);
  if (!settings) return compute(kind, inputs, []);
  const { numbers, sizeInputs } = listSettings(kind, settings);
  if (sizeInputs.length > 0) return addListedNode(kind, [...inputs, ...sizeInputs], numbers);
  return compute(kind, inputs, numbers);
}

/** As apply(), for a kind with several outputs, which it gives by their names. */
export function applySeveral(
  kind: string,
  inputs: readonly unknown[],
  settings: Settings,
): Record<string, Node | Tensor> {
  const { outputs } = signatureOf(kind) as Signature;
  const { numbers, sizeInputs } = listSettings(kind, settings);
  const graph = graphAmong([...inputs, ...sizeInputs]);
  const results = graph
    ? building(graph, () => {
        const whole = addListedNode(kind, [...inputs, ...sizeInputs], numbers);
        return outputs.map((_, index) => addNode("output", [whole], { index }));
      })
    : computeInEngine(callOf(kind, inputs, numbers));
  return Object.fromEntries(outputs.map((name, index) => [name, results[index]]));
}
