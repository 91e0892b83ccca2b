// Products of arrays, and np.linalg.
import { fail } from "../../problem.ts";
import { allocateArray, spend } from "../../python/budget.ts";
import { raise } from "../../python/errors.ts";
import type { Body } from "../../python/functions.ts";
import { binary } from "../../python/operators.ts";
import { floatOf, listOf, sequenceOf, textOf, type Value } from "../../python/values.ts";
import { isFloat, nodeOf } from "../convert.ts";
import type { World } from "../world.ts";
import { arrayFrom, arrayOf, upTo, whole, wholes } from "./arrays.ts";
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

/** Gaussian elimination with row swaps. It gives the solutions for each column of `b`, and the determinant. */
function eliminate(a: NdArray, b: number[]): { solutions: number[]; determinant: number } {
  const [size] = a.shape;
  if (a.rank !== 2 || a.shape[1] !== size) fail("np.linalg needs one square matrix here.");
  const [elements, width] = [a.elements().map(Number), b.length / size];
  spend((size * size * (size + width)) / 50);
  const rows = upTo(size).map((i) => [
    ...elements.slice(i * size, (i + 1) * size),
    ...b.slice(i * width, (i + 1) * width),
  ]);
  let determinant = 1;
  for (let k = 0; k < size && determinant !== 0; k++) {
    const best = upTo(size)
      .slice(k)
      .reduce((i, j) => (Math.abs(rows[j][k]) > Math.abs(rows[i][k]) ? j : i));
    [rows[k], rows[best]] = [rows[best], rows[k]];
    const pivot = rows[k];
    determinant = pivot[k] === 0 ? 0 : determinant * (best === k ? pivot[k] : -pivot[k]);
    for (const [i, row] of rows.entries())
      if (i !== k) rows[i] = row.map((each, j) => each - (row[k] / pivot[k]) * pivot[j]);
  }
  return {
    solutions: rows.flatMap((row, i) => row.slice(size).map((each) => each / row[i] + 0)),
    determinant,
  };
}

export function linalg(world: World): Record<string, Body> {
  const floats = (x: Value) => arrayOf(world, x, isFloat(arrayOf(world, x).dtype) ? undefined : "float64");
  const solve = (a: NdArray, b: NdArray) => {
    if (b.shape[0] !== a.shape[0] || b.rank > 2)
      raise("ValueError", `shapes ${shapeText(a.shape)} and ${shapeText(b.shape)} do not fit solve`);
    const { solutions, determinant } = eliminate(a, b.elements().map(Number));
    if (determinant === 0) raise("ValueError", "Singular matrix");
    return arrayFrom(world, solutions, b.shape, a.dtype === b.dtype ? a.dtype : "float64");
  };
  return {
    "norm(x, ord?, axis?, keepdims?)": (given, order, axis, keep) => {
      const x = nodeOf(given) ? given : floats(given);
      const ofVectors =
        axis === null ? (nodeOf(x) ?? floats(x)).shape?.length === 1 : wholes(axis).length === 1;
      if (order === null || order === (ofVectors ? 2n : "fro")) return world.op("norm", x, axis, keep);
      if (!ofVectors) fail("np.linalg.norm has only the Frobenius norm of a matrix here.");
      const [power, sizes] = [floatOf(order), world.op("abs", x)];
      if (Math.abs(power) === Infinity) return world.op(power > 0 ? "max" : "min", sizes, axis, keep);
      if (power === 0) return world.op("sum", world.op("sign", sizes), axis, keep);
      return binary("**", world.op("sum", binary("**", sizes, power), axis, keep), 1 / power);
    },
    "solve(a, b)": (a, b) => solve(floats(a), floats(b)),
    "inv(a)": (given) => {
      const a = floats(given);
      allocateArray(a.shape);
      return solve(
        a,
        arrayFrom(
          world,
          upTo(a.size).map((i) => Number(i % (a.shape[0] + 1) === 0)),
          a.shape,
          a.dtype,
        ),
      );
    },
  };
}
