// A plan depends on the shapes of feeds and never on their values, so an input that decides a shape is normally
// pinned. But where its items become sizes that the model declares for its outputs, they can have only those values.
// The model is then built for them, and a run that is fed others fails.

import { needsFirst } from "../../base/needs-first.ts";
import { outsideScopes } from "../../graph/open-scopes.ts";
import { Graph, LazygradError, type Node, placeholder, type Tensor, tensor } from "../../index.ts";
import { addListedNode, knownItems, rawNode, trial } from "../../internal.ts";
import type { GraphProto, ValueInfoProto } from "../proto/messages.ts";
import { type Builder, itemCount, MAX_ITEMS_BEHIND_A_SIZE } from "./builder.ts";
import { declaredType } from "./inputs.ts";

/** Trial sizes, which can be told apart where they turn up. A wrong match only makes a run fail its guard. */
const MARKERS = [13, 17, 19, 23, 29, 31, 37, 41];
/** Each size is worked out anew, so the nodes behind one must be few. */
const MAX_NODES_BEHIND_A_SIZE = 200;

/** The items that an input must have, as far as the outputs show them. */
export type Assumption = (number | undefined)[];

/** The same input with every size left open, so that it suits any trial sizes. */
function opened(input: ValueInfoProto): ValueInfoProto {
  const declared = input.type?.tensor;
  if (!declared?.shape) return input;
  return {
    ...input,
    type: { tensor: { ...declared, shape: { dims: declared.shape.dims.map(() => ({})) } } },
  };
}

/** Builds the model aside, with the input `name` pinned to trial sizes, to see which of them its outputs get. */
export function assumptionFor(
  proto: GraphProto,
  name: string,
  build: (proto: GraphProto, pin: Tensor) => Map<string, Node>,
): Assumption | undefined {
  const input = proto.inputs.find((candidate) => candidate.name === name);
  const { dtype, shape } = input ? declaredType(input) : {};
  const count = dtype === "int64" && shape?.length === 1 && shape[0];
  if (!count || count > MARKERS.length) return undefined;
  // These two read -1, 0 or 1 as "whatever fits", so their outputs do not show what they were given.
  if (proto.nodes.some(({ opType, inputs }) => /^(Reshape|Expand)$/.test(opType) && inputs[1] === name))
    return undefined;
  const markers = MARKERS.slice(0, count);
  const graph = new Graph();
  try {
    const loose = { ...proto, inputs: proto.inputs.map(opened) };
    const values = outsideScopes(() => graph.asDefault(() => build(loose, tensor(markers, { dtype }))));
    const declared = new Map<unknown, number>();
    for (const output of proto.outputs) {
      const sizes = (output.type?.tensor && declaredType(output).shape) ?? [];
      for (const [axis, size] of sizes.entries())
        if (size !== null) declared.set(values.get(output.name)?.shape?.[axis], size);
    }
    return markers.some((marker) => declared.has(marker))
      ? markers.map((marker) => declared.get(marker))
      : undefined;
  } catch (error) {
    if (error instanceof LazygradError) return undefined;
    throw error;
  } finally {
    graph.delete();
  }
}

/** The items of a node that follow from the assumption alone, read from a copy that is built on it. */
export function assumedItems(
  b: Builder,
  node: Node,
  input: Node,
  assumption: Assumption,
): number[] | undefined {
  const needs = needsFirst([node], ({ inputs }) => inputs.filter((other) => b.needsRun(other)));
  const canCopy = (need: Node) =>
    need === input || (need.inputs.length > 0 && (itemCount(need) ?? Infinity) <= MAX_ITEMS_BEHIND_A_SIZE);
  if (needs.length > MAX_NODES_BEHIND_A_SIZE || !needs.every(canCopy)) return undefined;
  return trial(node.graph, () => {
    const copies = new Map([
      [
        input,
        placeholder(assumption.map((item) => item ?? null))
          .shapeOf()
          .cast("int64"),
      ],
    ]);
    for (const need of needs.filter((other) => other !== input)) {
      const inputs = need.inputs.map((other) => copies.get(other) ?? other);
      copies.set(need, addListedNode(need.kind, inputs, rawNode(need).attributes));
    }
    const items = knownItems(copies.get(node) as Node, itemCount(node) as number);
    return items.some(Number.isNaN) ? undefined : items;
  });
}

/** A node whose run fails unless the input has the assumed items. Its name says what they are. */
export function guardFor(b: Builder, input: Node, items: Assumption): Node {
  const matters = b.constant(tensor(items.map((item) => item !== undefined)));
  const expected = b.constant(
    tensor(
      items.map((item) => item ?? 0),
      { dtype: "int64" },
    ),
  );
  const differs = b.apply("logical_and", [matters, b.apply("not_equal", [input, expected])]);
  const index = b.cast(b.apply("any", [differs], { keepDims: false, all: true, axes: [] }), "int32");
  const wanted = items.map((item) => item ?? "any").join(", ");
  return b
    .gather(b.constant(tensor([true])), index)
    .named(`${input.name} must be [${wanted}] to give the declared outputs, unless it is pinned`);
}
