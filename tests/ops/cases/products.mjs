import * as lg from "lazygrad";
import { NUMBERS, python } from "../inputs.mjs";

/** Out of order, with an empty row and with two entries in one cell. */
const SPARSE = {
  rows: [3, 0, 1, 3, 0, 3],
  cols: [2, 4, 0, 2, 1, 3],
  values: [2, -1, 3, -3, 1, 2],
  shape: [4, 5],
};

export default [
  {
    call: (a, b) => a.matmul(b),
    torch: "a @ b",
    dtypes: NUMBERS,
    inputs: [
      [[7], [7]],
      [[5], [5, 3]],
      [[3, 5], [5]],
      [
        [1, 1],
        [1, 1],
      ],
      [
        [1, 19],
        [19, 21],
      ],
      [
        [3, 5],
        [5, 7],
      ],
      [
        [13, 9],
        [9, 17],
      ],
      [
        [9, 1],
        [1, 11],
      ],
      [
        [2, 0],
        [0, 3],
      ],
      [
        [0, 2],
        [2, 3],
      ],
      [
        [0, 2, 3],
        [3, 2],
      ],
      [[2, 3, 5], [5]],
      [[3], [2, 3, 5]],
      [
        [2, 3, 5],
        [5, 2],
      ],
      [
        [3, 5],
        [2, 5, 2],
      ],
      [
        [3, 2, 5],
        [3, 5, 3],
      ],
      [
        [2, 1, 2, 3],
        [3, 3, 2],
      ],
    ],
  },
  // Long enough to cross the blocks that the product is packed in.
  {
    call: (a, b) => a.matmul(b).div(16),
    torch: "a @ b / 16",
    inputs: [
      [
        [7, 531],
        [531, 9],
      ],
      [
        [139, 5],
        [5, 269],
      ],
    ],
  },
  {
    call: (a, b) => a.transpose().matmul(b.transpose()),
    torch: "a.T @ b.T",
    inputs: [
      [
        [5, 7],
        [9, 5],
      ],
    ],
  },
  { call: (a) => a.matmul(a.transpose([0, 2, 1])), torch: "a @ a.mT", inputs: [[[2, 3, 5]]] },
  {
    call: (a, b, c) => a.matmul(b).add(c).relu(),
    torch: "(a @ b + c).relu()",
    inputs: [
      [[7, 5], [5, 11], [11]],
      [
        [7, 5],
        [5, 11],
        [7, 1],
      ],
      [
        [1, 5],
        [5, 3],
        [2, 4, 3],
      ],
    ],
  },
  {
    call: (a) => lg.sparseMatmul(lg.sparseTensor({ ...SPARSE, dtype: a.dtype }), a),
    torch: `dense(**${python(SPARSE)}).to(a.dtype) @ a`,
    dtypes: NUMBERS,
    inputs: [[[5]], [[5, 1]], [[5, 11]], [[5, 0]]],
  },
  ...["rows", "columns", "inner"].map((split) => ({
    call: (a, b) => lg.shardedMatmul(a, b, { shards: 3, split }),
    torch: `a @ b  # split by ${split}`,
    dtypes: NUMBERS,
    inputs: [
      [
        [7, 5],
        [5, 4],
      ],
    ],
  })),
  {
    call: (a) => lg.shard(a, 3, 1)[1].tensor,
    torch: "a.tensor_split(3, 1)[1]",
    inputs: [[[2, 8]], [[0, 3]]],
  },
  {
    call: (a) => lg.allReduce(lg.shard(a, 3, 0)),
    torch: "sum(a.chunk(3))",
    dtypes: NUMBERS,
    inputs: [[[6, 5]]],
  },
];
