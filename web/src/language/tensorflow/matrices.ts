// Products of tensors, diagonals and factorisations.
import type { NodeValue } from "../library/node-value.ts";
import { fail } from "../problem.ts";
import { raise } from "../python/errors.ts";
import { integerOf, isTrue, listOf, sequenceOf, textOf, type Value } from "../python/values.ts";
import { type Context, mayAgree, type Table } from "./context.ts";

/** Names in `tf.linalg`, each with its name in `tf` where that is another. */
export const LINALG =
  "cholesky,cholesky_solve,einsum,eye,matmul,norm,tensordot,trace,inv matrix_inverse,solve matrix_solve," +
  "triangular_solve matrix_triangular_solve,diag matrix_diag,diag_part matrix_diag_part,band_part matrix_band_part," +
  "transpose matrix_transpose,matrix_transpose,tensor_diag diag,tensor_diag_part diag_part";

const LETTERS = "abcdefghijklmnopqrstuvwxyz";

export function transposed(tf: Context, given: Value): NodeValue {
  const x = tf.tensor(given);
  const rank = x.handle.shape?.length ?? 2;
  if (rank < 2) raise("ValueError", "The argument should be a (batch) matrix, with rank >= 2.");
  const axes = Array.from({ length: rank }, (_, axis) => BigInt(axis));
  return tf.op("transpose", [x], [...axes.slice(0, -2), ...axes.slice(-2).reverse()]);
}

/** The engine's factorisations give NaN or an infinity where TensorFlow's fail. */
function finite(tf: Context, result: NodeValue, input: Value, complaint: string): NodeValue {
  const [before, after] = [input, result].map((x) => tf.op("all", [tf.op("is_finite", [x])]));
  return tf.unless(tf.op("logical_and", [before, tf.op("logical_not", [after])]), result, complaint);
}

function cholesky(tf: Context, given: Value): NodeValue {
  const a = tf.tensor(given);
  // Only the lower triangle is read, and yet the gradient is symmetric.
  const mirrored = tf.op("add", [tf.op("tril", [a]), tf.op("triu", [transposed(tf, a)], 1n)]);
  const zero = tf.op("subtract", [a, tf.op("stop_gradient", [a])]);
  const factor = tf.op("cholesky", [tf.op("add", [tf.op("stop_gradient", [mirrored]), zero])]);
  const logs = tf.op("log", [tf.op("diagonal", [factor])]);
  const failed = tf.op("logical_not", [tf.op("all", [tf.op("is_finite", [logs])])]);
  return tf.unless(failed, factor, "Cholesky decomposition was not successful.");
}

export function logDeterminant(tf: Context, a: Value): NodeValue {
  return tf.apply("*", tf.op("sum", [tf.op("log", [tf.op("diagonal", [cholesky(tf, a)])])], -1n), 2);
}

