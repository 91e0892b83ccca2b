import * as lg from "lazygrad";
import { FLOATS, sizeOf } from "./inputs.mjs";

export const toTensor = ({ shape, dtype, data }) =>
  lg.tensor(dtype === "bool" ? data.map(Boolean) : data, { shape, dtype });

/** The ways an input can enter a graph, by what is known when the op is built. */
export const DECLARATIONS = {
  "known sizes": ({ shape, dtype }) => lg.placeholder(shape, { dtype }),
  "unknown sizes": ({ shape, dtype }) =>
    lg.placeholder(
      shape.map(() => null),
      { dtype },
    ),
  "unknown rank": ({ dtype }) => lg.placeholder(undefined, { dtype }),
  constants: (input) => lg.constant(toTensor(input)),
  variables: (input) => lg.variable(toTensor(input)),
};

/** Fixed, uneven weights; the same as ramp() in reference.py. */
function ramp(shape, dtype) {
  const data = Array.from({ length: sizeOf(shape) }, (_, i) => (((i * 5) % 13) - 6.5) / 8);
  return lg.tensor(data, { shape, dtype });
}

/**
 * Builds a case in a new default graph: its value, then each order's gradients by the float inputs.
 * The sine makes the gradient that reaches the op depend on the op, so that the next order differentiates
 * the op's rule by both of its arguments, even where the op is linear.
 */
export function buildCase({ call, inputs, orders }, declare, valueShape) {
  const graph = lg.resetDefaultGraph({ dtype: "float64" });
  const nodes = inputs.map(declare);
  const feeds = nodes.flatMap((node, i) =>
    node.kind === "placeholder" ? [[node, toTensor(inputs[i])]] : [],
  );
  const value = call(...nodes);
  const fetches = [{ node: value, what: "value" }];
  const floats = [...nodes.keys()].filter((i) => FLOATS.includes(inputs[i].dtype));
  let terms = orders > 0 ? [value.add(ramp(valueShape, value.dtype)).sin()] : [];
  for (let order = 1; order <= orders; order++) {
    const loss = terms.map((term) => term.sum()).reduce((a, b) => a.add(b));
    const found = lg.gradients(
      loss,
      floats.map((i) => nodes[i]),
    );
    const gradients = floats.map((i, k) => found[k] ?? nodes[i].zerosLike());
    fetches.push(...floats.map((i, k) => ({ node: gradients[k], what: `gradient ${order} by input ${i}` })));
    terms = floats.map((i, k) => gradients[k].mul(ramp(inputs[i].shape, inputs[i].dtype)));
  }
  return { graph, fetches, feeds };
}
