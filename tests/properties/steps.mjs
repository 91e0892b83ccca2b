// The steps that random graphs are made of. Each takes the builder and adds a few nodes.
import * as lg from "lazygrad";
import { broadcastShape, sameShape, sizeOf } from "./builder.mjs";

const unary = (ops) => (b) => b.apply(b.oneOf(ops), b.pick());
const binary = (ops) => (b) => {
  const x = b.pick();
  const operands = [x, b.partner(x.shape)];
  b.apply(b.oneOf(ops), ...(b.below(2) ? operands : operands.reverse()));
};
/** `make` gets the builder, an axis and the operand's shape, and gives the op. */
const alongAxis = (make) => (b) => {
  const x = b.pickRank(1);
  const op = make(b, b.below(x.shape.length), x.shape);
  if (op) b.apply(op, x);
};
const reduction = (names) => (b) => {
  const x = b.pick();
  const axes = b.below(4) ? [...x.shape.keys()].filter(() => b.below(2)) : null;
  const [name, keepDims] = [b.oneOf(names), b.below(2) === 1];
  if (name === "sum" || sizeOf(x.shape) > 0) b.apply((t) => t[name](axes, { keepDims }), x);
};

/** An op that works in place where it can, here with an update that is a view of its own input. */
function amendment(b, axis, shape) {
  const [from, to] = [b.below(shape[axis] + 1), b.below(shape[axis] + 1)];
  const count = shape[axis] - Math.max(from, to);
  const part = (x) => x.slice([axis], [[from, from + count]]);
  const places = Int32Array.from({ length: count }, (_, i) => to + (i >> 1));
  const change = b.oneOf([(x) => x, (x) => x.neg()]);
  return b.oneOf([
    (x) => x.updateSlice(change(part(x)), axis, to),
    (x) => x.scatterAdd(places, change(part(x)), axis),
  ]);
}

function shuffled(b, list) {
  const rest = [...list];
  return list.map(() => rest.splice(b.below(rest.length), 1)[0]);
}

export const ARITHMETIC = {
  // Many of these are what a simplifier looks for.
  unary: unary([
    (x) => x.neg(),
    (x) => x.square(),
    (x) => x.identity(),
    (x) => x.neg().neg(),
    (x) => x.add(0),
    (x) => x.sub(0),
    (x) => x.mul(1),
    (x) => x.mul(0),
    (x) => x.mul(-1),
    (x) => lg.subtract(0, x),
    (x) => x.sub(x),
    (x) => x.add(1).mul(x.add(1)),
    (x) => x.mul(x.onesLike()).add(x.zerosLike()),
  ]),
  binary: binary([
    lg.add,
    lg.multiply,
    lg.subtract,
    (x, y) => x.add(y.neg()),
    (x, y) => x.mul(y).add(y.mul(x)),
  ]),
};

/** More ops and operands than one fused kernel holds, with some results used twice. */
export const CHAINS = {
  chain(b) {
    let x = b.pick();
    for (let links = 5 + b.below(25); links > 0; links--) {
      x = b.apply(b.oneOf([lg.add, lg.subtract, (s, t) => s.mul(t).tanh()]), x, b.partner(x.shape, true));
    }
  },
};

export const VIEWS = {
  transpose(b) {
    const x = b.pickRank(2);
    const axes = b.below(3) ? shuffled(b, [...x.shape.keys()]) : undefined;
    b.apply((t) => t.transpose(axes), x);
  },
  reshape(b) {
    const x = b.pick();
    const cut = b.below(x.shape.length + 1);
    const merged = [sizeOf(x.shape.slice(0, cut)), sizeOf(x.shape.slice(cut))];
    const shape = b.oneOf([merged, shuffled(b, x.shape), [sizeOf(x.shape)], x.shape]);
    b.apply((t) => t.reshape(shape), x);
  },
  slice: alongAxis((b, axis, shape) => {
    const end = () => (b.below(2) ? null : b.below(shape[axis] + 1));
    const range = b.oneOf([
      [1, null],
      [null, -1],
      [null, null, -1],
      [null, null, 2],
      [end(), end(), b.oneOf([1, -2])],
    ]);
    return (x) => x.slice([axis], [range]);
  }),
  broadcast(b) {
    const x = b.pick(
      (shape) => shape.length < 4,
      () => b.shape(1),
    );
    const shape = [...(b.below(2) ? [2] : []), ...x.shape.map((size) => (size === 1 ? 3 : size))];
    b.apply((t) => t.broadcastTo(shape), x);
  },
  expand: alongAxis(
    (_, axis, shape) => (x) => (shape[axis] === 1 || shape.length > 3 ? x.squeeze() : x.expandDims(axis)),
  ),
  join: alongAxis((b, axis, shape) => {
    const join = shape.length < 4 && b.below(2) ? lg.stack : lg.concat;
    return (x) => join([x, x.neg()], axis);
  }),
  split: alongAxis((b, axis, shape) => {
    const [first, piece] = [shape[axis] >> 1, b.below(2)];
    return (x) => x.split([first, shape[axis] - first], axis)[piece];
  }),
  pad: alongAxis((b, axis, shape) => {
    const amounts = shape.map((_, i) => (i === axis ? [b.below(3), b.below(2)] : [0, 0]));
    return (x) => x.pad(amounts, 1);
  }),
  gather: alongAxis((b, axis, shape) => {
    const indices = shape[axis] > 0 && [0, 1, 2].map(() => b.below(shape[axis]));
    return indices && ((x) => x.gather(indices, axis));
  }),
};

