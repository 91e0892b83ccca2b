// Compiled shaders. All plans and sessions on a device share them, since they are known by their text alone.
import type { Dispatch } from "./plan/plan.ts";

const MOST_PIPELINES = 2048;
const COMPUTE_STAGE = 4;

export interface Pipeline {
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
}

const caches = new WeakMap<GPUDevice, Map<string, Promise<Pipeline>>>();

async function compilePipeline(device: GPUDevice, { wgsl, bindings }: Dispatch): Promise<Pipeline> {
  const entries = bindings.map(({ type }, binding) => ({
    binding,
    visibility: COMPUTE_STAGE,
    buffer: { type },
  }));
  const layout = device.createBindGroupLayout({ entries });
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code: wgsl }) },
  });
  return { pipeline, layout };
}

export function pipelineFor(device: GPUDevice, dispatch: Dispatch): Promise<Pipeline> {
  const cache = caches.get(device) ?? new Map<string, Promise<Pipeline>>();
  caches.set(device, cache);
  const pipeline = cache.get(dispatch.wgsl) ?? compilePipeline(device, dispatch);
  // A Map keeps the order of insertion, so its first key is the one unused for longest.
  cache.delete(dispatch.wgsl);
  cache.set(dispatch.wgsl, pipeline);
  if (cache.size > MOST_PIPELINES) cache.delete(cache.keys().next().value as string);
  return pipeline;
}
