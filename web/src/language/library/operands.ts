// The engine never mixes dtypes, and NumPy always does. This file casts arrays to bridge the two.

import type { OpDefinition } from "../catalogue.ts";
import { isNumeric, sequenceOf, type Value } from "../python/values.ts";
import {
  asTensor,
  type DType,
  isFloat,
  naturalDtype,
  nodeOf,
  tensorOf,
  toJs,
  toPlain,
  widest,
} from "./convert.ts";
import type { Engine } from "./engine.ts";

export interface Operand {
  parameter: string;
  value: Value;
}

function rankOf(value: Value): number | undefined {
  const items = sequenceOf(value);
  if (items) return 1 + (rankOf(items[0] ?? 0) ?? 0);
  return isNumeric(value) ? 0 : (tensorOf(value) ?? nodeOf(value))?.shape?.length;
}

/** Whether an operand's dtype is its own affair, and not the one that the op's values share. */
function isApart({ kind, parameters }: OpDefinition, { parameter, value }: Operand, first: Value): boolean {
  const index = parameters
    .filter(({ takes }) => takes !== "value")
    .findIndex(({ name }) => name === parameter);
  const role = kind?.inputs[index]?.role ?? "value";
  if (role === "labels") return rankOf(value) !== rankOf(first);
  return role !== "value" || parameter === "sparse" || (kind?.flags.includes("orders") ?? false);
}

/** The dtype that NumPy computes in. A plain number does not widen an array of its kind. */
export function promoted(values: Value[]): DType {
  const arrays = values.filter((value) => !isNumeric(value));
  const dtype = widest((arrays.length > 0 ? arrays : values).map(naturalDtype));
  if (isFloat(dtype)) return dtype;
  if (values.some((value) => typeof value === "number")) return "float64";
  return dtype === "bool" && values.some((value) => typeof value === "bigint") ? "int64" : dtype;
}

function commonDtype(op: OpDefinition, values: Value[]): DType {
  const dtype = promoted(values);
  const taken = op.kind?.dtypes ?? [];
  if (taken.includes(dtype)) return dtype;
  if (dtype === "bool" && taken.includes("int64")) return "int64";
  return taken.includes("float64") ? "float64" : dtype;
}

/** The operands as the package takes them. `others` are the op's remaining arguments. */
export function prepareOperands(
  engine: Engine,
  op: OpDefinition,
  operands: Operand[],
  others: Value[],
): unknown[] {
  const first = operands[0]?.value ?? null;
  const standsApart = (operand: Operand) => isApart(op, operand, first);
  const values = operands.filter((operand) => !standsApart(operand)).map(({ value }) => value);
  const inGraph = operands.some(({ value }) => nodeOf(value)) || op.needsGraph;
  const bounds = op.name === "clip" ? others.filter(isNumeric) : [];
  const sparse = op.name === "sparse_matmul" ? (toJs(first) as { dtype?: DType } | null)?.dtype : undefined;
  const target =
    sparse ??
    (inGraph
      ? (values.map(nodeOf).find(Boolean)?.dtype ?? engine.settings.dtype)
      : commonDtype(op, [...values, ...bounds]));
  const typedNumber = values.every(isNumeric) ? operands.find((operand) => !standsApart(operand)) : undefined;

  return operands.map((operand) => {
    const { value } = operand;
    const tensor = tensorOf(value);
    if (nodeOf(value) || operand.parameter === "sparse") return toJs(value);
    if (standsApart(operand)) return inGraph || tensor ? (tensor ?? toPlain(value)) : asTensor(engine, value);
    if (isNumeric(value) && (inGraph || operand !== typedNumber)) {
      return typeof value === "boolean" && target !== "bool" ? Number(value) : toJs(value);
    }
    if (!inGraph) return asTensor(engine, value, target);
    if (!tensor) return toPlain(value);
    // Fractions are never cut to fit an integer node: the engine's error says to cast.
    const lossless = isFloat(target) || (!isFloat(tensor.dtype) && target !== "bool");
    return lossless ? asTensor(engine, value, target) : tensor;
  });
}
