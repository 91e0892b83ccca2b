// Random programs with nested control flow, built with cond, scan and whileLoop, or written out in full.
import * as lg from "lazygrad";

const LENGTH = 3;
const SHAPE = [2, 2];

export const STRUCTURED = {
  cond: lg.cond,
  block: (fn) => lg.recompute(fn, []),
  scan: (fn, state, xs, reverse) => lg.scan(fn, state, xs, { reverse }),
  loop: (keepGoing, step, state) => lg.whileLoop(keepGoing, step, state, { maxIterations: LENGTH }),
};

const choose = (predicate, first, second) => first.map((node, i) => lg.where(predicate, node, second[i]));

export const UNROLLED = {
  block: (fn) => fn(),
  cond: (predicate, thenFn, elseFn) => choose(predicate, thenFn(), elseFn()),
  scan(fn, start, xs, reverse) {
    let state = start;
    const ys = [];
    for (let turn = 0; turn < LENGTH; turn++) {
      const position = reverse ? LENGTH - 1 - turn : turn;
      [state, ys[position]] = fn(
        state,
        xs.map((x) => x.gather(position)),
      );
    }
    return [state, ys[0].map((_, i) => lg.stack(ys.map((y) => y[i])))];
  },
  loop(keepGoing, step, start) {
    let state = start;
    for (let turn = 0; turn < LENGTH; turn++) state = choose(keepGoing(state), step(state), state);
    return state;
  },
};

/** Adds some values to a copy of `known`. The same `seed` gives the same program with either `flow`. */
function extend(flow, known, sequences, seed, depth) {
  let state = seed;
  const below = (count) => {
    state = (state * 48271) % 0x7fffffff;
    return (state >> 7) % count;
  };
  const values = [...known];
  const pick = () => values.at(below(2) ? -1 - below(Math.min(3, values.length)) : below(values.length));
  const several = (least) => Array.from({ length: least + below(3) }, pick);
  const body = (count) => {
    const [inner, outer, picks] = [
      1 + below(1e6),
      [...values],
      Array.from({ length: count }, () => below(5)),
    ];
    return (...given) => {
      const made = extend(flow, [...outer, ...given], sequences, inner, depth - 1);
      return picks.map((back) => made.at(-1 - back));
    };
  };
  const steps = [
    () => [pick().tanh()],
    () => [pick().mul(pick()).sin()],
    () => [pick().add(pick()).mul(0.5)],
    () => [pick().matmul(pick()).tanh()],
    () => [pick().transpose()],
    () => [pick().gather([1, 1]).add(pick().sum(0)).mul(0.3)],
    () => [pick().softmax()],
    () => [pick().stopGradient()],
    () => flow.block(body(2)),
    () => {
      const count = 1 + below(2);
      return flow.cond(pick().sum().greater(0.123), body(count), body(count));
    },
    () => {
      const [start, outputs] = [several(0), 1 + below(2)];
      const step = body(start.length + outputs);
      const fn = (carried, xs) => {
        const results = step(...xs, ...carried);
        return [results.slice(outputs), results.slice(0, outputs)];
      };
      const [last, ys] = flow.scan(fn, start, sequences.slice(below(2)), below(2) === 1);
      return [...last, ...ys.map((y) => y.mul(sequences[0]).mean(0))];
    },
    () => {
      const [start, bound] = [several(1), below(4) - 0.987];
      const step = body(start.length);
      return flow.loop(
        ([first]) => first.sum().less(bound),
        (carried) => step(...carried),
        start,
      );
    },
  ];
  for (let count = 1 + below(4); count > 0; count--)
    values.push(...steps[below(2) && depth ? 8 + below(4) : below(8)]());
  return values;
}

function numbersOf(dtype, shape, seed) {
  const size = shape.reduce((a, b) => a * b);
  return lg.tensor(
    Float64Array.from({ length: size }, (_, i) => Math.sin(seed * 7.1 + i * i * 1.3)),
    { shape, dtype },
  );
}

/** A value, its gradients and their gradients. */
export function build(flow, seed, declared, dtype = "float64") {
  const graph = lg.resetDefaultGraph({ dtype });
  const numbers = (shape, start) => numbersOf(dtype, shape, start);
  const x = lg.placeholder(declared(SHAPE));
  const sequence = lg.placeholder(declared([LENGTH, ...SHAPE]));
  const sources = [x, lg.variable(numbers(SHAPE, 1)), lg.constant(numbers(SHAPE, 2)), sequence];
  const known = [...sources.slice(0, 3), sources[1].mul(x), x.cos()];
  const values = extend(flow, known, [sequence, sequence.square()], seed, 2);
  const gradientsOf = (y) => lg.gradients(y, sources).map((g, i) => g ?? sources[i].zerosLike());
  const weighted = (nodes) => nodes.map((node, i) => node.add(i).sin().sum()).reduce((a, b) => a.add(b));
  const y = weighted(values.slice(-3));
  const first = gradientsOf(y);
  const feeds = [
    [x, numbers(SHAPE, seed)],
    [sequence, numbers([LENGTH, ...SHAPE], seed + 1)],
  ];
  return { graph, fetches: [y, ...first, ...gradientsOf(weighted(first))], feeds };
}
