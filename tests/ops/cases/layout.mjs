import * as lg from "lazygrad";
import { ALL, exactly, indices, NUMBERS, python } from "../inputs.mjs";

/** An op that only moves values works on every dtype. Each further argument is one list of inputs. */
const moves = (call, torch, ...inputs) => ({ call, torch, dtypes: ALL, inputs });
const firstSize = (a) => a.shapeOf().gather(0);

export default [
  moves((a) => a.reshape([3, -1]), "a.reshape(3, -1)", [[2, 3, 5]], [[3]]),
  moves((a) => a.reshape([]), "a.reshape(())", [[1, 1]], [[]]),
  moves((a) => a.reshape([3, 0]), "a.reshape(3, 0)", [[0, 5]]),
  moves((a, b) => a.reshape(b.shapeOf()), "a.reshape(b.shape)", [
    [6, 5],
    [2, 5, 3],
  ]),
  moves((a) => a.reshape([-1, firstSize(a)]), "a.reshape(-1, a.shape[0])", [[2, 3, 5]]),

  moves(
    (a) => a.transpose(),
    "a.permute(tuple(reversed(range(a.dim()))))",
    [[]],
    [[5]],
    [[9, 7]],
    [[2, 3, 5]],
    [[0, 3]],
  ),
  moves((a) => a.transpose([1, -1, 0]), "a.permute(1, -1, 0)", [[2, 3, 5]], [[3, 1, 2]]),
  moves((a) => a.transpose([0, 2, 1, 3]), "a.permute(0, 2, 1, 3)", [[2, 3, 2, 5]]),
  moves((a) => a.transpose().reshape([-1]), "a.T.reshape(-1)", [[5, 7]]),

  moves((a) => a.slice([0], [[1, 4]]), "a[1:4]", [[7]], [[5, 3]], [[2]], [[0, 2]]),
  moves(
    (a) =>
      a.slice(
        [1, 0],
        [
          [null, null, 2],
          [-2, null],
        ],
      ),
    "a[-2:, ::2]",
    [[5, 7]],
  ),
  moves((a) => a.slice([-1], [[null, null, -1]]), "a.flip(-1)", [[3, 9]], [[0]]),
  moves((a) => a.slice([0], [[-2, 0, -3]]), "a[torch.arange(len(a) - 2, 0, -3)]", [[11, 2]]),
  moves((a) => a.slice([0], [[4, 2]]), "a[4:2]", [[5, 3]]),
  moves((a) => a.slice([1], [[-99, 99]]), "a[:, -99:99]", [[2, 3]]),
  moves((a) => a.slice([1], [[0, firstSize(a)]]), "a[:, : len(a)]", [[3, 7]]),

  moves(
    (...parts) => lg.concat(parts, 0),
    "torch.cat(inputs, 0)",
    [[3], [5]],
    [
      [2, 3],
      [0, 3],
      [1, 3],
    ],
    [[2, 2]],
  ),
  moves(
    (...parts) => lg.concat(parts, -1),
    "torch.cat(inputs, -1)",
    [
      [3, 1],
      [3, 5],
      [3, 2],
    ],
    [
      [0, 1],
      [0, 2],
    ],
  ),
  moves((a, b) => lg.concat([a, b, a], 1), "torch.cat([a, b, a], 1)", [
    [2, 2, 3],
    [2, 1, 3],
  ]),
  moves(
    (...parts) => lg.stack(parts, 0),
    "torch.stack(inputs, 0)",
    [[], [], []],
    [
      [2, 3],
      [2, 3],
    ],
    [[0], [0]],
  ),
  moves((...parts) => lg.stack(parts, -1), "torch.stack(inputs, -1)", [[5], [5], [5]], [[2, 3]]),
  moves((a) => a.split(3, 1)[1], "a.chunk(3, 1)[1]", [[2, 9]], [[0, 3]]),
  moves((a) => a.split([2, 0, 5], 0)[2], "a.split([2, 0, 5], 0)[2]", [[7, 3]]),
  moves((a) => lg.concat(a.split([1, 4], -1).reverse(), -1), "a.roll(-1, -1)", [[3, 5]]),

  moves((a) => a.squeeze(), "a.squeeze()", [[1, 3, 1, 2]], [[1]], [[]]),
  moves((a) => a.squeeze([0, -1]), "a.squeeze((0, -1))", [[1, 1, 5, 1]], [[1, 0, 1]]),
  moves((a) => a.expandDims(0), "a.unsqueeze(0)", [[]], [[0]]),
  moves((a) => a.expandDims(-2), "a.unsqueeze(-2)", [[3, 5]]),
  moves((a) => a.broadcastTo([2, 3, 5]), "a.expand(2, 3, 5)", [[]], [[5]], [[3, 1]], [[2, 3, 5]]),
  moves((a) => a.broadcastTo([0, 3]), "a.expand(0, 3)", [[1, 3]]),
  moves((a, b) => a.broadcastTo(b.shapeOf()), "a.expand(b.shape)", [
    [3, 1],
    [2, 3, 5],
  ]),
  moves(
    (a, b) => lg.broadcastLike(a, b),
    "a.expand_as(b)",
    [[], [7]],
    [
      [3, 1],
      [2, 3, 5],
    ],
    [[1], [0]],
  ),
  {
    ...moves(
      (a, b) => lg.sumToShapeOf(a, b),
      "a.sum_to_size(b.shape)",
      [[7], []],
      [
        [2, 3, 5],
        [3, 1],
      ],
      [[3], [3]],
      [
        [0, 2],
        [1, 2],
      ],
    ),
    dtypes: NUMBERS,
  },

  moves((a) => a.pad([[1, 2]]), "F.pad(a, (1, 2))", [[5]], [[0]]),
  {
    ...moves(
      (a) =>
        a.pad(
          [
            [0, 1],
            [2, 3],
          ],
          7,
        ),
      "F.pad(a, (2, 3, 0, 1), value=7)",
      [[3, 2]],
      [[0, 2]],
    ),
    dtypes: NUMBERS,
  },
  moves(
    (a) =>
      a.pad([
        [0, 0],
        [1, 0],
        [0, 0],
      ]),
    "F.pad(a, (0, 0, 1, 0))",
    [[2, 2, 3]],
  ),
  {
    call: (a, b) => a.pad([[2, 1]], b),
    torch: "torch.cat([b.expand(2), a, b.expand(1)])",
    inputs: [[[3], []]],
  },

  ...[
    [0, [5], indices([9], 5)],
    [0, [5, 3], indices([], 5)],
    [0, [4, 7], indices([2, 3], 4, "int64")],
    [0, [4, 2], indices([0], 4)],
    [1, [2, 4, 3], indices([5], 4)],
    [-1, [3, 5], indices([2, 2], 5)],
    [0, [3], { ...exactly([-1, 0, -3]), dtype: "int32" }],
  ].map(([axis, ...inputs]) => moves((a, b) => a.gather(b, axis), `gather(a, b, ${python(axis)})`, inputs)),
  {
    call: (a) => a.oneHot(5),
    torch: "F.one_hot(a, 5)",
    dtypes: ["int32", "int64"],
    result: "float64",
    inputs: [[], [0], [2, 3]].map((shape) => [{ shape, count: 5 }]),
  },
  {
    ...moves((a) => a.shapeOf(), "torch.tensor(a.shape, dtype=torch.int64)", [[]], [[2, 0, 3]]),
    result: "int32",
  },
  ...[
    [0, 19, 1],
    [7, -4, -3],
    [2, 2, 1],
  ].map((range) => ({
    call: (a) => a.mul(lg.arange(...range, { dtype: a.dtype })),
    torch: `a * torch.tensor(range(${range}))`,
    dtypes: NUMBERS,
    inputs: [[[]]],
  })),
  moves((a) => a.zerosLike(), "torch.zeros_like(a)", [[]], [[0]], [[3, 5]]),
  moves((a) => a.onesLike(), "torch.ones_like(a)", [[]], [[0]], [[3, 5]]),
];
