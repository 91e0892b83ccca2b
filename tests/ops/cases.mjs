// Every pure op's cases. To add one, put an entry in a file of cases/ and run make-fixtures.mjs:
//
//   call       builds the op from its inputs, which may be nodes or tensors
//   torch      the same in PyTorch, with the inputs as a, b and c, and the helpers of reference.py
//   inputs     lists of inputs, each tried in turn; an input is a shape, or comes from inputs.mjs
//   dtypes     both floats unless given
//   result     the result's dtype, where it is not that of the inputs
//   precision  the float type whose tolerance applies, where it is not that of the inputs
//   orders     how many times it is differentiated, where that is less than three

import elementary from "./cases/elementary.mjs";
import elementwise from "./cases/elementwise.mjs";
import images from "./cases/images.mjs";
import layout from "./cases/layout.mjs";
import matrices from "./cases/matrices.mjs";
import network from "./cases/network.mjs";
import order from "./cases/order.mjs";
import products from "./cases/products.mjs";
import rearrange from "./cases/rearrange.mjs";
import reductions from "./cases/reductions.mjs";
import running from "./cases/running.mjs";
import { describeInput, FLOATS, makeInput } from "./inputs.mjs";

/** One reference serves both float types, and one both integer types. */
const REFERENCE_DTYPE = {
  float32: "float64",
  float64: "float64",
  int32: "int64",
  int64: "int64",
  bool: "bool",
};

function expand({ inputs: inputLists, dtypes = FLOATS, orders = 3, ...entry }) {
  return inputLists.flatMap((inputs) =>
    dtypes.map((dtype) => {
      const title = `${entry.torch} of ${inputs.map(describeInput).join(" ")}`;
      const result = entry.result ?? dtype;
      return {
        ...entry,
        title,
        key: `${title} in ${REFERENCE_DTYPE[dtype]}`,
        dtype,
        result,
        orders: FLOATS.includes(dtype) && FLOATS.includes(result) ? orders : 0,
        inputs: inputs.map((input, i) => makeInput(input, dtype, i)),
        isReference: dtype === REFERENCE_DTYPE[dtype],
      };
    }),
  );
}

/** For each family, a case for each list of inputs and each dtype. */
export const FAMILIES = Object.entries({
  elementwise,
  reductions,
  elementary,
  running,
  images,
  matrices,
  layout,
  rearrange,
  order,
  products,
  network,
}).map(([family, entries]) => [family, entries.flatMap(expand)]);