export const PRODUCTS = {
  matmul(b) {
    const x = b.pickRank(1);
    const fits = (shape) =>
      shape.length > 0 &&
      shape.at(-Math.min(2, shape.length)) === x.shape.at(-1) &&
      broadcastShape(shape.slice(0, -2), x.shape.slice(0, -2));
    b.apply(
      lg.matmul,
      x,
      b.pick(fits, () => [x.shape.at(-1), b.size()]),
    );
  },
  gram(b) {
    const x = b.pickRank(2);
    const rank = x.shape.length;
    const swapped = [...x.shape.keys()].slice(0, -2).concat(rank - 1, rank - 2);
    b.apply(b.oneOf([(t) => t.matmul(t.transpose(swapped)), (t) => t.transpose(swapped).matmul(t)]), x);
  },
  dense(b) {
    const [x, width] = [b.pickRank(2), b.size()];
    const weights = [[x.shape.at(-1), width], [width]].map((shape) =>
      b.leaf(shape, b.oneOf(["variable", "constant"])),
    );
    b.apply(
      (t, w, bias) => t.matmul(w).add(bias)[b.numbers === "fractions" ? "tanh" : "relu"](),
      x,
      ...weights,
    );
  },
  sharded(b) {
    const x = b.pick(
      (shape) => shape.length === 2 && Math.min(...shape) > 1,
      () => [5, 4],
    );
    const options = { shards: 2, split: b.oneOf(["rows", "columns", "inner"]) };
    b.apply((t) => lg.shardedMatmul(t, t.transpose(), options), x);
  },
  sparse(b) {
    const x = b.pick(
      (shape) => shape.length === 2 && shape[0] > 0,
      () => [3, b.size()],
    );
    const sparse = b
      .values([b.oneOf([1, 4]), x.shape[0]], 7)
      .relu()
      .toSparse();
    b.apply((t) => lg.sparseMatmul(sparse, t), x);
  },
  sum: reduction(["sum"]),
  rearrange: alongAxis((b, axis, shape) => {
    const [count, options] = [b.below(4), { exclusive: b.below(2) === 1, reverse: b.below(2) === 1 }];
    const amounts = shape.map((size, i) => (i === axis && size > 0 ? [count, 1] : [0, 0]));
    const mode = b.oneOf(["reflect", "edge", "wrap"]);
    return b.oneOf([
      (x) => x.cumSum(axis, options),
      (x) => x.flatten(axis),
      (x) => x.flip(axis),
      (x) => x.roll(count, axis),
      (x) => x.tile([count % 3]),
      (x) => x.pad(amounts, mode),
      ...(shape.length > 1 ? [(x) => x.tril(1 - count), (x) => x.diagonal()] : []),
    ]);
  }),
  amend: alongAxis((b, axis, shape) => {
    const op = amendment(b, axis, shape);
    return (x) => op(x.add(1));
  }),
  unbroadcast(b) {
    const x = b.pick();
    b.apply(lg.sumToShapeOf, x, b.partner(x.shape, true));
  },
};

