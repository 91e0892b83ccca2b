// npm run bench [-- OPTIONS]: builds the package, installs the peers, and runs the benchmark.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { buildPackage } from "./lib/build.mjs";
import { installDependencies } from "./lib/dependencies.mjs";
import { main, ROOT } from "./lib/shell.mjs";

await main(async () => {
  await buildPackage();
  installDependencies(join(ROOT, "bench"));
  const args = [join(ROOT, "bench", "run.mjs"), ...process.argv.slice(2)];
  process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1;
});
