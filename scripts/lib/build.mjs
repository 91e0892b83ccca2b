// The two products of the build: the package in dist/, and the playground in web/dist/.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildWasm } from "./cmake.mjs";
import { installDependencies } from "./dependencies.mjs";
import { npmProgram, ROOT, run, say } from "./shell.mjs";

export async function buildPackage() {
  installDependencies();
  await buildWasm().catch((error) => say(error.message));
  // Loaded late, because it imports esbuild, which a fresh clone has only just installed.
  const { bundlePackage, emitDeclarations } = await import("./bundle.mjs");
  await bundlePackage();
  emitDeclarations();
}

export function buildPlayground() {
  if (!existsSync(join(ROOT, "web", "index.html"))) return;
  say("Building the playground into web/dist/");
  run(npmProgram("vite"), ["build", "web", "--logLevel", "warn"]);
}