/** Ops with jumps or corners, for exact numbers only. */
export const PIECEWISE = {
  corner: unary([lg.relu, lg.abs, lg.sign, lg.step, (x) => x.clip(-1, 2), lg.stopGradient, (x) => x.pow(2)]),
  choose: binary([
    lg.maximum,
    lg.minimum,
    (x, y) => lg.where(x.less(y), x, y.neg()),
    (x, y) => x.equal(y).logicalNot().cast(x.dtype).mul(x),
    (x, y) => x.cast("int32").add(y.cast("int32")).cast("int64").cast(x.dtype),
  ]),
  extreme: reduction(["max", "min"]),
  order: alongAxis((b, axis, shape) => {
    const [k, descending] = [b.below(shape[axis] + 1), b.below(2) === 1];
    return b.oneOf([
      (x) => x.sort(axis, { descending }),
      (x) => x.neg().takeAlongAxis(x.argSort(axis, { descending }), axis),
      (x) => x.topK(k, axis).values,
      (x) => x.topK(k, axis).indices.cast(x.dtype),
      (x) => {
        const { values, indices } = x.topK(k, axis);
        return values.add(x.square().takeAlongAxis(indices, axis));
      },
    ]);
  }),
};

export const SMOOTH = {
  curve: unary([
    lg.tanh,
    lg.sigmoid,
    lg.sin,
    lg.softplus,
    lg.gelu,
    (x) => x.cos().exp(),
    (x) => x.square().add(1).log(),
  ]),
  ratio: binary([(x, y) => x.div(y.square().add(1)), (x, y) => lg.sigmoidCrossEntropy(x, y.sigmoid())]),
  average: reduction(["mean", "logSumExp", "variance"]),
  rows: alongAxis((b, axis, shape) => {
    const ops = [
      (x) => x.softmax(axis),
      (x) => x.logSoftmax(axis),
      (x) => x.layerNorm(axis, { epsilon: 0.5 }),
      (x) => lg.softmaxCrossEntropy(x, x.neg().softmax()),
    ];
    return sizeOf(shape) > 0 && b.oneOf(ops);
  }),
};

export const IMAGES = {
  convolve(b) {
    const isImage = (shape) => shape.length === 4 && sizeOf(shape) > 0 && shape[3] < 9;
    const x = b.pick(isImage, () => [2, b.oneOf([3, 6]), 5, b.oneOf([1, 3])]);
    const width = b.oneOf([2, 5, 8]);
    const weights = [b.leaf([b.oneOf([1, 3]), 2, x.shape[3], width]), b.leaf([width])];
    const options = { padding: "same", strides: b.oneOf([1, 2]) };
    const finishes =
      b.numbers === "fractions"
        ? [(t) => t.tanh(), (t) => t.avgPool2d(2, { padding: "same" })]
        : [(t) => t.relu(), (t) => t.relu().maxPool2d(2, { padding: "same" })];
    const finish = b.oneOf(finishes);
    b.apply((t, filter, bias) => finish(t.conv2d(filter, options).add(bias)), x, ...weights);
  },
};

/** Ops that show the sign of a zero, or would hide a NaN if they were rewritten carelessly. */
export const DELICATE = {
  reveal: unary([
    lg.reciprocal,
    lg.sqrt,
    (x) => x.div(1),
    (x) => x.div(x),
    (x) => x.pow(1),
    (x) => x.add(-0),
  ]),
  divide: binary([lg.divide]),
};

/** Samples of these nodes have the right shape, but not the run's values. */
export const STATE = {
  assign(b) {
    const variable =
      b.variables.length > 0 && b.below(6) ? b.oneOf(b.variables) : b.leaf(b.shape(), "variable");
    const op = b.oneOf([lg.assignSub, lg.assign, lg.assignAdd]);
    const value =
      op === lg.assign
        ? b.pick(
            (shape) => sameShape(shape, variable.shape),
            () => variable.shape,
          )
        : b.partner(variable.shape, true);
    b.effects.push(op(variable.node, value.node));
    if (b.below(2)) b.keep(b.effects.at(-1).stopGradient(), variable.sample);
  },
  /** The value depends on other elements of the variable, so it cannot be written over them. */
  assignOwnView(b) {
    const variable = b.variables.find(({ shape }) => shape.length === 2 && shape[0] === shape[1]);
    const { node } = variable ?? b.leaf(Array(2).fill(b.size()), "variable");
    const views = [
      () => node.transpose(),
      () => node.slice([0], [[null, null, -1]]),
      () => node.slice([1], [[0, 1]]).broadcastTo(node.shape),
      () => amendment(b, b.below(2), node.shape)(node),
      () => node.matmul(node).clip(-3, 3),
      () => node.transpose().matmul(node.clip(-1, 1)),
    ];
    b.effects.push(b.oneOf([lg.assign, lg.assignSub])(node, b.oneOf(views)()));
  },
  /** Two variables swap, or get one and the same value. */
  assignTwo(b) {
    const first = b.variables.length > 0 ? b.oneOf(b.variables) : b.leaf(b.shape(), "variable");
    const twin = b.variables.find((other) => other !== first && sameShape(other.shape, first.shape));
    const [u, v] = [first.node, (twin ?? b.leaf(first.shape, "variable")).node];
    const [toU, toV] = b.oneOf([() => [v, u], () => [u.sub(v), u.sub(v)], () => [u.add(v), u.sub(v)]])();
    b.effects.push(lg.assign(u, toU), lg.assign(v, toV));
  },
  after(b) {
    const controls = [b.effects.length > 0 && b.below(4) ? b.oneOf(b.effects) : b.pick().node];
    const inner = b.oneOf([STATE.assign, ARITHMETIC.binary, PRODUCTS.matmul, VIEWS.transpose]);
    const read = b.variables.length > 0 ? b.oneOf(b.variables) : b.pick();
    lg.controlDependencies(controls, () => {
      b.apply(b.oneOf([lg.identity, (x) => x.add(1), (x) => x.transpose()]), read);
      if (b.below(2)) inner(b);
      // Large values are held back, and a scope that makes no node is refused.
      return lg.identity(read.node);
    });
  },
};

