// Writes ONNX files layer by layer, in the nodes that PyTorch's exporter uses, with seeded random weights.
import schema from "onnx-proto";
import { seededUniform } from "../random.mjs";

const { AttributeProto, ModelProto, TensorProto } = schema.onnx;
const { FLOAT, INT64 } = TensorProto.DataType;
const { INT, INTS, STRING } = AttributeProto.AttributeType;

/** @typedef {string} Value */
/** @typedef {Record<string, number | number[] | string>} Attributes */

/** @type {(name: string, value: Attributes[string]) => object} */
function attribute(name, value) {
  if (Array.isArray(value)) return { name, type: INTS, ints: value };
  return typeof value === "number"
    ? { name, type: INT, i: value }
    : { name, type: STRING, s: Buffer.from(value) };
}

export class Writer {
  /** @type {Record<"node" | "input" | "initializer", object[]>} */
  graph = { node: [], input: [], initializer: [] };
  uniform = seededUniform();

  /** @type {(name: string, shape: (number | string)[], isInteger?: boolean) => Value} */
  input(name, shape, isInteger = false) {
    const dim = shape.map((size) => (typeof size === "number" ? { dimValue: size } : { dimParam: size }));
    this.graph.input.push({
      name,
      type: { tensorType: { elemType: isInteger ? INT64 : FLOAT, shape: { dim } } },
    });
    return name;
  }

  /** @type {(dims: number[], data: Float32Array | BigInt64Array) => Value} */
  stored(dims, data) {
    const name = `w${this.graph.initializer.length}`;
    const dataType = data instanceof Float32Array ? FLOAT : INT64;
    this.graph.initializer.push({ name, dataType, dims, rawData: new Uint8Array(data.buffer) });
    return name;
  }

  /** @type {(value: number) => Value} */
  scalar(value) {
    return this.stored([], Float32Array.of(value));
  }

  /** @type {(values: number[]) => Value} */
  sizes(values) {
    return this.stored([values.length], BigInt64Array.from(values, BigInt));
  }

  /**
   * Uniform, and scaled so that a sum of `terms` products keeps its size.
   * @type {(dims: number[], terms: number, mean?: number) => Value}
   */
  weights(dims, terms, mean = 0) {
    const data = new Float32Array(dims.reduce((a, b) => a * b));
    const bound = Math.sqrt(3 / terms);
    for (let i = 0; i < data.length; i++) data[i] = mean + bound * (2 * this.uniform() - 1);
    return this.stored(dims, data);
  }

  /** @type {(count: number, opType: string, input: Value[], attributes?: Attributes) => Value[]} */
  outputs(count, opType, input, attributes = {}) {
    const output = Array.from({ length: count }, (_, i) => `v${this.graph.node.length}_${i}`);
    const list = Object.entries(attributes).map(([name, value]) => attribute(name, value));
    this.graph.node.push({ opType, input, output, attribute: list });
    return output;
  }

  /** @type {(opType: string, input: Value[], attributes?: Attributes) => Value} */
  op(opType, input, attributes) {
    return this.outputs(1, opType, input, attributes)[0];
  }

  /** @type {(x: Value, from: number, to: number) => Value} */
  dense(x, from, to) {
    return this.op("Add", [this.weights([to], 100), this.op("MatMul", [x, this.weights([from, to], from)])]);
  }

  /**
   * The exporter has folded any batch norm into the filter and the bias.
   * @type {(x: Value, from: number, to: number, size: number, stride?: number, group?: number) => Value}
   */
  conv(x, from, to, size, stride = 1, group = 1) {
    const filter = this.weights([to, from / group, size, size], (from / group) * size * size);
    const pads = Array(4).fill(size >> 1);
    const attributes = { kernel_shape: [size, size], strides: [stride, stride], pads, group };
    return this.op("Conv", [x, filter, this.weights([to], 100)], attributes);
  }

  /** @type {(outputs: Value[]) => Uint8Array} */
  finish(outputs) {
    const output = outputs.map((name) => ({ name, type: { tensorType: { elemType: FLOAT } } }));
    const graph = { ...this.graph, name: "model", output };
    return ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph }).finish();
  }
}
