// Cuts the playground's sample from a folder of Fashion-MNIST's gzipped IDX files.
// usage: node scripts/make-fashion-sample.mjs FOLDER
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";

const COUNT = 600;
const folder = process.argv[2];
if (!folder) throw new Error("Name the folder that holds Fashion-MNIST's .gz files.");

/** @type {(name: string, headerBytes: number, itemBytes: number) => Buffer} */
const firstItems = (name, headerBytes, itemBytes) =>
  gunzipSync(readFileSync(join(folder, name))).subarray(headerBytes, headerBytes + COUNT * itemBytes);

const labels = firstItems("train-labels-idx1-ubyte.gz", 8, 1);
const pixels = firstItems("train-images-idx3-ubyte.gz", 16, 28 * 28);
const target = new URL("../web/src/data/fashion-sample.bin", import.meta.url);
writeFileSync(target, gzipSync(Buffer.concat([labels, pixels]), { level: 9 }));
