// Work whose cost could outgrow the job. Each row times it beside a neighbour that is known to be cheap, at
// one size and at ten times that, and gives the ratio of their costs for an element.
import * as lg from "../dist/index.js";
import { figure, startTable } from "./report.mjs";

/** @typedef {{ run: () => unknown, elements: number }} Job */
/** @typedef {(scale: number) => Job} Work It is built in a new default graph. `scale` is 1 or 10. */
/** @typedef {{ name: string, work: Work, neighbour: Work, allowed: number }} Row */

const ELEMENTS = 2 ** 18;
const SCALES = [1, 10];
const ROUND_MICROSECONDS = 20_000;

/** @type {(shape: number[], dtype?: lg.DType) => lg.Tensor} */
function numbers(shape, dtype = "float32") {
  const data = new Float64Array(shape.reduce((size, dim) => size * dim, 1));
  for (let i = 0; i < data.length; i++) data[i] = 1 + ((i * 7919) % 1009) / 500;
  return lg.tensor(data).cast(dtype).reshape(shape);
}

/** A variable, since a constant would be folded and a feed copied. @type {(shape: number[], dtype?: lg.DType) => lg.Node} */
const input = (shape, dtype) => lg.variable(numbers(shape, dtype));

/** Runs a node into a variable, so that no time goes into copying it out. @type {(node: lg.Node, elements: number, feeds?: lg.Feeds) => Job} */
function job(node, elements, feeds) {
  const session = new lg.Session();
  const step = lg.group([lg.assign(lg.variable(session.run(node, feeds)), node)]);
  return { run: () => session.run(step, feeds), elements };
}

/** Work on a tensor of a fixed size, whose -1 takes what is left. @type {(shape: number[], op: (x: lg.Node) => lg.Node, dtype?: lg.DType) => Work} */
const on = (shape, op, dtype) => (scale) => {
  const known = -shape.reduce((size, dim) => size * dim, 1);
  const rest = Math.round((ELEMENTS * scale) / known);
  const x = input(
    shape.map((dim) => (dim < 0 ? rest : dim)),
    dtype,
  );
  return job(op(x), rest * known);
};

/** @type {(exponent: number) => Work} */
const fedPower = (exponent) => (scale) =>
  job(input([ELEMENTS * scale]).pow(lg.placeholder([], { name: "e" })), ELEMENTS * scale, { e: exponent });

/** @type {(exponent: number) => Work} */
const eagerPower = (exponent) => (scale) => {
  const x = numbers([ELEMENTS * scale]);
  return { run: () => x.pow(exponent), elements: x.size };
};

/** @type {(exponent: number, dtype?: lg.DType) => Work} */
const power = (exponent, dtype) => on([-1], (x) => x.pow(exponent), dtype);

/** Adds a tensor of x's shape, but with one element along an axis. @type {(axis: number) => (x: lg.Node) => lg.Node} */
const addAlong = (axis) => (x) => x.add(input(x.shape.with(axis, 1)));

/** @type {(transposed: boolean, dtype: lg.DType) => Work} */
const integerProduct = (transposed, dtype) => (scale) => {
  const b = input([256, 256], dtype);
  return job(input([64 * scale, 256], dtype).matmul(transposed ? b.transpose() : b), 64 * scale * 256);
};

/**
 * A 3x3 convolution, or its gradient by the image or by the filter, for each element of its larger side.
 * @type {(part: "output" | "image" | "filter", inputs: number, outputs: number, groups?: number) => Work}
 */
const convolution =
  (part, inputs, outputs, groups = 1) =>
  (scale) => {
    const channels = Math.max(inputs, outputs);
    const batch = Math.ceil((ELEMENTS * scale) / (32 * 32 * channels));
    const operands = {
      image: input([batch, 32, 32, inputs]),
      filter: input([3, 3, inputs / groups, outputs]),
    };
    const y = lg.conv2d(operands.image, operands.filter, { padding: "same", groups });
    const node = part === "output" ? y : lg.gradients(y.mul(input(y.shape)), [operands[part]])[0];
    return job(node, batch * 32 * 32 * channels);
  };

/** A step of Adam, after a thousand with this gradient. @type {(gradient: number) => Work} */
const lateAdamStep = (gradient) => (scale) => {
  const elements = 4096 * scale;
  const g = lg.placeholder([]);
  const step = new lg.AdamOptimizer(0.001).minimize(input([elements]).mul(g).sum());
  const session = new lg.Session();
  for (let i = 0; i <= 1000; i++) session.run(step, [[g, i ? gradient : 1]]);
  return { run: () => session.run(step, [[g, gradient]]), elements };
};

