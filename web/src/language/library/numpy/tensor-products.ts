// The products of arrays other than dot, and their norms.

import { fail } from "../../problem.ts";
import { raise } from "../../python/errors.ts";
import { type Body, type Builtin, builtin } from "../../python/functions.ts";
import { binary } from "../../python/operators.ts";
import { floatOf, listOf, sequenceOf, textOf, type Value } from "../../python/values.ts";
import { isFloat, nodeOf, tensorOf } from "../convert.ts";
import { promoted } from "../operands.ts";
import type { World } from "../world.ts";
import { arrayOf, upTo, whole, wholes } from "./arrays.ts";
import { axisIn } from "./layout.ts";
import type { NdArray } from "./ndarray.ts";
import { contract } from "./products.ts";

function einsum(world: World, formula: string, operands: NdArray[]): Value {
  const [x] = operands;
  const logical = operands.every(({ dtype }) => dtype === "bool");
  const dtype = logical ? "int64" : promoted(operands);
  const result = world.op(
    "einsum",
    formula,
    operands.map((each) => arrayOf(world, each, dtype)),
  ) as NdArray;
  const [left, right] = formula.replaceAll(" ", "").split("->");
  const spreads = (term: string, i: number) => term.includes("...") && operands[i].rank > term.length - 3;
  if (right?.includes("...") === false && left.split(",").some(spreads))
    raise("ValueError", "output has more dimensions than subscripts given in einstein sum");
  if (operands.length > 1 || result.rank === 0) return logical ? world.op("cast", result, "bool") : result;

  // What sums nothing is a view. The axes that "..." stands for get letters that sort first.
  const rest = String.fromCharCode(...upTo(x.rank - left.replace("...", "").length).map((i) => i + 1));
  const letters = [...left.replace("...", rest)];
  const once = letters.filter((letter) => letters.indexOf(letter) === letters.lastIndexOf(letter));
  const kept = right === undefined ? once.sort() : [...right.replace("...", rest)];
  if (letters.some((letter) => !kept.includes(letter)))
    return logical ? world.op("cast", result, "bool") : result;
  const strides = kept.map((letter) =>
    x.layout.strides.reduce((sum, stride, axis) => (letters[axis] === letter ? sum + stride : sum), 0),
  );
  return x.view({ ...x.layout, shape: result.shape, strides }, () =>
    tensorOf(world.op("einsum", formula, [x])),
  );
}

export function tensorProducts(world: World): Record<string, Body> {
  const array = (x: Value) => arrayOf(world, x);
  return {
    "inner(a, b)": (a, b) =>
      contract(world, array(a), array(b), [axisIn(-1, array(a).rank)], [axisIn(-1, array(b).rank)]),
    "outer(a, b)": (a, b) =>
      binary("*", world.op("reshape", a, [-1n, 1n]), world.op("reshape", b, [1n, -1n])),
    "tensordot(a, b, axes?)": (left, right, axes) => {
      const [a, b, pair] = [array(left), array(right), sequenceOf(axes)];
      const leading = pair ? [] : upTo(Math.min(whole(axes ?? 2n), a.rank + 1));
      const [axesA, axesB] = pair?.map(wholes) ?? [leading.map((axis) => axis - leading.length), leading];
      if (!axesB) fail("np.tensordot needs a number of axes, or two lists of them.");
      return contract(
        world,
        a,
        b,
        axesA.map((axis) => axisIn(axis, a.rank)),
        axesB.map((axis) => axisIn(axis, b.rank)),
      );
    },
    "einsum(subscripts, *operands, optimize?)": (formula, operands) =>
      listOf(operands).some(nodeOf)
        ? world.op("einsum", formula, operands)
        : einsum(world, textOf(formula), listOf(operands).map(array)),
  };
}

export function norm(world: World): Builtin {
  const floats = (x: Value) => arrayOf(world, x, isFloat(arrayOf(world, x).dtype) ? undefined : "float64");
  return builtin("norm(x, ord?, axis?, keepdims?)", (given, order, axis, keep) => {
    const x = nodeOf(given) ? given : floats(given);
    const ofVectors =
      axis === null ? (nodeOf(x) ?? floats(x)).shape?.length === 1 : wholes(axis).length === 1;
    if (order === null || order === (ofVectors ? 2n : "fro")) return world.op("norm", x, axis, keep);
    if (!ofVectors) fail("np.linalg.norm needs a vector or a matrix for this order.");
    const [power, sizes] = [floatOf(order), world.op("abs", x)];
    if (Math.abs(power) === Infinity) return world.op(power > 0 ? "max" : "min", sizes, axis, keep);
    if (power === 0) return world.op("sum", world.op("sign", sizes), axis, keep);
    return binary("**", world.op("sum", binary("**", sizes, power), axis, keep), 1 / power);
  });
}
