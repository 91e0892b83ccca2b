// Products of arrays, and their norms.
import { fail } from "../../problem.ts";

import { raise } from "../../python/errors.ts";
import { type Body, type Builtin, builtin } from "../../python/functions.ts";
import { binary } from "../../python/operators.ts";
import { floatOf, listOf, sequenceOf, textOf, type Value } from "../../python/values.ts";
import { isFloat, nodeOf } from "../convert.ts";
import type { World } from "../world.ts";
import { arrayOf, upTo, whole, wholes } from "./arrays.ts";
import { axisIn, type Shape, shapeText, sizeOf } from "./layout.ts";
import type { NdArray } from "./ndarray.ts";
import { reshape, transpose } from "./shapes.ts";

/** Sums over the paired axes, as one matrix product. */
function contract(world: World, a: NdArray, b: NdArray, axesA: Shape, axesB: Shape): Value {
  const sizes = (x: NdArray, axes: Shape) => axes.map((axis) => x.shape[axis]);
  const others = (x: NdArray, axes: Shape) => upTo(x.rank).filter((axis) => !axes.includes(axis));
  if (String(sizes(a, axesA)) !== String(sizes(b, axesB))) {
    const detail = `${sizes(a, axesA)} (dim ${axesA}) != ${sizes(b, axesB)} (dim ${axesB})`;
    raise("ValueError", `shapes ${shapeText(a.shape)} and ${shapeText(b.shape)} not aligned: ${detail}`);
  }
  if (a.rank <= 2 && b.rank <= 2 && String([axesA, axesB]) === `${a.rank - 1},0`) return binary("@", a, b);
  a.noteReading();
  const matrix = (x: NdArray, rows: Shape, columns: Shape) =>
    reshape(world, transpose(world, x, [...rows, ...columns]), [
      sizeOf(sizes(x, rows)),
      sizeOf(sizes(x, columns)),
    ]);
  const product = binary("@", matrix(a, others(a, axesA), axesA), matrix(b, axesB, others(b, axesB)));
  return world.op(
    "reshape",
    product,
    [...sizes(a, others(a, axesA)), ...sizes(b, others(b, axesB))].map(BigInt),
  );
}

/** Lines the operands up along all the letters, multiplies, and sums the letters that the result lacks. */
function einsum(world: World, formula: string, operands: NdArray[]): Value {
  const [left, right] = formula.replaceAll(" ", "").split("->");
  const terms = left.split(",").map((term) => [...term]);
  const once = terms.flat().filter((letter, _, all) => all.indexOf(letter) === all.lastIndexOf(letter));
  const kept = right === undefined ? once.sort() : [...right];
  if (terms.some((term) => term.includes(".") || new Set(term).size < term.length))
    fail("np.einsum takes no ... here, and no letter twice in one operand.");
  if (
    terms.length !== operands.length ||
    terms.some((term, i) => term.length !== operands[i].rank) ||
    kept.some((letter) => !left.includes(letter))
  )
    raise("ValueError", `the subscripts ${formula} do not fit the operands`);
  const letters = [...new Set([...kept, ...terms.flat()])];
  const aligned = operands.map((x, i) => {
    x.noteReading();
    const axes = letters.map((letter) => terms[i].indexOf(letter));
    return reshape(
      world,
      transpose(
        world,
        x,
        axes.filter((axis) => axis >= 0),
      ),
      axes.map((axis) => x.shape[axis] ?? 1),
    );
  });
  const product = aligned.reduce((a: Value, b: Value) => binary("*", a, b), 1n);
  return letters.length === kept.length
    ? product
    : world.op("sum", product, upTo(letters.length).slice(kept.length).map(BigInt));
}

export function products(world: World): Record<string, Body> {
  const array = (x: Value) => arrayOf(world, x);
  return {
    "dot(a, b)": (left, right) => {
      if (nodeOf(left) || nodeOf(right)) return world.op("matmul", left, right);
      const [a, b] = [array(left), array(right)];
      return a.rank === 0 || b.rank === 0
        ? binary("*", a, b)
        : contract(world, a, b, [a.rank - 1], [Math.max(b.rank - 2, 0)]);
    },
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
    "einsum(subscripts, *operands)": (formula, operands) =>
      einsum(world, textOf(formula), listOf(operands).map(array)),
  };
}

export function norm(world: World): Builtin {
  const floats = (x: Value) => arrayOf(world, x, isFloat(arrayOf(world, x).dtype) ? undefined : "float64");
  return builtin("norm(x, ord?, axis?, keepdims?)", (given, order, axis, keep) => {
    const x = nodeOf(given) ? given : floats(given);
    const ofVectors =
      axis === null ? (nodeOf(x) ?? floats(x)).shape?.length === 1 : wholes(axis).length === 1;
    if (order === null || order === (ofVectors ? 2n : "fro")) return world.op("norm", x, axis, keep);
    if (!ofVectors) fail("np.linalg.norm has only the Frobenius norm of a matrix here.");
    const [power, sizes] = [floatOf(order), world.op("abs", x)];
    if (Math.abs(power) === Infinity) return world.op(power > 0 ? "max" : "min", sizes, axis, keep);
    if (power === 0) return world.op("sum", world.op("sign", sizes), axis, keep);
    return binary("**", world.op("sum", binary("**", sizes, power), axis, keep), 1 / power);
  });
}
