// lazygrad/webgpu: the same graphs, on a GPU. docs/webgpu.md follows a run through these files.
import "../ops/methods.ts";
import { checkBoolean, checkOptions, INTERNAL } from "../base/arguments.ts";
import { LazygradError, mustBe } from "../base/errors.ts";
import { GpuSession } from "./session.ts";

export type { GpuKernel, GpuPlan, GpuRunReport } from "./reports.ts";
export type { GpuSession };

export interface GpuSessionOptions {
  /** In place of navigator.gpu. In Node, that is `create([])` from the package `webgpu`. */
  gpu?: object;
  /** A GPUDevice of your own, which the session uses as it is and does not destroy. */
  device?: object;
  /** As for a Session. */
  optimize?: boolean;
  /** As for a Session. */
  checkNumerics?: boolean;
}

/** A device has only the default limits, unless it asks for the adapter's. */
const WANTED_LIMITS = [
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
] as const;

/** In Node, a device lasts only as long as the object that gave its adapter. */
const sources = new WeakMap<GPUDevice, GPU>();

async function openDevice(gpu: GPU | undefined): Promise<GPUDevice> {
  if (!gpu) {
    const advice =
      'A page needs https or localhost, and Node needs { gpu: create([]) } from the package "webgpu".';
    throw new LazygradError(
      "device",
      `There is no WebGPU adapter, because there is no navigator.gpu. ${advice}`,
    );
  }
  if (typeof gpu.requestAdapter !== "function")
    throw mustBe("The option gpu", "an object like navigator.gpu", gpu);
  let device: GPUDevice | undefined;
  try {
    const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
    const requiredLimits = Object.fromEntries(WANTED_LIMITS.map((name) => [name, adapter?.limits[name]]));
    device = await adapter?.requestDevice({ requiredLimits });
  } catch (cause) {
    throw new LazygradError("device", `The WebGPU adapter gave no device: ${(cause as Error).message}`, {
      cause,
    });
  }
  if (!device)
    throw new LazygradError(
      "device",
      "There is no WebGPU adapter. Use new Session(), which runs on the CPU.",
    );
  sources.set(device, gpu);
  return device;
}

/**
 * A session that runs on a GPU.
 * @example
 * const session = await createGpuSession();
 * const [value] = await session.run([loss, train], feeds);
 * await session.sync(); // brings the variables back
 */
export async function createGpuSession(options?: GpuSessionOptions, ...none: []): Promise<GpuSession> {
  if (none.length > 0) throw new LazygradError("argument", "createGpuSession takes one object of options.");
  const given = checkOptions(options, ["gpu", "device", "optimize", "checkNumerics"], "createGpuSession");
  const settings = {
    optimize: checkBoolean(given.optimize ?? true, "The option optimize of createGpuSession"),
    checkNumerics: checkBoolean(given.checkNumerics ?? false, "The option checkNumerics of createGpuSession"),
  };
  if (given.device === undefined) {
    const device = await openDevice((given.gpu as GPU | undefined) ?? globalThis.navigator?.gpu);
    return new GpuSession(INTERNAL, device, settings, () => device.destroy());
  }
  if (given.gpu !== undefined)
    throw new LazygradError("argument", "createGpuSession takes gpu or device, not both.");
  const device = given.device as GPUDevice;
  if (typeof device?.createBuffer !== "function") throw mustBe("The option device", "a GPUDevice", device);
  return new GpuSession(INTERNAL, device, settings, () => {});
}
