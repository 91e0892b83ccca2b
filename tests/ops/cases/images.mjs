import { ALL, python } from "../inputs.mjs";

const UNEVEN = [
  [1, 2],
  [0, 1],
];

const TRANSPOSED = [
  [[1, 3, 3, 1], [3, 3, 1, 1], {}],
  [[2, 3, 2, 3], [2, 3, 5, 3], { strides: 2 }],
  [[1, 3, 4, 2], [4, 4, 3, 2], { strides: 2, padding: 1 }],
  [[1, 3, 4, 2], [3, 3, 3, 2], { strides: 2, padding: 1, outputPadding: 1 }],
  [[1, 3, 2, 2], [3, 4, 1, 2], { strides: 2, padding: "same" }],
  [[1, 2, 3, 2], [1, 2, 3, 2], { strides: 3, padding: "same" }],
  [
    [2, 3, 3, 6],
    [3, 2, 2, 6],
    { groups: 3, strides: [2, 3], dilations: [2, 1], padding: UNEVEN, outputPadding: [0, 2] },
  ],
  [[0, 2, 2, 2], [2, 2, 3, 2], { strides: 2 }],
];

const RESIZES = [
  [
    [6, 8],
    [1, 3, 4, 2],
    [2, 1, 1, 1],
    [0, 3, 4, 2],
  ],
  [
    [7, 3],
    [2, 3, 8, 3],
    [1, 7, 3, 1],
  ],
  [
    [1, 2],
    [1, 5, 7, 2],
  ],
];

const interpolate = (size, options) =>
  `F.interpolate(a.permute(0, 3, 1, 2), ${size}, ${options}).permute(0, 2, 3, 1)`;

export default [
  ...TRANSPOSED.map(([image, filter, options]) => ({
    call: (a, b) => a.conv2dTranspose(b, options),
    torch: `conv2d_transpose(a, b, **${python(options)})`,
    inputs: [[image, filter]],
  })),
  {
    call: (a, b) => a.conv2d(b, { padding: 2 }),
    torch: "F.conv2d(a.permute(0, 3, 1, 2), b.permute(3, 2, 0, 1), padding=2).permute(0, 2, 3, 1)",
    inputs: [
      [
        [1, 3, 4, 2],
        [3, 3, 2, 3],
      ],
    ],
  },
  {
    call: (a) => a.maxPool2d(3, { padding: 1 }),
    torch: "F.max_pool2d(a.permute(0, 3, 1, 2), 3, padding=1).permute(0, 2, 3, 1)",
    inputs: [[[1, 5, 4, 2]]],
  },
  ...RESIZES.flatMap(([size, ...images]) => {
    const inputs = images.map((image) => [image]);
    return [
      { call: (a) => a.resize2d(size), torch: interpolate(python(size), 'mode="nearest"'), inputs },
      ...[false, true].map((alignCorners) => ({
        call: (a) => a.resize2d(size, { method: "bilinear", alignCorners }),
        torch: interpolate(python(size), `mode="bilinear", align_corners=${python(alignCorners)}`),
        inputs,
      })),
    ];
  }),
  {
    call: (a) => a.resize2d([4, 9]),
    torch: "a.repeat_interleave(2, 1).repeat_interleave(3, 2)",
    dtypes: ALL,
    inputs: [[[1, 2, 3, 2]]],
  },
  {
    call: (a) => a.resize2d(a.shapeOf().gather([1, 2]).mul(2), { method: "bilinear" }),
    torch: interpolate("None", 'scale_factor=2, mode="bilinear"'),
    inputs: [[[1, 2, 3, 2]]],
  },
];
