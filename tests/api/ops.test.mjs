import assert from "node:assert/strict";
import * as lg from "lazygrad";
import { caseArguments } from "../support/case-arguments.mjs";
import { bothWays, fails, fresh, holds, near } from "./helpers.mjs";

const api = { ...lg };
const M = [
  [1, 2, 3],
  [4, 5, 6],
];
const IMAGE = [
  [
    [[1], [2], [3]],
    [[4], [5], [6]],
    [[7], [8], [9]],
  ],
];
const FILTER = [
  [[[1]], [[1]]],
  [[[1]], [[1]]],
];
const image = (rows) => [rows.map((row) => row.map((cell) => [cell]))];

// Each row is an op, its arguments and its result. It checks how arguments are read; tests/ops checks the maths.
const CALLS = [
  ["negative", [[1, -2]], [-1, 2]],
  ["reciprocal", [4], 0.25],
  ["abs", [-2], 2],
  ["sign", [-2], -1],
  ["square", [3], 9],
  ["sqrt", [9], 3],
  ["exp", [1], Math.E],
  ["log", [2], Math.LN2],
  ["log1p", [1], Math.LN2],
  ["sin", [1], Math.sin(1)],
  ["cos", [1], Math.cos(1)],
  ["tanh", [1], Math.tanh(1)],
  ["erf", [1], 0.8427008],
  ["floor", [-1.5], -2],
  ["sigmoid", [0], 0.5],
  ["relu", [[-1, 2]], [0, 2]],
  ["step", [[0, 2]], [0, 1]],
  ["softplus", [0], Math.LN2],
  ["gelu", [1], 0.8413447],
  ["leakyRelu", [[-2, 2], 0.25], [-0.5, 2]],
  ["leakyRelu", [-1], -0.01],
  ["clip", [[-5, 0.5, 5], 0, 1], [0, 0.5, 1]],
  ["clip", [[-5, 5], null, 1], [-5, 1]],
  ["clip", [[-5, 5], 0, null], [0, 5]],
  ["cast", [[1.9, -1.9], "int32"], [1, -1]],
  ["isNaN", [[1, Number.NaN]], [false, true]],
  [
    "add",
    [M, [1, 0, 1]],
    [
      [2, 2, 4],
      [5, 5, 7],
    ],
  ],
  ["subtract", [5, 2], 3],
  ["multiply", [5, 2], 10],
  ["divide", [5, 2], 2.5],
  ["pow", [2, 3], 8],
  ["maximum", [2, 3], 3],
  ["minimum", [2, 3], 2],
  ["floorDivide", [7, 2], 3],
  ["mod", [-7, 3], 2],
  ["equal", [[1, 2], 2], [false, true]],
  ["notEqual", [[1, 2], 2], [true, false]],
  ["less", [[1, 2], 2], [true, false]],
  ["lessEqual", [[2, 3], 2], [true, false]],
  ["greater", [[2, 3], 2], [false, true]],
  ["greaterEqual", [[1, 2], 2], [false, true]],
  ["logicalAnd", [[true, false], true], [true, false]],
  ["logicalOr", [[true, false], false], [true, false]],
  ["logicalXor", [[true, false], true], [false, true]],
  ["logicalNot", [[true, false]], [false, true]],
  ["where", [[true, false], 1, [5, 6]], [1, 6]],
  ["sum", [M], 21],
  ["sum", [M, -1], [6, 15]],
  ["sum", [M, [0, 1]], 21],
  ["sum", [M, []], M],
  ["sum", [M, null, { keepDims: true }], [[21]]],
  ["mean", [M, 0], [2.5, 3.5, 4.5]],
  ["max", [M, 1], [3, 6]],
  ["min", [M], 1],
  ["prod", [M, 1], [6, 120]],
  ["logSumExp", [[0, 0]], Math.LN2],
  ["norm", [[3, 4]], 5],
  ["normalize", [[3, 4]], [0.6, 0.8]],
  [
    "normalize",
    [
      [
        [3, 4],
        [0, 2],
      ],
      1,
    ],
    [
      [0.6, 0.8],
      [0, 1],
    ],
  ],
  ["argMax", [[1, 5, 5]], 1],
  ["argMin", [M, 0], [0, 0, 0]],
  ["reduceSum", [M], 21],
  ["reduceSum", [M, 1], [[6], [15]]],
  [
    "reshape",
    [M, [-1, 2]],
    [
      [1, 2],
      [3, 4],
      [5, 6],
    ],
  ],
  ["reshape", [[7], []], 7],
  [
    "transpose",
    [M],
    [
      [1, 4],
      [2, 5],
      [3, 6],
    ],
  ],
  ["transpose", [[M], [1, 0, 2]], [[M[0]], [M[1]]]],
  [
    "slice",
    [M, [1], [[1, null]]],
    [
      [2, 3],
      [5, 6],
    ],
  ],
  [
    "slice",
    [
      M,
      [0, -1],
      [
        [-1, 9],
        [null, null, -2],
      ],
    ],
    [[6, 4]],
  ],
  ["slice", [[1, 2, 3], 0, [null, -1]], [1, 2]],
  ["slice", [[1, 2, 3], 0, [-Infinity, Infinity]], [1, 2, 3]],
  ["slice", [[1, 2, 3], 0, [2, 1]], []],
  ["squeeze", [[[1], [2]]], [1, 2]],
  ["squeeze", [[[1]], 0], [1]],
  ["squeeze", [[[1]], []], [[1]]],
  ["expandDims", [[1, 2], -1], [[1], [2]]],
  [
    "broadcastTo",
    [
      [1, 2],
      [2, 2],
    ],
    [
      [1, 2],
      [1, 2],
    ],
  ],
  ["pad", [[1], [[1, 2]]], [0, 1, 0, 0]],
  [
    "pad",
    [
      [[1]],
      [
        [0, 1],
        [0, 0],
      ],
      7,
    ],
    [[1], [7]],
  ],
  ["gather", [M, [1, 1]], [M[1], M[1]]],
  ["gather", [M, -1, 1], [3, 6]],
  [
    "oneHot",
    [Int32Array.of(2, 0), 3],
    [
      [0, 0, 1],
      [1, 0, 0],
    ],
  ],
  ["shapeOf", [M], [2, 3]],
  ["zerosLike", [[1, 2]], [0, 0]],
  ["onesLike", [[5]], [1]],
  ["sumToShapeOf", [M, [0, 0, 0]], [5, 7, 9]],
  ["broadcastLike", [2, [0, 0]], [2, 2]],
  ["identity", [M], M],
  ["stopGradient", [M], M],
  ["matmul", [M, [1, 0, 1]], [4, 10]],
  ["matmul", [Int32Array.of(1, 2), [3, 4]], 11],
  ["shardedMatmul", [M, [[1], [0], [1]]], [[4], [10]]],
  [
    "softmax",
    [
      [
        [0, 0],
        [1, 1],
      ],
    ],
    [
      [0.5, 0.5],
      [0.5, 0.5],
    ],
  ],
  ["softmax", [[[0, 9]], 0], [[1, 1]]],
  ["logSoftmax", [[0, 0]], [-Math.LN2, -Math.LN2]],
  ["softmaxCrossEntropy", [[[0, 0]], [[1, 0]]], [Math.LN2]],
  [
    "softmaxCrossEntropy",
    [
      [
        [0, 0],
        [0, 0],
      ],
      [1, 0],
    ],
    [Math.LN2, Math.LN2],
  ],
  ["softmaxCrossEntropy", [[0, 0], 1], Math.LN2],
  ["sigmoidCrossEntropy", [[0], [1]], [Math.LN2]],
  ["layerNorm", [[0, 2]], [-0.999995, 0.999995]],
  ["layerNorm", [[[0], [2]], 0, { epsilon: 3 }], [[-0.5], [0.5]]],
  [
    "conv2d",
    [IMAGE, FILTER],
    image([
      [12, 16],
      [24, 28],
    ]),
  ],
  [
    "conv2d",
    [IMAGE, FILTER, { strides: 2, padding: "same" }],
    image([
      [12, 9],
      [15, 9],
    ]),
  ],
  ["conv2d", [IMAGE, FILTER, { dilations: [2, 1] }], image([[18, 22]])],
  [
    "conv2d",
    [
      IMAGE,
      FILTER,
      {
        strides: [3, 1],
        padding: [
          [1, 0],
          [0, 1],
        ],
      },
    ],
    image([[3, 5, 3]]),
  ],
  ["conv2d", [[[[[1, 2]]]], [[[[3, 4]]]], { groups: 2 }], [[[[3, 8]]]]],
  ["maxPool2d", [IMAGE, 2], image([[5]])],
  [
    "maxPool2d",
    [IMAGE, [1, 2], { strides: 1 }],
    image([
      [2, 3],
      [5, 6],
      [8, 9],
    ]),
  ],
  [
    "avgPool2d",
    [IMAGE, 2, { padding: "same" }],
    image([
      [3, 4.5],
      [7.5, 9],
    ]),
  ],
];

