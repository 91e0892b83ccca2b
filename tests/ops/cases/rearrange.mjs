import * as lg from "lazygrad";
import { ALL, exactly, indices, NUMBERS, python } from "../inputs.mjs";

const moves = (call, torch, ...inputs) => ({ call, torch, dtypes: ALL, inputs });
const whole = (value, dtype = "int32") => ({ ...exactly([value], []), dtype });
const size = (a, axis) => a.shapeOf().gather(axis);
const MATRICES = [[[3, 3]], [[2, 4]], [[2, 5, 3]], [[0, 2]], [[2, 0]], [[0, 2, 2]]];
const WIDE = [
  [1, 0],
  [7, 9],
];

export default [
  moves((a) => a.flatten(), "a.flatten(1)", [[2, 3, 4]], [[2, 3]], [[0, 3, 2]], [[2, 0, 2]]),
  moves((a) => a.flatten(0), "a.flatten()", [[2, 3]], [[]]),
  moves((a) => a.flatten(-2), "a.flatten(-2)", [[2, 3, 2, 2]]),
  moves((a) => lg.stack(a.reshape([2, 3]).unstack(-1).slice(1)), "torch.stack(a.view(2, 3).unbind(-1)[1:])", [
    [6],
  ]),
  moves((a) => a.tile([2, 3]), "a.tile([2, 3])", [[2, 2]], [[3]], [[]], [[2, 1, 2]], [[0, 2]]),
  moves((a) => a.tile([3, 1, 2]), "a.tile([3, 1, 2])", [[2, 2, 1]]),
  moves((a) => a.tile([0, 1]), "a.tile([0, 1])", [[2, 2]]),
  moves((a) => a.tile([2, size(a, 0)]), "a.tile([2, a.shape[0]])", [[3, 2]]),
  moves((a) => a.tile(a.shapeOf().reshape([2])), "a.tile(a.shape)", [[3, 2]]),
  moves((a) => a.flip(), "a.flip(list(range(a.dim())))", [[2, 3]], [[]], [[0, 2]]),
  moves((a) => a.flip([0, -1]), "a.flip([0, -1])", [[2, 2, 3]], [[2, 0]]),
  moves((a) => a.roll(2, -1), "a.roll(2, -1)", [[2, 5]], [[1]], [[3, 0]]),
  moves((a) => a.roll([-7, 1], [0, 1]), "a.roll([-7, 1], [0, 1])", [[3, 4]]),
  moves((a) => a.roll(1), "a.roll(1)", [[2, 3]]),
  moves((a, b) => a.roll(b, 0), "a.roll(int(b), 0)", [[5, 2], whole(-3)], [[5], whole(2 ** 40 + 1, "int64")]),
  ...[0, 1, -1].flatMap((k) =>
    ["tril", "triu"].map((name) =>
      moves((a) => a[name](k), `a.${name}(${k})`, ...MATRICES.slice(0, k ? 2 : 6)),
    ),
  ),
  moves((a) => a.diagonal(), "a.diagonal(0, -2, -1)", ...MATRICES),
  moves((a) => a.diag(), "a.diag_embed()", [[3]], [[2, 2]], [[0]]),
  ...["reflect", "edge", "wrap"].map((mode) =>
    moves((a) => a.pad(WIDE, mode), `pad(a, ${python(WIDE)}, "${mode}")`, [[2, 4]], [[1, 1]]),
  ),
  moves(
    (a) =>
      a.pad(
        [
          [0, 0],
          [size(a, 1), 1],
        ],
        "reflect",
      ),
    'pad(a, [[0, 0], [a.shape[1], 1]], "reflect")',
    [[2, 3]],
    [[0, 3]],
  ),
  {
    call: (a) => a.mul(lg.arange(1, size(a, 0).add(1), { dtype: a.dtype })),
    torch: "a * torch.arange(1, a.shape[0] + 1)",
    dtypes: NUMBERS,
    inputs: [[[3]], [[0]]],
  },
  {
    call: (a) => a.mul(lg.eye(size(a, 0), size(a, 1), { dtype: a.dtype })),
    torch: "a * torch.eye(*a.shape, dtype=a.dtype)",
    dtypes: NUMBERS,
    inputs: [[[2, 3]]],
  },
  ...[
    [
      0,
      [[4], indices([9], 4), [9]],
      [[4, 2], indices([2, 3], 4, "int64"), [2, 3, 2]],
      [[4], indices([0], 4), [0]],
    ],
    [-2, [[2, 3, 2], { ...exactly([-1, 2, 0]), dtype: "int32" }, [2, 3, 2]], [[3, 2], whole(1), [2]]],
  ].map(([axis, ...inputs]) => ({
    call: (a, b, c) => a.scatterAdd(b, c, axis),
    torch: `scatter_add(a, b, c, ${axis})`,
    dtypes: NUMBERS,
    inputs,
  })),
  ...[
    [0, [[5], [2], whole(3)], [[3, 2], [3, 2], whole(0)], [[3, 2], [0, 2], whole(3)]],
    [-2, [[2, 5, 3], [2, 2, 3], whole(1, "int64")], [[0, 3, 2], [0, 1, 2], whole(2)]],
  ].map(([axis, ...inputs]) =>
    moves(
      (a, b, c) => a.updateSlice(b, axis, c),
      `a.slice_scatter(b, ${axis}, int(c), int(c) + b.shape[${axis}])`,
      ...inputs,
    ),
  ),
  moves((a, b) => a.updateSlice(b, 0, -3), "a.slice_scatter(b, 0, -3, -1)", [[5], [2]]),
];
