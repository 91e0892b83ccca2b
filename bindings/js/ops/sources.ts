// The nodes that have no inputs.

import { checkBoolean, checkCount, checkName, checkOptions, isRecord } from "../base/arguments.ts";
import { type DType, optionalDtype } from "../base/dtype.ts";
import { LazygradError } from "../base/errors.ts";
import { TYPE } from "../engine/abi.ts";
import { engine } from "../engine/instance.ts";
import { stage, stageText } from "../engine/staging.ts";
import { addConstant, building } from "../graph/building.ts";
import { defaultGraph, inferDtype } from "../graph/default-graph.ts";
import { Node } from "../graph/graph.ts";
import { Session } from "../session/session.ts";
import { fromParts, type TensorParts } from "../values/parts.ts";
import { checkPartialShape, type PartialShape } from "../values/shape.ts";
import { SparseTensor } from "../values/sparse.ts";
import type { Tensor, Value } from "../values/tensor.ts";
import { stageTensor, writeType } from "../values/transfer.ts";

export interface NodeOptions {
  /** By default the kind and a number, such as "placeholder_1". */
  name?: string;
  /** By default the value's own, and for plain numbers the graph's float type. */
  dtype?: DType;
}

export interface PlaceholderOptions extends NodeOptions {
  /** Its value in a run that does not feed it. */
  default?: Value | TensorParts;
}

export interface VariableOptions extends NodeOptions {
  /** Whether optimizers update it. True by default. */
  trainable?: boolean;
}

function nameAndDtype({ name, dtype }: NodeOptions, owner: string): NodeOptions {
  return {
    name: name === undefined ? name : checkName(name, `The name of ${owner}`),
    dtype: optionalDtype(dtype, owner),
  };
}

function addPlaceholder(
  owner: string,
  shape: unknown,
  options: PlaceholderOptions | undefined,
  sparse: boolean,
): Node {
  if (isRecord(shape)) {
    const example = `${owner}([null, 2], { name: "x" }), or null for any shape`;
    throw new LazygradError("argument", `${owner} takes a shape before its options: ${example}.`);
  }
  const sizes = checkPartialShape(shape, owner);
  const given = checkOptions(options, sparse ? ["name", "dtype"] : ["name", "dtype", "default"], owner);
  const { name, dtype: asked } = nameAndDtype(given, owner);
  const [value, what] = [fromParts(given.default), "The default of placeholder"];
  const graph = defaultGraph();
  return building(graph, () => {
    const type = stage(TYPE.SIZE);
    const dtype = asked ?? (value === undefined ? graph.dtype : inferDtype(value, what));
    writeType(type, dtype, sizes, sparse);
    if (value === undefined)
      return graph.nodeAt(engine().lg_placeholder(graph.pointer, type, stageText(name)));
    const tensor = stageTensor(value, dtype, what);
    return graph.nodeAt(engine().lg_placeholder_with_default(graph.pointer, type, tensor, stageText(name)));
  });
}

/**
 * An input, whose value each run is fed. A null size is any size, and no shape is any rank.
 * @example const x = placeholder([null, 784], { name: "x" });
 */
export function placeholder(shape?: PartialShape | null, options?: PlaceholderOptions): Node {
  checkCount("placeholder", arguments, 2);
  return addPlaceholder("placeholder", shape, options, false);
}

/** An input that is fed a sparse matrix, for sparseMatmul(). */
export function sparsePlaceholder(shape?: PartialShape | null, options?: NodeOptions): Node {
  checkCount("sparsePlaceholder", arguments, 2);
  return addPlaceholder("sparsePlaceholder", shape ?? [null, null], options, true);
}

/** A node that always has a copy of `value`. */
export function constant(value: Value | TensorParts | SparseTensor, options?: NodeOptions): Node {
  checkCount("constant", arguments, 2);
  const { name, dtype } = nameAndDtype(checkOptions(options, ["name", "dtype"], "constant"), "constant");
  const what = "The value of constant";
  const whole = fromParts(value);
  const chosen = dtype ?? (whole instanceof SparseTensor ? whole.dtype : inferDtype(whole, what));
  const graph = defaultGraph();
  return building(graph, () => addConstant(graph, whole, chosen, what, name));
}

function evaluateOnce(node: Node): Tensor {
  const session = new Session();
  try {
    return session.run(node);
  } finally {
    session.delete();
  }
}

/**
 * A value that lasts from run to run. It starts as a copy of `value`; a node is evaluated once, now.
 * @example const w = variable(randomNormal([784, 10], { std: 0.05 }), { name: "w" });
 */
export function variable(value: Value | TensorParts | Node, options?: VariableOptions): Node {
  checkCount("variable", arguments, 2);
  const given = checkOptions(options, ["name", "dtype", "trainable"], "variable");
  const { name, dtype } = nameAndDtype(given, "variable");
  const trainable = checkBoolean(given.trainable ?? true, "The option trainable");
  const what = "The value of variable";
  const graph = value instanceof Node ? value.graph : defaultGraph();
  const start = value instanceof Node ? evaluateOnce(value) : fromParts(value);
  if (value instanceof Node) graph.startingValues.push(value);
  return building(graph, () => {
    const tensor = stageTensor(start, dtype ?? inferDtype(start, what), what);
    return graph.nodeAt(engine().lg_variable(graph.pointer, tensor, stageText(name), Number(trainable)));
  });
}