function agrees(result, expected) {
  if (result.dtype === "bool") holds(result, expected);
  else near(result, expected);
}

for (const [name, [first, ...rest], expected] of CALLS) {
  fresh(
    `${name}(${JSON.stringify([first, ...rest]).slice(1, -1)}) as a function and a method, on values and nodes`,
    (graph) => {
      agrees(api[name](first, ...rest), expected);
      agrees(lg.tensor(first)[name](...rest), expected);
      assert.equal(graph.nodes.length, 0);
      const nodes = [api[name](lg.constant(first), ...rest), lg.constant(first)[name](...rest)];
      for (const result of new lg.Session().run(nodes)) agrees(result, expected);
    },
  );
}

fresh("any other op is the same as a function and a method, on values and nodes", () => {
  const elsewhere = [
    "split",
    "concat",
    "stack",
    "einsum",
    "randomCategorical",
    "shard",
    "sparseMatmul",
    "dropout",
    "assign",
    "assignAdd",
    "assignSub",
  ];
  const tried = new Set([...CALLS.map(([name]) => name), ...elsewhere]);
  // One that is tried above keeps this from passing idly.
  tried.delete("layerNorm");
  for (const name of Object.keys(lg).filter((name) => name in lg.Node.prototype && !tried.has(name))) {
    const [first, ...rest] = caseArguments(name);
    const expected = lg.tensor(first)[name](...rest);
    assert.deepEqual(api[name](first, ...rest), expected, name);
    const session = new lg.Session({ optimize: false });
    assert.deepEqual(session.run(api[name](lg.constant(first), ...rest)), expected, name);
  }
});

