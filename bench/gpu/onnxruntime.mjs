import * as ort from "onnxruntime-web/webgpu";
import { Writer } from "../models/writer.mjs";
import { channelsFirst } from "./workloads.mjs";

/** @type {(job: import("./workloads.mjs").Job) => Promise<() => Promise<Float32Array>>} */
export async function prepare(job) {
  if (job.training) throw new Error("cannot train");
  const { x, weights, apply } = channelsFirst(job);
  const writer = new Writer();
  const window = (size, stride, pad) => ({
    kernel_shape: [size, size],
    strides: [stride, stride],
    pads: Array(4).fill(pad),
  });
  const ops = {
    matmul: (a, b) => writer.op("MatMul", [a, b]),
    add: (a, b) => writer.op("Add", [a, b]),
    relu: (a) => writer.op("Relu", [a]),
    conv: (a, filter, bias, size, stride) =>
      writer.op("Conv", [a, filter, bias], window(size, stride, size >> 1)),
    maxPool: (a, size, pad) => writer.op("MaxPool", [a], window(size, 2, pad)),
    meanOfPixels: (a) => writer.op("Flatten", [writer.op("GlobalAveragePool", [a])]),
  };
  const output = apply(
    ops,
    weights.map(({ shape, data }) => writer.stored(shape, data)),
    writer.input("x", x.shape),
  );
  ort.env.wasm.wasmPaths = new URL("/bench/node_modules/onnxruntime-web/dist/", location.href).href;
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(writer.finish([output]), {
    executionProviders: ["webgpu"],
  });
  return async () => (await session.run({ x: new ort.Tensor("float32", x.data, x.shape) }))[output].data;
}
