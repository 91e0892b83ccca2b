// ONNX has no factorisations, so each is Gaussian elimination written out: a Loop that clears one column in a
// turn, in float64, on a stack of matrices [batch, rows, columns].
import type { Body, Rule, Rules, Size, Value } from "./body.ts";

const [ROWS, COLUMNS] = [1, 2];
const number = (b: Body, value: number) => b.scalar(value, "float64");
const onlyWhere = (b: Body, condition: Value, x: Value) => b.op("Where", [condition, x, number(b, 0)]);
const batchOf = (b: Body, x: Value) => b.op("Shape", [x], { end: -2 });

/** The matrices of `x` as one stack, repeated to fill `batch`. */
function stacked(b: Body, x: Value, batch: Value): Value {
  const sides = b.op("Shape", [x], { start: -2 });
  const filled = b.op("Expand", [b.cast(x, "float64"), b.ints([batch, sides])]);
  return b.reshape(filled, [b.op("ReduceProd", [b.ints([1, batch])]), sides]);
}

const unstacked = (b: Body, stack: Value, shape: Size[]) => b.cast(b.reshape(stack, shape), b.dtype);

/** The size of the first input's matrices, the numbers of their rows and columns, and a stack's diagonals. */
function squareOf(b: Body) {
  const size = b.dim(0, -1);
  const columns = b.countTo(size);
  const rows = b.unsqueeze(columns, 1);
  const onDiagonal = b.op("Equal", [rows, columns]);
  const diagonalOf = (stack: Value) => b.reduce("ReduceSum", onlyWhere(b, onDiagonal, stack), [COLUMNS]);
  return { size, rows, columns, onDiagonal, diagonalOf };
}

/** Brings the largest element that is left in a column to the diagonal. */
function exchangeRows(b: Body, stack: Value, rows: Value, index: Value): Value {
  const at = b.unsqueeze(index, 0);
  const sizes = b.op("Abs", [b.op("Gather", [stack, at], { axis: COLUMNS })]);
  const candidates = b.op("Where", [b.op("Less", [rows, index]), number(b, -1), sizes]);
  const best = b.op("ArgMax", [candidates], { axis: ROWS });
  const others = b.op("Where", [b.op("Equal", [rows, best]), index, rows]);
  const order = b.op("Where", [b.op("Equal", [rows, index]), best, others]);
  return b.op("GatherElements", [stack, b.op("Expand", [order, b.shape(stack)])], { axis: ROWS });
}

/** Clears each column under the diagonal, and with `above` over it too. */
function eliminate(b: Body, start: Value, { pivots, above }: { pivots: boolean; above: boolean }): Value {
  const { size, rows } = squareOf(b);
  return b.loop(size, start, "float64", (turn, index, state) => {
    const stack = pivots ? exchangeRows(turn, state, rows, index) : state;
    const pick = (from: Value, axis: number) => turn.op("Gather", [from, turn.unsqueeze(index, 0)], { axis });
    const [column, row] = [pick(stack, COLUMNS), pick(stack, ROWS)];
    const pivot = pick(column, ROWS);
    const stays = turn.op("Or", [
      turn.op(above ? "Equal" : "LessOrEqual", [rows, index]),
      turn.op("Equal", [pivot, number(turn, 0)]),
    ]);
    const cleared = turn.op("Sub", [stack, turn.op("Mul", [turn.op("Div", [column, pivot]), row])]);
    return turn.op("Where", [stays, stack, cleared]);
  });
}

/** Solves for a stack of right-hand sides, which go through the elimination as further columns. */
function solved(b: Body, matrices: Value, sides: Value, pivots: boolean): Value {
  const { size, diagonalOf } = squareOf(b);
  const reduced = eliminate(b, b.op("Concat", [matrices, sides], { axis: COLUMNS }), { pivots, above: true });
  const part = (from: Size, to: Size) =>
    b.op("Slice", [reduced, b.ints([from]), b.ints([to]), b.ints([COLUMNS])]);
  return b.op("Div", [part(size, Infinity), diagonalOf(part(0, size))]);
}

const solve: Rule = (b) => {
  const [a, given] = b.inputs;
  const rank = b.node.inputs[1].shape?.length ?? b.shape(b.shape(given));
  // A vector has no size for its columns, and is given one.
  const lastSize = [b.ints([b.calculate("Max", b.calculate("Sub", rank, 1), 1)]), b.ints([Infinity])];
  const width = b.op("Slice", [b.shape(given), ...lastSize]);
  const missing = b.calculate("Max", b.calculate("Sub", 2, rank), 0);
  const sides = b.reshape(given, [b.shape(given), b.op("Expand", [b.ints([1]), b.ints([missing])])]);
  const batch = b.shape(b.op("Expand", [b.op("Expand", [b.scalar(0), batchOf(b, a)]), batchOf(b, sides)]));

  const { size, rows, columns } = squareOf(b);
  const isFull = b.node.kind === "solve";
  const stack = stacked(b, a, batch);
  const triangle = () => b.op(b.number("lower") ? "GreaterOrEqual" : "LessOrEqual", [rows, columns]);
  const matrices = isFull ? stack : onlyWhere(b, triangle(), stack);
  return unstacked(b, solved(b, matrices, stacked(b, sides, batch), isFull), [batch, size, width]);
};

const onlyInput = (b: Body) => stacked(b, b.inputs[0], batchOf(b, b.inputs[0]));
const turned = (b: Body, stack: Value) => b.op("Transpose", [stack], { perm: [0, COLUMNS, ROWS] });

export const LINEAR: Rules = {
  cholesky: (b) => {
    const { rows, columns, diagonalOf } = squareOf(b);
    const half = b.op("Mul", [onlyInput(b), number(b, 0.5)]);
    const upper = eliminate(b, b.op("Add", [half, turned(b, half)]), { pivots: false, above: false });
    const factor = turned(b, b.op("Div", [upper, b.op("Sqrt", [diagonalOf(upper)])]));
    return unstacked(b, onlyWhere(b, b.op("GreaterOrEqual", [rows, columns]), factor), [
      b.shape(b.inputs[0]),
    ]);
  },
  inverse: (b) => {
    const stack = onlyInput(b);
    const identity = b.op("Expand", [b.cast(squareOf(b).onDiagonal, "float64"), b.shape(stack)]);
    return unstacked(b, solved(b, stack, identity, true), [b.shape(b.inputs[0])]);
  },
  log_det: (b) => {
    const pivots = squareOf(b).diagonalOf(eliminate(b, onlyInput(b), { pivots: true, above: false }));
    const sums = b.reduce("ReduceSum", b.op("Log", [b.op("Abs", [pivots])]), [ROWS]);
    return unstacked(b, sums, [batchOf(b, b.inputs[0])]);
  },
  solve,
  triangular_solve: solve,
};