/** The gradient of a tensor that is used in pieces, for each piece. @type {(cut: (x: lg.Node, count: number) => lg.Node[], pieces: number) => Work} */
const throughPieces = (cut, pieces) => (scale) => {
  const x = input([pieces * scale, 256]);
  const sums = cut(x, pieces * scale).map((piece) => piece.square().sum());
  return job(lg.gradients(lg.stack(sums), [x])[0], pieces * scale);
};

/** @type {Record<string, (x: lg.Node, count: number) => lg.Node[]>} */
const CUTS = {
  split: (x, count) => x.split(count),
  slice: (x, count) => Array.from({ length: count }, (_, t) => x.slice(0, [t, t + 1])),
  gather: (x, count) => Array.from({ length: count }, (_, t) => x.gather(t)),
};

/** A step of gradient descent on four rows. @type {(rows: number) => Work} */
const sparseStep = (rows) => (scale) => {
  const loss = lg
    .variable(lg.zeros([rows * scale, 8]))
    .gather([1, 5, 5, -1])
    .sum();
  const step = new lg.GradientDescentOptimizer(0.1).minimize(loss);
  const session = new lg.Session();
  return { run: () => session.run(step), elements: 1 };
};

/** Building and running readers under as many control dependencies, for each reader. @type {(readers: number) => Work} */
const controlledReaders = (readers) => (scale) => ({
  elements: readers * scale,
  run() {
    const graph = lg.resetDefaultGraph();
    const counter = lg.variable(0);
    const updates = Array.from({ length: readers * scale }, () => lg.assignAdd(counter, 1));
    new lg.Session().run(
      lg.group(lg.controlDependencies(updates, () => updates.map(() => counter.identity()))),
    );
    graph.delete();
  },
});

/**
 * An op on a plain matrix of `rows` rows and 256 columns, for each element that it gives.
 * @type {(op: (x: lg.Tensor) => lg.Tensor | lg.Tensor[], rows?: number) => Work}
 */
const eager = (op, rows) => (scale) => {
  const x = numbers([rows ?? 4000 * scale, 256]);
  return { run: () => op(x), elements: [op(x)].flat().reduce((total, { size }) => total + size, 0) };
};

/** @type {(name: string, work: Work, neighbour: Work, allowed?: number) => Row} */
const row = (name, work, neighbour, allowed = 4) => ({ name, work, neighbour, allowed });

/** One op on tiny axes, and on axes of 16. @type {(name: string, op: (x: lg.Node) => lg.Node, side?: number) => Row} */
const tiny = (name, op, side = 2) =>
  row(`[N,${side},${side}] ${name} / [N,16,16]`, on([-1, side, side], op), on([-1, 16, 16], op));

/** @type {(name: string, op: (x: lg.Tensor) => lg.Tensor) => Row} */
const ofFewRows = (name, op) => row(`eager ${name} / of 8 rows`, eager(op), eager(op, 8));

const copy = eager((x) => lg.tensor(x.data));