fresh("short forms, and ops handed to map and reduce", () => {
  holds(lg.tensor(7).sub(1).mul(2).div(4).neg(), -3);
  holds(new lg.Session().run(lg.constant(7).sub(1).mul(2).div(4).neg()), -3);
  holds([-1, 2, 3].map(lg.relu).reduce(lg.add), 5);
  fails(() => lg.add(1, 2, 3), "argument", /at most 2/);
  fails(() => lg.relu(1, { name: "h" }), "argument", /named/);
});

fresh("a node in any place makes the result a node", () => {
  const node = lg.constant([1, 2]);
  for (const made of [
    lg.add(1, node),
    lg.tensor(1).add(node),
    lg.where(true, 0, node),
    lg.stack([[1, 2], node]),
  ]) {
    assert.ok(made instanceof lg.Node);
  }
});

bothWays("concat, stack and split", (run) => {
  const [a, b] = [lg.tensor([1, 2]), lg.tensor([3, 4])];
  for (const joined of [lg.concat([a, b], 0), a.concat(b), a.concat([b], -1), a.concat([3, 4])])
    holds(joined, [1, 2, 3, 4]);
  holds(run(lg.constant(a).stack([b, a], 1)), [
    [1, 3, 1],
    [2, 4, 2],
  ]);
  assert.deepEqual(lg.split([1, 2, 3, 4], 2), [a, b]);
  assert.deepEqual(
    run(lg.constant(M).split([1, -1], 1)).map((t) => t.toArray()),
    [
      [[1], [4]],
      [
        [2, 3],
        [5, 6],
      ],
    ],
  );
  fails(() => lg.split([1, 2, 3], 2), "shape", /3/, /2/);
});

