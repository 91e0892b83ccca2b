// npm run build: the package and the playground. With "package", the package alone.
import { buildPackage, buildPlayground } from "./lib/build.mjs";
import { main } from "./lib/shell.mjs";

await main(async () => {
  await buildPackage();
  if (process.argv[2] !== "package") await buildPlayground();
});
