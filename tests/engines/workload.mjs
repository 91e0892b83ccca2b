// Work for every matrix tile and every kind of task, run the same way in Node and in a page.

/** [m, k, n, whether A is transposed, whether B is] */
const PRODUCTS = [
  [263, 300, 277, false, false],
  [263, 300, 277, true, true],
  [37, 41, 10, true, false],
  [5, 700, 601, false, false],
  [1, 900, 1001, false, false],
  [1, 900, 1001, false, true],
  [1501, 500, 2, false, false],
  [7, 20000, 9, false, false],
];

function numbers(lg, shape, dtype) {
  const size = shape.reduce((a, b) => a * b);
  const values = new Float64Array(size);
  for (let i = 0, state = size; i < size; i++) {
    state = (state + 7919) % 2003;
    values[i] = (state - 1001) / 997;
  }
  return lg.tensor(values, { shape, dtype });
}

/** The largest error of a product, against sums in JavaScript, as a share of what rounding allows. */
function errorOf(product, a, b) {
  const [[m, k], [, n]] = [a.shape, b.shape];
  const unit = product.dtype === "float32" ? 2 ** -24 : 2 ** -53;
  let worst = 0;
  for (let at = m * n - 1; at >= 0; at -= 1 + Math.floor((m * n) / 500)) {
    let sum = 0;
    let scale = 0;
    for (let i = 0; i < k; i++) {
      const term = a.data[Math.floor(at / n) * k + i] * b.data[i * n + (at % n)];
      sum += term;
      scale += Math.abs(term);
    }
    worst = Math.max(worst, Math.abs(product.data[at] - sum) / (scale * unit * 2 * Math.sqrt(k)));
  }
  return worst;
}

function multiplyAll(lg, session, dtype) {
  return PRODUCTS.map(([m, k, n, ...transposed]) => {
    const stored = [
      [m, k],
      [k, n],
    ].map((shape, i) => numbers(lg, transposed[i] ? shape.toReversed() : shape, dtype));
    const inputs = stored.map(({ shape }) => lg.placeholder(shape, { dtype }));
    const turned = (list) => list.map((x, i) => (transposed[i] ? x.transpose() : x));
    const feeds = inputs.map((input, i) => [input, stored[i]]);
    const value = session.run(lg.matmul(...turned(inputs)), feeds);
    return { value, error: errorOf(value, ...turned(stored)) };
  });
}

function train(lg, session) {
  const x = lg.placeholder([16, 20, 20, 3]);
  const filter = lg.variable(numbers(lg, [3, 3, 3, 12], "float32"));
  const weights = lg.variable(numbers(lg, [1200, 150], "float32").mul(0.01));
  const features = x.conv2d(filter, { padding: "same" }).relu().maxPool2d(2).reshape([16, -1]);
  const loss = lg.shardedMatmul(features, weights, { shards: 3, split: "columns" }).tanh().square().mean();
  const step = new lg.GradientDescentOptimizer(0.1).minimize(loss);
  for (let i = 0; i < 3; i++) session.run(step, [[x, numbers(lg, x.shape, "float32")]]);
  return [filter.value, weights.value];
}

/** Memory grows between these runs, and the workers must see all of it at once. */
function grow(lg, session) {
  const column = lg.placeholder([null, 8]);
  const sum = column.matmul(numbers(lg, [8, 1024], "float32")).sum(0);
  return [1000, 3000, 9000].map((rows) => session.run(sum, [[column, numbers(lg, [rows, 8], "float32")]]));
}

function fingerprint(tensors) {
  let hash = 0;
  for (const { data } of tensors) {
    for (const word of new Int32Array(data.buffer, data.byteOffset, data.byteLength / 4)) {
      hash = Math.imul(hash ^ word, 0x01000193) + (hash >>> 15);
    }
  }
  return hash;
}

export async function runWorkload(lg, options) {
  await lg.init(options);
  const session = new lg.Session();
  const products = ["float32", "float64"].flatMap((dtype) => multiplyAll(lg, session, dtype));
  const results = [...products.map(({ value }) => value), ...train(lg, session), ...grow(lg, session)];
  const { threads, simd } = lg.engineInfo();
  return {
    threads,
    simd,
    bits: fingerprint(results),
    error: Math.max(...products.map(({ error }) => error)),
  };
}
