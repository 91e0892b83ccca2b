// Whole models as ONNX files. Each has an input x0, and a decoder has its cache as x1, x2 and so on.
import { Writer } from "./writer.mjs";

/** @typedef {import("./writer.mjs").Value} Value */
/** @typedef {(w: Writer, shape: number[]) => Value[]} Architecture */

/** @type {(w: Writer, x: Value, channels: number) => Value} */
function classify(w, x, channels) {
  const pooled = w.op("Flatten", [w.op("GlobalAveragePool", [x])]);
  return w.op("Gemm", [pooled, w.weights([1000, channels], channels), w.weights([1000], 100)], { transB: 1 });
}

/** @type {Architecture} */
function resnet(w, shape) {
  const stem = w.op("Relu", [w.conv(w.input("x0", shape), 3, 64, 7, 2)]);
  let x = w.op("MaxPool", [stem], { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] });
  let from = 64;
  for (const to of [64, 64, 128, 128, 256, 256, 512, 512]) {
    const stride = to / from;
    const branch = w.conv(w.op("Relu", [w.conv(x, from, to, 3, stride)]), to, to, 3);
    x = w.op("Relu", [w.op("Add", [branch, stride === 1 ? x : w.conv(x, from, to, 1, stride)])]);
    from = to;
  }
  return [classify(w, x, 512)];
}

/** Expansion, channels, blocks, and the first block's stride. */
const MOBILENET_STAGES = [
  [1, 16, 1, 1],
  [6, 24, 2, 2],
  [6, 32, 3, 2],
  [6, 64, 4, 2],
  [6, 96, 3, 1],
  [6, 160, 3, 2],
  [6, 320, 1, 1],
];

/** @type {Architecture} */
function mobilenet(w, shape) {
  /** @type {(x: Value) => Value} */
  const relu6 = (x) => w.op("Clip", [x, w.scalar(0), w.scalar(6)]);
  let x = relu6(w.conv(w.input("x0", shape), 3, 32, 3, 2));
  let from = 32;
  for (const [expansion, to, blocks, stride] of MOBILENET_STAGES) {
    for (let block = 0; block < blocks; block++) {
      const wide = from * expansion;
      const expanded = expansion === 1 ? x : relu6(w.conv(x, from, wide, 1));
      const branch = w.conv(relu6(w.conv(expanded, wide, wide, 3, block ? 1 : stride, wide)), wide, to, 1);
      x = block ? w.op("Add", [x, branch]) : branch;
      from = to;
    }
  }
  return [classify(w, relu6(w.conv(x, from, 1280, 1)), 1280)];
}

const HEADS = 12;

/**
 * Gives the result, the keys and the values.
 * @type {(w: Writer, x: Value, width: number, cache?: Value[]) => Value[]}
 */
function transformerBlock(w, x, width, cache) {
  /** @type {(y: Value) => Value} */
  const norm = (y) => w.op("LayerNormalization", [y, w.weights([width], 100, 1), w.weights([width], 100)]);
  /** @type {(y: Value, shape: number[]) => Value} */
  const reshape = (y, shape) => w.op("Reshape", [y, w.sizes(shape)]);
  const [q, ...fresh] = w
    .outputs(3, "Split", [w.dense(norm(x), width, 3 * width)], { axis: -1 })
    .map((y) => w.op("Transpose", [reshape(y, [1, -1, HEADS, width / HEADS])], { perm: [0, 2, 1, 3] }));
  const [k, v] = fresh.map((y, i) => (cache ? w.op("Concat", [cache[i], y], { axis: 2 }) : y));
  const scores = w.op("MatMul", [q, w.op("Transpose", [k], { perm: [0, 1, 3, 2] })]);
  const shares = w.op("Softmax", [w.op("Div", [scores, w.scalar(Math.sqrt(width / HEADS))])]);
  const mixed = w.op("Transpose", [w.op("MatMul", [shares, v])], { perm: [0, 2, 1, 3] });
  const middle = w.op("Add", [x, w.dense(reshape(mixed, [1, -1, width]), width, width)]);
  const hidden = w.dense(norm(middle), width, 4 * width);
  const gate = w.op("Add", [w.op("Erf", [w.op("Div", [hidden, w.scalar(Math.SQRT2)])]), w.scalar(1)]);
  const gelu = w.op("Mul", [w.op("Mul", [hidden, gate]), w.scalar(0.5)]);
  return [w.op("Add", [middle, w.dense(gelu, 4 * width, width)]), k, v];
}

/** @type {Architecture} */
function encoder(w, shape) {
  let x = w.input("x0", shape);
  for (let layer = 0; layer < 6; layer++) [x] = transformerBlock(w, x, shape[2]);
  return [x];
}

/** @type {Architecture} */
function decoder(w, shape) {
  const width = shape[2];
  const caches = [];
  let x = w.input("x0", shape);
  for (let layer = 0; layer < 6; layer++) {
    const past = [1, 2].map((i) => w.input(`x${2 * layer + i}`, [1, HEADS, "past", width / HEADS]));
    const [y, ...cache] = transformerBlock(w, x, width, past);
    caches.push(...cache);
    x = y;
  }
  return [w.dense(x, width, 8000), ...caches];
}

/** @type {Architecture} */
function unet(w, shape) {
  /** @type {(x: Value, from: number, to: number) => Value} */
  const twice = (x, from, to) => w.op("Relu", [w.conv(w.op("Relu", [w.conv(x, from, to, 3)]), to, to, 3)]);
  const halving = { kernel_shape: [2, 2], strides: [2, 2] };
  /** @type {(x: Value, from: number, to: number) => Value} */
  const level = (x, from, to) => {
    const skip = twice(x, from, to);
    if (to === 64) return skip;
    const below = level(w.op("MaxPool", [skip], halving), to, 2 * to);
    const filter = w.weights([2 * to, to, 2, 2], 2 * to);
    const raised = w.op("ConvTranspose", [below, filter, w.weights([to], 100)], halving);
    return twice(w.op("Concat", [raised, skip], { axis: 1 }), 2 * to, to);
  };
  return [w.conv(level(w.input("x0", shape), 3, 16), 16, 2, 1)];
}

/** @type {Architecture} */
function lstm(w, shape) {
  const units = 256;
  let x = w.op("Transpose", [w.input("x0", shape)], { perm: [1, 0, 2] });
  for (const from of [shape[2], units]) {
    const matrices = [from, units].map((width) => w.weights([1, 4 * units, width], width));
    const all = w.op("LSTM", [x, ...matrices, w.weights([1, 8 * units], 100)], { hidden_size: units });
    x = w.op("Squeeze", [all, w.sizes([1])]);
  }
  return [w.dense(w.op("Transpose", [x], { perm: [1, 0, 2] }), units, 10)];
}

const ARCHITECTURES = { resnet, mobilenet, encoder, decoder, unet, lstm };

/** @type {(name: keyof typeof ARCHITECTURES, shape: number[]) => Uint8Array} */
export function writeArchitecture(name, shape) {
  const writer = new Writer();
  return writer.finish(ARCHITECTURES[name](writer, shape));
}
