// ONNX keeps channels first and the engine keeps them last. The result of a convolution or pool is a
// transpose of a channels-last node, and ops that do not care for the layout transpose it back. So each of the
// model's values can be fed and has a gradient, while a plan cancels the pairs and moves no data for them.
import { constant, type Node, type Tensor } from "../../index.ts";
import { type Builder, range, rankOf } from "./builder.ts";

/** The node that `x` is a transpose of, if reading it instead passes over none of the model's computed values. */
function untransposed(builder: Builder, x: Node): Node | undefined {
  if (x.kind !== "transpose") return undefined;
  const isPassable = x.inputs[0].kind === "constant" || builder.added.includes(x);
  return isPassable ? x.inputs[0] : builder.channelsLast.get(x);
}

/** Merges with a transpose that made `x`. */
export function transpose(builder: Builder, x: Node, axes: number[]): Node {
  const before = untransposed(builder, x);
  const inner = before ? (x.attributes.axes as number[]) : [];
  const merges = before && inner.length > 0 && inner.length === axes.length;
  const [source, order] = merges ? [before, axes.map((axis) => inner[axis])] : [x, axes];
  return order.every((axis, i) => axis === i)
    ? source
    : builder.apply("transpose", [source], { axes: order });
}

/** Rearranges weights now if they are constant, and in the graph if they are not. */
export function transposeWeights(builder: Builder, x: Node, axes: number[]): Node {
  const value = x.kind === "constant" && builder.stored.get(x);
  return value ? builder.constant(value.transpose(axes)) : transpose(builder, x, axes);
}

/** One order suits both convolutions: [out, in, ...window] becomes HWIO, and [in, out, ...window] HWOI. */
export function filterOrder(rank: number): number[] {
  return [...range(2, rank), 1, 0];
}

/** A smaller filter is not worth its extra node, and is kept in both layouts. */
const LARGE_FILTER_ITEMS = 4096;

/** A constant filter. A large one is held only as the engine reads it, under a transpose that still has its value. */
export function storeFilter(builder: Builder, value: Tensor): Node {
  if (value.size < LARGE_FILTER_ITEMS || value.rank < 3) return builder.constant(value);
  const order = filterOrder(value.rank);
  const axes = order.map((_, axis) => order.indexOf(axis));
  const held = builder.source(constant(value.transpose(order)));
  const node = builder.apply("transpose", [held], { axes });
  return Object.defineProperty(node, "value", { get: () => held.value.transpose(axes) });
}

/** `x` may have a lower rank, and is then aligned as in broadcasting. */
export function toChannelsLast(builder: Builder, x: Node, rank = rankOf(x)): Node {
  const missing = rank - rankOf(x);
  if (missing > 0 && x.shape?.every((size) => size === 1)) return x;
  const full = missing > 0 ? builder.apply("expand_dims", [x], { axes: range(0, missing) }) : x;
  return transposeWeights(builder, full, [0, ...range(2, rank), 1]);
}

export function toChannelsFirst(builder: Builder, x: Node): Node {
  const rank = rankOf(x);
  const node = builder.apply("transpose", [x], { axes: [0, rank - 1, ...range(1, rank - 1)] });
  // All readers share the way back, so their gradients are added channels-last too.
  builder.channelsLast.set(node, builder.apply("transpose", [node], { axes: [0, ...range(2, rank), 1] }));
  return node;
}

/** Takes an axis of the model, which may be negative, to the axis of the nodes at hand. */
type AxisMap = (axis: number) => number;

/** The operands in the layout that needs no transposes, and the way back for a result of their rank. */
export function commonLayout(builder: Builder, operands: Node[]) {
  const leader = operands.find((operand) => builder.channelsLast.has(operand));
  const rank = leader ? rankOf(leader) : 0;
  if (!leader || operands.some(({ shape }) => !shape || shape.length > rank)) {
    return { operands, axisOf: ((axis) => axis) as AxisMap, restore: (result: Node) => result };
  }
  const places = [0, rank - 1, ...range(1, rank - 1)];
  return {
    operands: operands.map((operand) => toChannelsLast(builder, operand, rank)),
    axisOf: ((axis) => places.at(axis) ?? axis) as AxisMap,
    restore: (result: Node) => toChannelsFirst(builder, result),
  };
}

export function inAnyLayout(
  builder: Builder,
  inputs: Node[],
  build: (operands: Node[], axisOf: AxisMap) => Node,
): Node {
  const { operands, axisOf, restore } = commonLayout(builder, inputs);
  return restore(build(operands, axisOf));
}
