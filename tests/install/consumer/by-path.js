export * as data from "./node_modules/lazygrad/dist/data.js";
export * as lg from "./node_modules/lazygrad/dist/index.js";
export * as nn from "./node_modules/lazygrad/dist/nn.js";
export * as onnx from "./node_modules/lazygrad/dist/onnx.js";
