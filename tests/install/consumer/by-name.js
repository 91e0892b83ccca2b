export * as lg from "lazygrad";
export * as data from "lazygrad/data";
export * as onnx from "lazygrad/onnx";