export const RANDOM = {
  draw(b) {
    const { shape, sample, node } = b.pick();
    const options = b.below(2) ? { seed: 5 } : {};
    const draws = [
      () => lg.randomUniform(shape, options).mul(4).floor(),
      () => lg.randomNormal(shape, options).sign(),
      () => lg.dropout(node, 0.5, options),
    ];
    b.keep(b.oneOf(draws)(), sample);
  },
};

const OPTIMIZERS = [
  () => new lg.GradientDescentOptimizer(1 / 64),
  () => new lg.MomentumOptimizer(1 / 64, { momentum: 0.5, nesterov: true }),
  // A small epsilon would turn the rounding in a zero gradient into a full step.
  () => new lg.AdamOptimizer(1 / 64, { epsilon: 1, weightDecay: 0.5 }),
  () => new lg.RMSPropOptimizer(1 / 64, { epsilon: 1 }),
];

/** A tensor used piece by piece, whose gradient is a sum of terms that are mostly zeros. */
export const PIECES = {
  pieces(b) {
    const x = b.pickRank(1);
    const take = () => {
      const view = b.oneOf([(t) => t, (t) => t, (t) => t.transpose(), (t) => t.reshape([sizeOf(x.shape)])]);
      const { shape } = view(x.sample);
      const axis = b.below(shape.length);
      const [start, step] = [b.below(shape[axis] + 1), b.oneOf([1, 1, -1, 3])];
      const indices = Array.from(
        { length: shape[axis] && b.below(3) },
        () => b.below(2 * shape[axis]) - shape[axis],
      );
      const piece = b.oneOf([
        (t) => t.slice(axis, [start, start + 2 * step, step]),
        (t) => t.slice(axis, [start, null]).transpose().slice(0, [0, 1]),
        (t) => t.gather(lg.tensor(indices, { dtype: indices.length % 2 ? "int64" : "int32" }), axis),
        (t) => t.gather(lg.tensor(indices, { dtype: "int32" }), axis),
      ]);
      return (t) => piece(view(t)).square().sum();
    };
    const terms = Array.from({ length: 1 + b.below(4) }, take);
    b.apply((t) => terms.map((term) => term(t)).reduce((sum, term) => sum.add(term)), x);
  },
};

export const TRAINING = {
  gradient(b) {
    const [y, xs] = [b.pick(), [b.oneOf(b.items), b.oneOf(b.items)]];
    const gradients = lg.gradients(
      b.below(2) ? y.node : y.node.square().sum(),
      xs.map(({ node }) => node),
    );
    const bound = (g) => (b.numbers === "fractions" ? g.mul(0.125).tanh() : g.clip(-9, 9));
    for (const [i, g] of gradients.entries()) if (g) b.keep(b.below(2) ? g : bound(g), xs[i].sample);
  },
  train(b) {
    const { node } = b.pick();
    const loss = b.numbers === "fractions" ? node.sin().sum() : node.square().sum();
    const variables = b.variables.map((variable) => variable.node);
    const pairs = variables.length > 0 ? lg.gradients(loss, variables).map((g, i) => [g, variables[i]]) : [];
    if (!pairs.some(([g]) => g)) return;
    const optimizer = b.oneOf(b.numbers === "fractions" ? OPTIMIZERS : OPTIMIZERS.slice(0, 2))();
    b.effects.push(b.below(2) ? optimizer.minimize(loss) : optimizer.applyGradients(pairs));
  },
};
