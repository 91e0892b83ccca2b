// WebGPU for Node. `npm test` sets the environment in which its adapter is Chromium's SwiftShader.
import { create } from "webgpu";

export const gpu = create([]);

// Loaded with --import, it also gives a program the navigator.gpu of a browser.
globalThis.navigator ??= {};
globalThis.navigator.gpu = gpu;
