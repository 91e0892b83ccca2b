// Loads Fashion-MNIST (Han Xiao, Kashif Rasul and Roland Vollgraf, Zalando Research; MIT licence).
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parseIdx } from "lazygrad/data";

/** @type {(folder: string, name: string) => Uint8Array} */
function readIdxFile(folder, name) {
  const path = join(folder, name);
  if (existsSync(path)) return readFileSync(path);
  if (existsSync(`${path}.gz`)) return gunzipSync(readFileSync(`${path}.gz`));
  console.error(`There is no ${name} or ${name}.gz in ${folder}.
Give the folder of Fashion-MNIST's four IDX files as the first argument. They are at
https://github.com/zalandoresearch/fashion-mnist, and in Debian's package dataset-fashion-mnist.`);
  process.exit(1);
}

/** Feeds: images x as [count, 28, 28] from 0 to 1, and labels y as [count] classes from 0 to 9. */
export function loadFashion(folder = "/usr/share/datasets/fashion-mnist") {
  /** @type {(part: string) => Record<"x" | "y", import("lazygrad").Tensor>} */
  const load = (part) => ({
    x: parseIdx(readIdxFile(folder, `${part}-images-idx3-ubyte`), { dtype: "float32" }).div(255),
    y: parseIdx(readIdxFile(folder, `${part}-labels-idx1-ubyte`)),
  });
  return { train: load("train"), test: load("t10k") };
}
