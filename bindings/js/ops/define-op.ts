// Ops written in JavaScript. The engine calls back here for their shapes, values and gradients.

import { checkCount, checkFunction, checkName, checkOptions } from "../base/arguments.ts";
import { checkDtype, type DType } from "../base/dtype.ts";
import { LazygradError, mustBe } from "../base/errors.ts";
import { NONE, type Pointer, TENSOR, TYPE } from "../engine/abi.ts";
import { shielded } from "../engine/callbacks.ts";
import { customCallbacks, engine } from "../engine/instance.ts";
import { readUnsigned, writeInt } from "../engine/memory.ts";
import { signatureOf } from "../engine/signatures.ts";
import { stageInts, stageText } from "../engine/staging.ts";
import { building, graphAmong } from "../graph/building.ts";
import type { Graph } from "../graph/graph.ts";
import { Node, SOURCE_KINDS } from "../graph/graph.ts";
import { idIn } from "../graph/membership.ts";
import { toTensor } from "../values/flatten.ts";
import type { Tensor } from "../values/tensor.ts";
import { readTensor, readType, writeData, writeType } from "../values/transfer.ts";
import { inputDtypes, inputIds } from "./apply.ts";
import { inputName } from "./at-once.ts";
import { callForward, type OpDefinition, resultType } from "./definition.ts";
import type { Operand, Output } from "./op.ts";

/** An op made by defineOp(). */
export type CustomOp = <Args extends Operand[]>(...inputs: Args) => Output<Args>;

/** A definition in one graph. The engine knows it by its key in `uses`. */
interface Use {
  definition: OpDefinition;
  graph: Graph;
  key: number;
}

// Only its graph holds a use strongly, because a definition's closures may hold that graph's nodes.
const usesByGraph = new WeakMap<Graph, Map<OpDefinition, Use>>();
const uses = new Map<number, WeakRef<Use>>();
const unused = new FinalizationRegistry<number>((key) => uses.delete(key));
let lastKey = 0;

function keyFor(graph: Graph, definition: OpDefinition): number {
  const known = usesByGraph.get(graph) ?? new Map<OpDefinition, Use>();
  usesByGraph.set(graph, known);
  let use = known.get(definition);
  if (!use) {
    use = { definition, graph, key: ++lastKey };
    known.set(definition, use);
    uses.set(use.key, new WeakRef(use));
    unused.register(use, use.key);
  }
  return use.key;
}

function useAt(key: number): Use {
  return uses.get(key)?.deref() as Use;
}

function readEach<T>(first: Pointer, count: number, size: number, read: (address: Pointer) => T): T[] {
  return Array.from({ length: count }, (_, index) => read((first >>> 0) + index * size));
}

function infer(key: number, inputs: Pointer, count: number, output: Pointer): number {
  return shielded("infer", () => {
    const { shape, dtype } = resultType(useAt(key).definition, readEach(inputs, count, TYPE.SIZE, readType));
    writeType(output >>> 0, dtype, shape);
  });
}

function forward(key: number, inputs: Pointer, count: number, output: Pointer): number {
  return shielded("forward", () => {
    const { definition } = useAt(key);
    const type = readType(output >>> 0);
    const tensors = readEach(inputs, count, TENSOR.SIZE, readTensor) as Tensor[];
    const [result, shape] = callForward(definition, tensors, type.shape);
    const data = readUnsigned((output >>> 0) + TENSOR.data);
    writeData(data, result, shape, type.dtype as DType, `The result of ${definition.name}`);
  });
}

function gradient(key: number, id: number, upstream: number, gradients: Pointer): number {
  return shielded("gradient", () => {
    const { definition, graph } = useAt(key);
    const node = graph.nodeAt(id);
    const given = graph.asDefault(() => definition.gradient?.(graph.nodeAt(upstream), node));
    const list = Array.isArray(given) ? given : [given];
    const count = node.inputs.length;
    const what = `The gradient of ${definition.name}`;
    const needed = `a list of ${count}, with a node or null for each input`;
    if (list.length !== count) throw mustBe(what, needed, given, "graph");
    for (let index = 0; index < count; index++) {
      const item = list[index];
      if (item !== null && !(item instanceof Node)) throw mustBe(what, needed, item, "graph");
      writeInt((gradients >>> 0) + 4 * index, item ? idIn(graph, item) : NONE);
    }
  });
}

function addCustomNode(graph: Graph, definition: OpDefinition, inputs: Operand[]): Node {
  return building(graph, () => {
    const ids = stageInts(inputIds(graph, definition.name, inputs, signatureOf("custom")));
    const key = keyFor(graph, definition);
    const hasGradient = Number(definition.gradient !== undefined);
    const name = stageText(definition.name);
    return graph.nodeAt(
      engine().lg_js_apply_custom(graph.pointer, name, key, hasGradient, ids, inputs.length),
    );
  });
}

function computeCustom(definition: OpDefinition, inputs: Operand[]): Tensor {
  const { name } = definition;
  const dtypes = inputDtypes(name, inputs, signatureOf("custom"));
  const tensors = inputs.map((input, index) =>
    toTensor(input, dtypes[index], inputName(name, inputs, index)),
  );
  const { shape, dtype } = resultType(definition, tensors);
  return toTensor(callForward(definition, tensors, shape)[0], dtype, `The result of ${name}`);
}

/**
 * Makes a new op from JavaScript functions. Its nodes are never folded or merged.
 * @example
 * const cube = defineOp({
 *   name: "cube",
 *   forward: (x) => x.mul(x).mul(x),
 *   gradient: (g, node) => [g.mul(node.inputs[0].square().mul(3))],
 * });
 */
export function defineOp(definition: OpDefinition): CustomOp {
  checkCount("defineOp", arguments, 1);
  const given = checkOptions(definition, ["name", "forward", "gradient", "shape", "dtype"], "defineOp");
  const name = checkName(given.name, "The name of defineOp");
  // Code that walks a graph, ours and users', knows those nodes by their kind.
  if (SOURCE_KINDS.includes(name))
    throw mustBe("The name of defineOp", `none of ${SOURCE_KINDS.join(", ")}`, name);
  const bound = <F>(fn: F, key: string): F =>
    (checkFunction(fn, `The ${key} of defineOp`) as () => void).bind(definition) as F;
  const optional = <F>(fn: F, key: string) => (fn === undefined || fn === null ? undefined : bound(fn, key));
  const own: OpDefinition = {
    name,
    forward: bound(definition.forward, "forward"),
    gradient: optional(given.gradient, "gradient"),
    shape: optional(given.shape, "shape"),
    dtype: given.dtype ?? undefined,
  };
  if (own.dtype !== undefined && typeof own.dtype !== "function") checkDtype(own.dtype, "defineOp");
  Object.assign(customCallbacks, { infer, forward, gradient });

  const custom = (...inputs: Operand[]): Node | Tensor => {
    const needed = Math.max(own.forward.length, 1);
    if (inputs.length < needed) {
      throw new LazygradError(
        "argument",
        `${name} needs ${needed} input${needed > 1 ? "s" : ""}, but got ${inputs.length}.`,
      );
    }
    const graph = graphAmong(inputs);
    return graph ? addCustomNode(graph, own, inputs) : computeCustom(own, inputs);
  };
  return Object.defineProperty(custom, "name", { value: name }) as CustomOp;
}
