import { ALL, exactly, FLOATS, NUMBERS, python } from "../inputs.mjs";

/** Lines with no zero, one, two and three. */
const ZEROS = exactly([2, -1, 3, 2, 2, 0, -3, 1, 0, 2, 0, -2, 0, 0, 2, 0], [4, 4]);

/** Each is an axis, the options and then lists of inputs. */
const RUNS = [
  [0, {}, [[1]], [[5]], [[3, 70]], [[0, 3]], [ZEROS]],
  [-1, { exclusive: true }, [[1]], [[2, 5]], [[3, 0]], [ZEROS]],
  [1, { reverse: true }, [[2, 4, 3]], [[0, 3]], [ZEROS]],
  [-2, { exclusive: true, reverse: true }, [[2, 5, 2]], [[0, 3]], [ZEROS]],
];

/** Shape, axes, keepDims and correction. */
const SPREADS = [
  [[19], null, false, 0],
  [[3, 5], null, true, 1],
  [[3, 5], 0, false, 1],
  [[2, 3, 4], [-1, 0], true, 0],
  [[0, 3], 1, false, 0],
];

const MIXED = exactly([0, 0, 0, 1, 0, 1, 1, 1, 1], [3, 3]);
/** Input, axes and keepDims. */
const TRUTHS = [
  [MIXED, 1, false],
  [MIXED, null, true],
  [MIXED, [], false],
  [[0, 3], 0, false],
  [[], null, false],
];

export default [
  ...RUNS.flatMap(([axis, options, ...inputs]) =>
    Object.entries({ cumSum: "sum", cumProd: "prod" }).map(([name, total]) => ({
      call: (a) => a[name](axis, options),
      torch: `running("${total}", a, ${axis}, **${python(options)})`,
      dtypes: NUMBERS,
      inputs,
    })),
  ),
  { call: (a) => a.cumSum(), torch: "a.cumsum(0)", dtypes: ["bool"], inputs: [[[9]]], result: "int32" },
  ...SPREADS.flatMap(([shape, axes, keepDims, correction]) =>
    Object.entries({ variance: "var", std: "std" }).map(([name, torch]) => ({
      call: (a) => a[name](axes, { keepDims, correction }),
      torch: `a.${torch}(${python(axes)}, keepdim=${python(keepDims)}, correction=${correction})`,
      dtypes: FLOATS,
      inputs: [[shape]],
    })),
  ),
  { call: (a) => a.std(), torch: "a.std(correction=0)", inputs: [[exactly([2, 2, 2])], [[]]], orders: 1 },
  {
    call: (a) => a.variance(),
    torch: "a.double().var(correction=0)",
    dtypes: ["int32", "int64", "bool"],
    inputs: [[[7]]],
    result: "float64",
  },
  ...TRUTHS.flatMap(([input, axes, keepDims]) =>
    ["any", "all"].map((name) => ({
      call: (a) => a[name](axes, { keepDims }),
      torch: `reduce(torch.${name}, a, ${python(axes)}, ${python(keepDims)})`,
      dtypes: ALL,
      inputs: [[input]],
      result: "bool",
    })),
  ),
];