export function matrixFunctions(tf: Context): Table {
  const boxed = (name: string, build: () => NodeValue) => tf.world.box(name, build);
  const flipped = (a: Value, adjoint: Value) => (isTrue(adjoint) ? transposed(tf, a) : tf.tensor(a));
  const solved = (op: string, a: Value, b: Value, ...settings: Value[]) => {
    const [matrix, rhs] = tf.alike([a, b]);
    if (tf.rankOf(matrix) !== tf.rankOf(rhs))
      raise("ValueError", "The matrix and the right-hand side must have the same rank.");
    const x = tf.op(op, [matrix, rhs], ...settings);
    const inputs = tf.op("add", [tf.op("sum", [matrix]), tf.op("sum", [rhs])]);
    return finite(tf, x, inputs, "Input matrix is not invertible.");
  };
  const square = (given: Value) => {
    const x = tf.tensor(given);
    return tf.rankOf(x) === 2 && x.handle.shape?.[0] === x.handle.shape?.[1]
      ? x
      : fail("tf.diag_part takes a square matrix here.");
  };
  return {
    "einsum/Sum einsum(equation, *inputs)": (equation, inputs) => {
      const terms = textOf(equation).replaceAll(".", "").split("->")[0].replaceAll(" ", "").split(",");
      if (terms.some((term) => new Set(term).size < term.length) && !/^(\w)\1$/.test(textOf(equation)))
        raise("ValueError", "Subscript not supported: an axis appears more than once");
      return tf.world.op("einsum", equation, tf.alike(listOf(inputs)));
    },
    "Tensordot tensordot(a, b, axes)": (left, right, axes) => {
      const [a, b] = tf.alike([left, right]);
      const own = [...LETTERS.slice(0, tf.rankOf(a))];
      const other = [...LETTERS.slice(0, tf.rankOf(b)).toUpperCase()];
      const count = sequenceOf(axes) ? 0 : Number(integerOf(axes));
      const [first, second] = sequenceOf(axes)?.map((each) =>
        (sequenceOf(each) ?? [each]).map((axis) => Number(integerOf(axis))),
      ) ?? [own.map((_, i) => i - count).slice(0, count), other.map((_, i) => i).slice(0, count)];
      const pairs = first.map((axis, i) => [own.at(axis), other.at(second?.[i] ?? Infinity)]);
      if (
        count < 0 ||
        first.length < count ||
        first.length !== second?.length ||
        !pairs.flat().every(Boolean)
      )
        raise("ValueError", "The axes do not fit the tensors.");
      const sizes = ({ handle }: NodeValue, chosen: number[]) =>
        chosen.map((axis) => handle.shape?.at(axis) ?? null);
      if (!mayAgree(sizes(a, first), sizes(b, second)))
        raise("ValueError", "The paired axes differ in size.");
      const shared = other.map((letter) => pairs.find((pair) => pair[1] === letter)?.[0] ?? letter);
      const kept = [...own, ...other].filter((letter) => !pairs.flat().includes(letter));
      return tf.world.op("einsum", `${own.join("")},${shared.join("")}->${kept.join("")}`, [a, b]);
    },
    "matrix_transpose/transpose matrix_transpose(a)": (a) => transposed(tf, a),
    "Trace trace(x)": (x) => tf.op("sum", [tf.op("diagonal", [x])], -1n),
    "Diag diag(diagonal)": (given) => {
      const x = tf.tensor(given);
      return tf.rankOf(x) === 1 ? tf.op("diag", [x]) : fail("tf.diag takes a vector here.");
    },
    "DiagPart diag_part(input)": (x) => tf.op("diagonal", [square(x)]),
    "MatrixDiag matrix_diag(diagonal)": (x) => tf.op("diag", [x]),
    "MatrixDiagPart matrix_diag_part(input)": (x) => tf.op("diagonal", [x]),
    "MatrixBandPart matrix_band_part(input, num_lower, num_upper)": (x, lower, upper) => {
      const band = integerOf(lower) < 0n ? tf.op("identity", [x]) : tf.op("triu", [x], -integerOf(lower));
      return integerOf(upper) < 0n ? band : tf.op("tril", [band], upper);
    },
    "Cholesky cholesky(input)": (a) => boxed("cholesky", () => cholesky(tf, a)),
    "MatrixInverse matrix_inverse(input, adjoint?)": (given, adjoint) =>
      boxed("matrix_inverse", () => {
        const a = flipped(given, adjoint);
        return finite(tf, tf.op("inverse", [a]), a, "Input is not invertible.");
      }),
    "MatrixSolve matrix_solve(matrix, rhs, adjoint?)": (a, b, adjoint) =>
      boxed("matrix_solve", () => solved("solve", flipped(a, adjoint), b)),
    "MatrixTriangularSolve matrix_triangular_solve(matrix, rhs, lower?, adjoint?)": (a, b, lower, adjoint) =>
      boxed("triangular_solve", () =>
        solved("triangular_solve", flipped(a, adjoint), b, isTrue(lower ?? true) !== isTrue(adjoint)),
      ),
    "cholesky_solve/MatrixTriangularSolve_1 cholesky_solve(chol, rhs)": (factor, b) =>
      boxed("cholesky_solve", () =>
        solved("triangular_solve", transposed(tf, factor), solved("triangular_solve", factor, b), false),
      ),
  };
}
