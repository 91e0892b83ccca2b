// ResNet-18, written with layers and filled with published weights.
import * as lg from "lazygrad";
import * as nn from "lazygrad/nn";
import { readModelFile, readModelJson } from "./hub.mjs";

/** @type {(name: string, filters: number, size: number, strides?: number) => nn.Layer} */
const conv = (name, filters, size, strides = 1) =>
  nn.conv2d(filters, size, { name, strides, padding: size >> 1, bias: false });
/** @type {(name: string) => nn.Layer} */
const norm = (name) => nn.batchNorm({ name });

/** @type {(name: string, filters: number, strides: number) => nn.Layer} */
function block(name, filters, strides) {
  const branch = [
    conv("conv1", filters, 3, strides),
    norm("bn1"),
    lg.relu,
    conv("conv2", filters, 3),
    norm("bn2"),
  ];
  const shortcut = strides === 1 ? [] : [conv("downsample/0", filters, 1, strides), norm("downsample/1")];
  /** @type {(x: lg.Node, steps: ((x: lg.Node) => lg.Node)[]) => lg.Node} */
  const through = (x, steps) => steps.reduce((y, step) => step(y), x);
  return nn.sequential([(x) => through(x, branch).add(through(x, shortcut)).relu()], { name });
}

/**
 * Builds the model on images of [batch, height, width, 3], from 0 to 1. Batch norm keeps its published statistics.
 * @type {(images: lg.Node, name?: string) => Promise<Record<"features" | "logits", lg.Node> & { variables: lg.Node[] }>}
 */
export async function loadResnet(images, name = "timm/resnet18.a1_in1k") {
  const { mean, std } = (await readModelJson(name, "config.json")).pretrained_cfg;
  const earlier = images.graph.variables.length;
  let x = norm("bn1")(conv("conv1", 64, 7, 2)(images.sub(mean).div(std))).relu();
  x = x.maxPool2d(3, { strides: 2, padding: 1 });
  for (const [i, filters] of [64, 128, 256, 512].entries()) {
    x = block(`layer${i + 1}/0`, filters, i === 0 ? 1 : 2)(x);
    x = block(`layer${i + 1}/1`, filters, 1)(x);
  }
  const features = x.mean([1, 2]);
  const logits = nn.dense(1000, { name: "fc" })(features);

  // PyTorch has filters as [out, in, height, width], and matrices as [out, in].
  const tensors = Object.entries(lg.readWeights(await readModelFile(name, "model.safetensors")))
    .filter(([key]) => !key.endsWith("num_batches_tracked"))
    .map(([key, tensor]) => [
      key.replaceAll(".", "/"),
      tensor.shape.length === 4 ? tensor.transpose([2, 3, 1, 0]) : tensor.transpose(),
    ]);
  const variables = images.graph.variables.slice(earlier);
  lg.loadWeights(variables, Object.fromEntries(tensors));
  return { features, logits, variables };
}