bothWays("a shape, or a size in a shape or range, may be a node", (run) => {
  const x = lg.placeholder([null, 3], { name: "x" });
  const rows = x.shapeOf().gather(0);
  const feeds = { x: M };
  holds(run(x.reshape([3, rows]), feeds), [
    [1, 2],
    [3, 4],
    [5, 6],
  ]);
  holds(run(lg.reshape([6, 5, 4, 3, 2, 1], x.shapeOf()), feeds), [
    [6, 5, 4],
    [3, 2, 1],
  ]);
  holds(run(lg.broadcastTo(7, [rows.add(1)]), feeds), [7, 7, 7]);
  holds(run(lg.ones([rows]), feeds), [1, 1]);
  holds(run(lg.full([rows], rows, { dtype: "float32" }), feeds), [2, 2], "float32");
  holds(run(x.slice([1], [[rows.sub(1), null]]), feeds), [
    [2, 3],
    [5, 6],
  ]);
  holds(run(x.slice([1], [[null, null, rows.neg()]]), feeds), [
    [3, 1],
    [6, 4],
  ]);
  holds(run(lg.pad([1], [[rows, 0]]), feeds), [0, 0, 1]);
  holds(run(lg.oneHot(1, rows), feeds), [0, 1]);
  holds(run(x.split([rows, -1], 1)[1], feeds), [[3], [6]]);
  assert.deepEqual(run(lg.randomNormal(x.shapeOf()), feeds).shape, [2, 3]);
  holds(lg.reshape([1, 2], lg.shapeOf([[0], [0]])), [[1], [2]]);
});

bothWays("integer division", (run) => {
  const two = lg.constant(Int32Array.of(2));
  fails(() => two.div(2), "dtype", /int32/);
  fails(() => run(two.floorDivide(0)), "argument", /zero/);
  fails(() => lg.mod(2n, 0n), "argument", /zero/);
});

fresh("argMax needs its axis above rank 1, and pad takes no negative amount", () => {
  assert.equal(lg.argMax([1, 2]).dtype, "int32");
  assert.throws(() => lg.argMax(M), { name: "LazygradError", message: /axis/ });
  fails(() => lg.pad([1, 2], [[-1, 0]]), "shape", /-1/);
});

bothWays("random ops are nodes that draw anew each run", (run) => {
  const [normal, uniform] = [
    lg.randomNormal([20000], { mean: 3, std: 2 }),
    lg.randomUniform([20000], { low: -1, high: 5 }),
  ];
  const [n, u] = run([normal, uniform]);
  near(n.mean(), 3, 0.02);
  near(n.sub(3).square().mean(), 4, 0.05);
  near(u.mean(), 2, 0.03);
  assert.ok(u.min().item() >= -1 && u.max().item() < 5);
  assert.notDeepEqual(run(normal), n);
});

fresh("a stream comes from the node's seed, or from the graph's and its place among random nodes", () => {
  const draw = (options, build) => new lg.Session().run(new lg.Graph(options).asDefault(build));
  const plain = () => lg.randomUniform([4]);
  const second = () => plain() && plain();
  assert.deepEqual(draw({}, plain), draw({ seed: 0 }, plain));
  assert.deepEqual(
    draw({ seed: 1 }, plain),
    draw({ seed: 1 }, () => lg.constant(1) && plain()),
  );
  assert.notDeepEqual(draw({ seed: 1 }, plain), draw({ seed: 2 }, plain));
  assert.notDeepEqual(draw({ seed: 1 }, plain), draw({ seed: 1 }, second));
  const seeded = () => lg.randomUniform([4], { seed: 7 });
  assert.deepEqual(
    draw({ seed: 1 }, seeded),
    draw({ seed: 2 }, () => plain() && seeded()),
  );
});

bothWays("dropout takes its rate as a number or a node", (run) => {
  const dropped = run(lg.ones([10000]).dropout(0.75, { seed: 1 }));
  assert.deepEqual(new Set(dropped.data), new Set([0, 4]));
  near(dropped.mean(), 1, 0.06);
  holds(run(lg.dropout([1, 2], lg.placeholder([], { name: "rate" })), { rate: 0 }), [1, 2]);
  fails(() => lg.dropout([1], 1.5), "argument", /0 to 1/);
});

fresh("an open end of clip suits every dtype, and leaves the gradient on the other bound whole", () => {
  holds(lg.clip([-3n, 2n ** 60n + 1n], 0, Infinity), [0n, 2n ** 60n + 1n]);
  holds(lg.clip(Int32Array.of(-(2 ** 31), 5), -Infinity, 1), [-(2 ** 31), 1], "int32");
  holds(lg.clip([-Infinity, Number.NaN, 5], null, 1), [-Infinity, Number.NaN, 1]);
  const x = lg.variable([-1, 0, 1]);
  const slope = (y) => new lg.Session().run(lg.gradients(y, [x])[0]);
  holds(slope(x.clip(0, null)), [0, 1, 1]);
  holds(slope(x.clip(null, 0)), [1, 1, 0]);
});
