// The examples' command line: --device cpu or webgpu, and then their own arguments.
import { parseArgs } from "node:util";
import { Session } from "lazygrad";

const { values, positionals } = parseArgs({
  options: { device: { type: "string", default: "cpu" } },
  allowPositionals: true,
});

export const args = positionals;

/** @type {(message: string) => never} */
function quit(message) {
  console.error(message);
  process.exit(1);
}

/** A session on the device that was asked for. Await its runs, and the same code serves both. */
export async function openSession() {
  if (values.device === "cpu") return new Session();
  if (values.device !== "webgpu") quit(`The device must be cpu or webgpu, not ${values.device}.`);
  const { createGpuSession } = await import("lazygrad/webgpu");
  const dawn = () =>
    import("webgpu").catch(() => quit("Node needs a package for WebGPU: npm install --no-save webgpu"));
  return createGpuSession({ gpu: globalThis.navigator?.gpu ?? (await dawn()).create([]) });
}
