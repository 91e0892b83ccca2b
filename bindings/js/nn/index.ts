/** Layers, learning-rate schedules and a training loop. docs/nn.md is the reference. */
export { type AttentionCache, type AttentionCall, multiHeadAttention } from "./attention.ts";
export { type Epoch, type FitOptions, fit, type Progress, type Runner } from "./fit.ts";
export type { CallOptions, Layer, LayerOptions } from "./layer.ts";
export { conv2d, conv2dTranspose, dense, embedding } from "./linear.ts";
export { batchNorm, dropout, layerNorm, rmsNorm } from "./norms.ts";
export { gru, lstm, type RecurrentCall, type RecurrentLayer } from "./recurrent.ts";
export { cosineSchedule, linearSchedule, stepSchedule } from "./schedules.ts";
export { sequential } from "./sequential.ts";
