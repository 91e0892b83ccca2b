// The inference workloads as ONNX files, written with the standard's own schema and not by lazygrad.
import schema from "onnx-proto";
import { writeArchitecture } from "./models/architectures.mjs";

/** @typedef {import("./workloads.mjs").Job} Job */

const { ModelProto, TensorProto } = schema.onnx;
const FLOAT = TensorProto.DataType.FLOAT;

/**
 * Each line is an op, its output, then its inputs.
 * @type {Partial<Record<Job["model"], string[]>>}
 */
const PROGRAMS = {
  matmul: ["MatMul y x0 x1"],
  chain: ["Mul p x0 x1", "Add q p x0", "Sigmoid r q", "Add s x0 x1", "Tanh t s", "Mul y r t"],
  softmax: ["Softmax y x0"],
  inferMlp: ["Gemm h x0 w0 w1", "Relu r h", "Gemm y r w2 w3"],
};

/** @type {(job: Job) => Uint8Array} */
export function onnxModel({ model, architecture, inputs, weights }) {
  if (architecture) return writeArchitecture(architecture, inputs[0].shape);
  const program = PROGRAMS[model];
  if (!program) throw new Error("cannot train");
  const graph = {
    name: model,
    node: program
      .map((line) => line.split(" "))
      .map(([opType, y, ...input]) => ({ opType, input, output: [y] })),
    input: inputs.map(({ shape }, i) => ({
      name: `x${i}`,
      type: { tensorType: { elemType: FLOAT, shape: { dim: shape.map((dimValue) => ({ dimValue })) } } },
    })),
    initializer: weights.map(({ shape, data }, i) => ({
      name: `w${i}`,
      dataType: FLOAT,
      dims: shape,
      rawData: new Uint8Array(data.buffer),
    })),
    output: [{ name: "y", type: { tensorType: { elemType: FLOAT } } }],
  };
  return ModelProto.encode({ irVersion: 8, opsetImport: [{ version: 17 }], graph }).finish();
}
