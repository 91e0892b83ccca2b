// PyTorch's default exporter stores a recurrent layer's weights in its own order of gates, and adds nodes that
// slice and join them into ONNX's. Reordering each product instead spares a second copy of the weights.
import type { Node } from "../../index.ts";
import type { Builder } from "./builder.ts";
import { transpose } from "./channels.ts";

const joinsRows = (node: Node) => node.kind === "concat" && node.attributes.axis === 0;

/** The slices of one matrix that make up a direction's part of `weights`, if that is how it was made. */
function piecesOf(weights: Node, direction: number): Node[] | undefined {
  const own =
    joinsRows(weights) && weights.inputs.length === weights.shape?.[0] ? weights.inputs[direction] : weights;
  if (own.kind !== "expand_dims" || `${own.attributes.axes}` !== "0" || !joinsRows(own.inputs[0]))
    return undefined;
  const pieces = own.inputs[0].inputs;
  const takesRows = ({ kind, inputs, attributes }: Node) =>
    kind === "slice" &&
    inputs.length === 1 &&
    inputs[0] === pieces[0].inputs[0] &&
    /^0,\d+,\d+,1$/.test(`${attributes.ranges}`);
  return pieces.every(takesRows) ? pieces : undefined;
}

/** `x` times the transpose of a direction's weights, where the stored matrix can stand in for them. */
export function reorderedProduct(b: Builder, x: Node, weights: Node, direction: number): Node | undefined {
  const pieces = piecesOf(weights, direction);
  if (!pieces) return undefined;
  const product = b.apply("matmul", [x, transpose(b, pieces[0].inputs[0], [1, 0])]);
  const columns = pieces.map(({ attributes }) => {
    const [, start, stop] = attributes.ranges as number[];
    return b.slice(product, -1, start, stop);
  });
  return b.apply("concat", columns, { axis: -1 });
}