/** @type {Row[]} */
export const COSTS = [
  ...Object.entries(CUTS).map(([name, cut]) =>
    row(`gradient through ${name}, 1,000 pieces / 100`, throughPieces(cut, 1000), throughPieces(cut, 100)),
  ),
  row("descent on 4 rows of 1M / of 100", sparseStep(1_000_000), sparseStep(100)),
  row("5,000 readers under as many controls / 500", controlledReaders(5000), controlledReaders(500)),
  ...[3, 4, 7, 0.5, 1.5, -0.5, -1, -2].map((e) => row(`pow ${e} / pow 2`, power(e), power(2))),
  ...[3, -0.5].flatMap((e) => [
    row(`float64 pow ${e} / pow 2`, power(e, "float64"), power(2, "float64")),
    row(`fed pow ${e} / pow 2`, fedPower(e), power(2)),
    row(`eager pow ${e} / pow 2`, eagerPower(e), eagerPower(2)),
  ]),
  row("float64 pow 7 / pow 2", power(7, "float64"), power(2, "float64")),
  row("int32 pow 3 / pow 2", power(3, "int32"), power(2, "int32")),
  ...[0, 1, 2, [0, 2], [1, 2]].map((axes) => tiny(`sum ${axes}`, (x) => x.sum(axes))),
  tiny("mean 1", (x) => x.mean(1), 3),
  tiny("max 1", (x) => x.max(1)),
  tiny("argMax 1", (x) => x.argMax(1)),
  ...[1, 2].map((axis) => tiny(`broadcast ${axis}`, addAlong(axis))),
  tiny("broadcast 1", addAlong(1), 3),
  tiny("transpose", (x) => x.transpose([0, 2, 1])),
  tiny("softmax 1", (x) => x.softmax(1)),
  ...[2, 3, 4].map((side) => tiny("matmul", (x) => x.matmul(input(x.shape)), side)),
  ...[
    [-1, 512],
    [512, -1],
    [-1, 4],
    [4, -1],
  ].map((shape) =>
    row(
      `layerNorm [${shape.join().replace("-1", "N")}] axis 0 / last axis`,
      on(shape, (x) => x.layerNorm(0)),
      on(shape.toReversed(), (x) => x.layerNorm(1)),
    ),
  ),
  row("int32 a @ bT / a @ b", integerProduct(true, "int32"), integerProduct(false, "int32")),
  row("int64 a @ bT / a @ b", integerProduct(true, "int64"), integerProduct(false, "int64")),
  ...["output", "image", "filter"].flatMap((part) =>
    [2, 4, 8].map((times) =>
      row(
        `depthwise ${part}, multiplier ${times} / 1`,
        convolution(part, 16, 16 * times, 16),
        convolution(part, 32, 32, 32),
      ),
    ),
  ),
  row("filter gradient 1 to 1 / 1 to 8 channels", convolution("filter", 1, 1), convolution("filter", 1, 8)),
  row("filter gradient 8 to 1 / 8 to 8 channels", convolution("filter", 8, 1), convolution("filter", 8, 8)),
  row("filter gradient 1 to 2 / 1 to 8 channels", convolution("filter", 1, 2), convolution("filter", 1, 8)),
  row("filter gradient 1 to 8 / its convolution", convolution("filter", 1, 8), convolution("output", 1, 8)),
  row(
    "eager split into 1,000 / a copy",
    eager((x) => x.split(1000)),
    copy,
    10,
  ),
  row(
    "eager shard into 100 / a copy",
    eager((x) => x.shard(100).map(({ tensor }) => tensor)),
    copy,
  ),
  row(
    "eager reshape / a copy",
    eager((x) => x.reshape([-1, 64])),
    copy,
    1.5,
  ),
  ofFewRows("slice of 4 rows", (x) => x.slice(0, [2, 6])),
  ofFewRows("slice backwards in steps", (x) =>
    x.slice(
      [0, 1],
      [
        [6, 2, -1],
        [null, null, -9],
      ],
    ),
  ),
  ofFewRows("gather of 4 rows", (x) => x.gather([7, 0, -1, 3])),
  ofFewRows("shapeOf", (x) => x.shapeOf()),
  row("Adam, gradient long 0 / gradient 1", lateAdamStep(0), lateAdamStep(1), 1.2),
];

/** CPU time, which other programs on the machine disturb less than the clock. @type {(job: Job) => number} */
function nanosecondsAnElement({ run, elements }) {
  const start = process.cpuUsage();
  for (let calls = 1, done = 0; ; calls *= 2) {
    for (; done < calls; done++) run();
    const { user, system } = process.cpuUsage(start);
    if (user + system >= ROUND_MICROSECONDS) return (1000 * (user + system)) / (calls * elements);
  }
}

/** The fastest round of each, which take turns. @type {(row: Row, scale: number, rounds: number) => number[]} */
function measure({ work, neighbour }, scale, rounds) {
  const graph = lg.resetDefaultGraph();
  const jobs = [work(scale), neighbour(scale)];
  const times = Array.from({ length: rounds }, () => jobs.map(nanosecondsAnElement));
  graph.delete();
  return jobs.map((_, which) => Math.min(...times.map((round) => round[which])));
}

/** @type {(rows: Row[], settings: { rounds: number }) => void} */
export function compareCosts(rows, { rounds }) {
  const headings = ["work / neighbour", "ns", "neighbour", "ratio", "at 10 times", "allowed", "holds"];
  const print = startTable("Costs: CPU time for an element, in Node", headings);
  for (const item of rows) {
    const times = SCALES.map((scale) => measure(item, scale, rounds));
    const ratios = times.map(([work, neighbour]) => work / neighbour);
    const holds = ratios.every((ratio) => ratio <= item.allowed);
    print([item.name, ...[...times[0], ...ratios].map(figure), String(item.allowed), holds ? "yes" : "NO"]);
  }
}
