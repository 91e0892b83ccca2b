import * as lg from "lazygrad";
import { ALL, exactly, FLOATS, NUMBERS, python } from "../inputs.mjs";

/** Shape, axes and keepDims. */
const FILLED = [
  [[], null, false],
  [[19], null, false],
  [[3, 5], null, true],
  [[3, 5], 0, false],
  [[3, 5], -1, true],
  [[2, 3, 5], 1, false],
  [[2, 3, 2], [0, 2], false],
  [[2, 1, 3, 2], [-1, 1], true],
  [[2, 3], [], false],
  [[0, 3], 1, false],
];
const WITH_EMPTY_AXIS = [...FILLED, [[0, 3], 0, false], [[2, 0], null, false]];

const reduction = (op, torch, dtypes, layouts, rest = {}) =>
  layouts.map(([shape, axes, keepDims]) => ({
    call: (a) => a[op](axes, { keepDims }),
    torch: `reduce(${torch}, a, ${python(axes)}, ${python(keepDims)})`,
    dtypes,
    inputs: [[shape]],
    ...rest,
  }));
const LONG = [
  [[1031], null, false],
  [[67, 9], 0, false],
  [[9, 67], 1, false],
];
const TIED = exactly([4, 1, 4, 1, 1, 1, 2, 3], [2, 4]);

export default [
  ...reduction("sum", "torch.sum", NUMBERS, [...WITH_EMPTY_AXIS, ...LONG]),
  ...reduction("sum", "torch.sum", ["bool"], FILLED.slice(0, 4), { result: "int32" }),
  ...reduction("mean", "torch.mean", FLOATS, [...FILLED, ...LONG]),
  ...reduction("mean", "float_mean", ["int32", "int64", "bool"], FILLED.slice(0, 4), { result: "float64" }),
  ...reduction("max", "torch.amax", ALL, [...FILLED, ...LONG, [TIED, 1, false], [TIED, null, false]]),
  ...reduction("min", "torch.amin", ALL, [...FILLED, ...LONG, [TIED, 1, false], [TIED, null, false]]),
  ...reduction(
    "prod",
    "torch.prod",
    NUMBERS,
    WITH_EMPTY_AXIS.filter(([shape]) => shape[0] !== 19 && `${shape}` !== "3,5"),
  ),
  ...reduction("prod", "torch.prod", NUMBERS, [
    [[5], null, false],
    [[3, 5], 0, true],
  ]),
  // Rows with no zero, one and two. The product is written out: its derivatives need no special cases.
  {
    call: (a) => a.prod(1),
    torch: "a[:, 0] * a[:, 1] * a[:, 2]",
    inputs: [[exactly([1, 2, 0.5, 0, 2, 1.5, 0, 0, 2], [3, 3])]],
  },
  { call: (a) => a.prod(), torch: "a[0] * a[1] * a[2]", inputs: [[exactly([0, 0, 0])]] },
  {
    call: (a) => a.prod([0, 2]),
    torch: "a[0, :, 0] * a[0, :, 1] * a[1, :, 0] * a[1, :, 1]",
    inputs: [[exactly([0, 0, 0, 2, 0, -1.5, 0, 0, 0, 3, 0.5, 0, 0, 0, 1, 2], [2, 4, 2])]],
  },
  ...reduction("logSumExp", "torch.logsumexp", FLOATS, [
    ...FILLED,
    ...LONG,
    [exactly([90, 90.5, -90]), 0, false],
  ]),
  ...reduction("norm", "norm", FLOATS, [...FILLED, ...LONG]),
  ...reduction(
    "norm",
    "norm",
    FLOATS,
    [
      [[0, 3], 0, false],
      [exactly([0, 0, 3, 4], [2, 2]), 1, false],
    ],
    { orders: 1 },
  ),
  { call: (a) => lg.reduceSum(a), torch: "a.sum()", inputs: [[[]], [[3, 5]]] },
  { call: (a) => lg.reduceSum(a, 1), torch: "a.sum(1, keepdim=True)", inputs: [[[3, 5]], [[2, 0, 3]]] },
  ...[
    ["argMax", "argmax"],
    ["argMin", "argmin"],
  ].flatMap(([op, torch]) =>
    [
      [[37], undefined],
      [[5, 7], 0],
      [[5, 7], -1],
      [[2, 3, 5], 1],
      [[0, 3], 1],
      [TIED, 1],
    ].map(([shape, axis]) => ({
      call: (a) => a[op](axis),
      torch: `a.${torch}(${axis ?? ""})`,
      dtypes: NUMBERS,
      result: "int32",
      inputs: [[shape]],
    })),
  ),
  { call: (a) => a.normalize(), torch: "a / a.norm()", inputs: [[[7]], [[3, 5]]] },
  { call: (a) => a.normalize(-1), torch: "F.normalize(a, dim=-1)", inputs: [[[3, 5]], [[0, 3]]] },
  { call: (a) => a.normalize([0, 2]), torch: "F.normalize(a, dim=(0, 2))", inputs: [[[2, 3, 5]]] },
];
