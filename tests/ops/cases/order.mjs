import { ALL, exactly, indices, NUMBERS, python } from "../inputs.mjs";

const TIES = exactly([2, -1, 2, 0, -1, 2, 5, 0, 0, 5, -1, 2], [2, 6]);

/** Each is an axis and then lists of inputs. */
const LINES = [
  [-1, [[1]], [[37]], [[3, 5]], [[0, 3]], [[3, 0]], [TIES]],
  [0, [[15, 2]], [TIES]],
  [-2, [[2, 5, 3]]],
];

/** Each is k, an axis and then lists of inputs. */
const TOPS = [
  [3, -1, [[3]], [[5]], [[2, 70]], [[0, 4]], [TIES]],
  [1, 0, [[9, 2]], [TIES]],
  [2, 1, [[2, 9, 3]]],
  [0, -1, [[2, 3]], [[0]]],
];

/** torch.topk does not promise an order for ties, so the reference is the start of a stable sort. */
const sorted = (axis, descending) => `a.sort(dim=${axis}, descending=${python(descending)}, stable=True)`;

/** TIES are no truth values. */
const dtypesFor = (inputs) => (inputs.flat().includes(TIES) ? NUMBERS : ALL);

/** The cases of an op's values, and of its indices. */
const both = (calls, torch, inputs) => [
  { call: calls.values, torch: torch("values"), dtypes: dtypesFor(inputs), inputs },
  { call: calls.indices, torch: torch("indices"), dtypes: dtypesFor(inputs), inputs, result: "int32" },
];

export default [
  ...LINES.flatMap(([axis, ...inputs]) =>
    [false, true].flatMap((descending) =>
      both(
        { values: (a) => a.sort(axis, { descending }), indices: (a) => a.argSort(axis, { descending }) },
        (output) => `${sorted(axis, descending)}.${output}`,
        inputs,
      ),
    ),
  ),
  ...TOPS.flatMap(([k, axis, ...inputs]) =>
    both(
      { values: (a) => a.topK(k, axis).values, indices: (a) => a.topK(k, axis).indices },
      (output) => `${sorted(axis, true)}.${output}.narrow(${axis}, 0, ${k})`,
      inputs,
    ),
  ),
  {
    call: (a) => a.topK(a.shapeOf().gather(0)).values,
    torch: "a.topk(a.shape[0]).values",
    inputs: [[[2, 5]]],
  },
  {
    call(a, b) {
      const top = a.topK(2);
      return top.values.mul(b.takeAlongAxis(top.indices, -1));
    },
    torch: "a.topk(2).values * b.gather(-1, a.topk(2).indices)",
    inputs: [
      [
        [3, 5],
        [3, 5],
      ],
    ],
  },
  ...[
    [0, [[5], indices([9], 5)], [[4, 3], indices([2, 3], 4, "int64")], [[4, 3], indices([0, 3], 4)]],
    [
      1,
      [[2, 4, 3], indices([2, 6, 3], 4)],
      [[2, 4, 3], indices([1, 2, 1], 4)],
      [[1, 4, 1], indices([2, 3, 2], 4)],
    ],
    [-1, [[3, 5], indices([3, 1], 5)], [[3], { ...exactly([-1, 0, -3, 2]), dtype: "int32" }]],
  ].map(([axis, ...inputs]) => ({
    call: (a, b) => a.takeAlongAxis(b, axis),
    torch: `a.take_along_dim(b.long() % a.shape[${axis}], ${axis})`,
    dtypes: ALL,
    inputs,
  })),
];
