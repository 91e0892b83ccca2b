export * as lg from "lazygrad";
export * as data from "lazygrad/data";
export * as nn from "lazygrad/nn";
export * as onnx from "lazygrad/onnx";
