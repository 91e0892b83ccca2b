// The two products of the build: the package in dist/, and the playground in web/dist/.
import { buildWasm } from "./cmake.mjs";
import { installDependencies } from "./dependencies.mjs";
import { npmProgram, run, say } from "./shell.mjs";

export async function buildPackage() {
  installDependencies();
  await buildWasm();
  // Loaded late, because it imports esbuild, which a fresh clone has only just installed.
  const { bundlePackage, emitDeclarations } = await import("./bundle.mjs");
  await bundlePackage();
  emitDeclarations();
}

export function buildPlayground() {
  say("Building the playground into web/dist/");
  run(npmProgram("vite"), ["build", "web", "--logLevel", "warn"]);
}
