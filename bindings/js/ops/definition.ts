// What a defineOp() definition says about a result: its type, and then its value.

import { checkDtype, type DType, isFloat } from "../base/dtype.ts";
import { LazygradError, mustBe, showShape } from "../base/errors.ts";
import { withDefaultFloat } from "../graph/default-graph.ts";
import type { Node } from "../graph/graph.ts";
import { shapeOfValue } from "../values/flatten.ts";
import { checkPartialShape, fitsShape, type PartialShape, type Shape } from "../values/shape.ts";
import type { Tensor, Value } from "../values/tensor.ts";
import type { ValueType } from "../values/transfer.ts";

export interface OpDefinition {
  /** The kind of its nodes. */
  name: string;
  /** Computes the result. It may use ops on tensors, but may not run a session. */
  forward(...inputs: Tensor[]): Value;
  /** Given the gradient `g` of the result, builds that of each of `node.inputs`, or gives null for none. */
  gradient?(g: Node, node: Node): readonly (Node | null)[] | Node | null;
  /** The result's shape; by default the first input's. It is asked only once the ranks are known. */
  shape?(...inputShapes: PartialShape[]): PartialShape | null;
  /** The result's dtype; by default the first input's. */
  dtype?: DType | ((...inputDtypes: DType[]) => DType);
}

type ShapeRule = NonNullable<OpDefinition["shape"]>;

/** Larger than the sizes that rules compare with, and divisible by all up to 10. */
const STAND_IN_SIZE = 5040;

function shapeWithStandIns(rule: ShapeRule, shapes: PartialShape[]): unknown {
  if (!shapes.some((shape) => shape.includes(null))) return undefined;
  try {
    return rule(...shapes.map((shape) => shape.map((size) => size ?? STAND_IN_SIZE)));
  } catch {
    // The rule may refuse a size that nobody gave it. It is asked again with the real one.
    return undefined;
  }
}

/** JavaScript computes with null as 0, so a size counts as known only if a stand-in for null leaves it the same. */
function statedShape(name: string, rule: ShapeRule, shapes: PartialShape[]): PartialShape | null {
  const other = shapeWithStandIns(rule, shapes);
  const stated = rule(...shapes);
  if (stated === undefined) throw mustBe(`The shape of ${name}`, "a list of sizes", stated);
  if (!Array.isArray(stated) || !Array.isArray(other)) return checkPartialShape(stated, name);
  const agreed = stated.map((size, axis) => (Object.is(size, other[axis]) ? size : null));
  return checkPartialShape(agreed, name);
}

export function resultType(
  { name, shape, dtype }: OpDefinition,
  inputs: readonly Omit<ValueType, "sparse">[],
) {
  const shapes = inputs.map((input) => input.shape && [...input.shape]);
  const dtypes = inputs.map((input) => input.dtype as DType);
  const ranked = shapes.every((sizes) => sizes !== null);
  return {
    shape: !shape ? shapes[0] : ranked ? statedShape(name, shape, shapes) : null,
    dtype: checkDtype(typeof dtype === "function" ? dtype(...dtypes) : (dtype ?? dtypes[0]), name),
  };
}

/** The result of `forward`, and its shape, which must fit `declared`. */
export function callForward(
  { name, forward }: OpDefinition,
  inputs: Tensor[],
  declared: PartialShape | null,
): [Value, Shape] {
  // Tensors made inside follow the inputs, which checkGradients() gives in float64.
  const result = withDefaultFloat(inputs.map((input) => input.dtype).find(isFloat), () => forward(...inputs));
  const shape = shapeOfValue(result, `The result of ${name}`);
  if (!fitsShape(shape, declared)) {
    const advice = "If it is right, give defineOp a shape function.";
    const problem = `has shape ${showShape(shape)}, but must have ${showShape(declared)}`;
    throw new LazygradError("shape", `The result of ${name} ${problem}. ${advice}`);
  }
  return [result, shape];
}
