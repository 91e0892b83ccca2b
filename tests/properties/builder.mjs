// The state of a random graph while it is built. Every choice is read from a list of numbers, so that
// fast-check can shrink a failing graph.
import * as lg from "lazygrad";

const SIZES = [3, 2, 1, 5, 4, 8, 3, 2, 17, 67];
const MAX_SIZE = 5000;
const SPECIAL_VALUES = [NaN, Infinity, -Infinity, -0, 0, 1];

export const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);
export const sameShape = (a, b) => `${a}` === `${b}`;

export function broadcastShape(a, b) {
  const [long, short] = a.length >= b.length ? [a, b] : [b, a];
  const padded = [...Array(long.length - short.length).fill(1), ...short];
  if (long.some((size, i) => size !== padded[i] && size !== 1 && padded[i] !== 1)) return undefined;
  return long.map((size, i) => (size === 1 ? padded[i] : size));
}

/** An item is `{ node, sample }`: a node, and what the same ops gave at once on the first run's inputs. */
export class Builder {
  items = [];
  placeholders = [];
  variables = [];
  /** Assignments and train steps. */
  effects = [];
  /** What is left of the choices of the step being built. */
  choices = [];

  constructor({ dtype, numbers }) {
    this.dtype = dtype;
    this.numbers = numbers;
    this.graph = lg.resetDefaultGraph({ dtype: dtype === "float32" ? dtype : "float64", seed: 7 });
  }

  /** A whole number below `count`. Once a step's choices run out, they come round again, changed. */
  below(count) {
    const choice = this.choices.shift();
    this.choices.push((choice * 31 + 17) % 1009);
    return choice % count;
  }

  oneOf(list) {
    return list[this.below(list.length)];
  }

  size() {
    // Now and then empty, or longer than the blocks that products and fused kernels work in.
    return this.below(20) === 19 ? this.oneOf([0, 301]) : this.oneOf(SIZES);
  }

  shape(rank = this.oneOf([2, 2, 1, 3, 0, 2, 4])) {
    const shape = Array.from({ length: rank }, () => this.size());
    return sizeOf(shape) > MAX_SIZE ? shape.map((size) => Math.min(size, 5)) : shape;
  }

  /** Small whole numbers keep arithmetic exact, so that no comparison can turn on a rounding. */
  values(shape, seed) {
    let state = 12345 + seed * 7919;
    const data = Array.from({ length: sizeOf(shape) }, () => {
      state = (state * 48271) % 0x7fffffff;
      if (this.numbers === "fractions") return (state / 0x7fffffff) * 3 - 1.5;
      if (this.numbers === "special" && state % 3 === 0) return SPECIAL_VALUES[(state >> 4) % 6];
      return (state % 7) - 3;
    });
    return lg.tensor(data, { shape, dtype: this.dtype });
  }

  leaf(shape = this.shape(), kind = this.oneOf(["variable", "placeholder", "constant", "variable"])) {
    const sample = this.values(shape, this.items.length);
    if (kind !== "placeholder") {
      const item = this.keep(kind === "variable" ? lg.variable(sample) : lg.constant(sample), sample);
      if (kind === "variable") this.variables.push(item);
      return item;
    }
    const declared = this.oneOf([shape, shape, shape.map(() => null), undefined]);
    this.placeholders.push(this.keep(lg.placeholder(declared, { dtype: this.dtype }), sample));
    return this.placeholders.at(-1);
  }

  keep(node, sample) {
    this.items.push({ node, sample, shape: sample.shape });
    return this.items.at(-1);
  }

  /** An item whose shape fits, most often the newest so that chains form; else a new leaf. */
  pick(fits = () => true, newShape = () => this.shape()) {
    const candidates = this.items.filter(({ shape }) => fits(shape));
    const how = this.below(8);
    if (candidates.length === 0 || how === 7) return this.leaf(newShape());
    return how < 4 ? candidates.at(-1) : this.oneOf(candidates);
  }

  pickRank(rank) {
    return this.pick(
      (shape) => shape.length >= rank,
      () => this.shape(rank + this.below(2)),
    );
  }

  /** Another item that broadcasts with this shape, or with `within`, to this shape. */
  partner(shape, within = false) {
    const fits = (other) => {
      const joint = broadcastShape(shape, other);
      return joint && (within ? sameShape(joint, shape) : sizeOf(joint) <= MAX_SIZE);
    };
    const part = () => shape.slice(this.below(2) * this.below(3)).map((size) => (this.below(4) ? size : 1));
    const candidates = this.items.filter((item) => fits(item.shape));
    return candidates.length > 0 && this.below(3) ? this.oneOf(candidates) : this.leaf(part());
  }

  /** Applies an op to the nodes and to their samples, and holds back values that grow. */
  apply(op, ...operands) {
    const sample = op(...operands.map((item) => item.sample));
    if (sample.size > 4 * MAX_SIZE) return operands[0];
    const item = this.keep(op(...operands.map(({ node }) => node)), sample);
    const isLarge = this.numbers !== "special" && sample.data.some((value) => value > 30 || value < -30);
    if (!isLarge) return item;
    this.items.pop();
    return this.apply((x) => (this.numbers === "whole" ? x.mod(7) : x.mul(0.01).tanh()), item);
  }
}
