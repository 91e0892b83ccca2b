import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

export const pathOf = (name) => fileURLToPath(new URL(`../../examples/${name}.mjs`, import.meta.url));
export const numbersAfter = (label, text) =>
  [...text.matchAll(new RegExp(`${label} ([\\d.]+)`, "g"))].map(([, n]) => Number(n));

function idx(shape, values) {
  const header = Buffer.from([
    0,
    0,
    8,
    shape.length,
    ...shape.flatMap((size) => [0, 0, size >> 8, size & 255]),
  ]);
  return Buffer.concat([header, Buffer.from(values)]);
}

/** Stands in for the real set, which is a large download: an image of class k has a bright band at row 2k. */
export function writeBands(context, trainCount = 1280) {
  const folder = mkdtempSync(join(tmpdir(), "lazygrad-bands-"));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const [part, count] of [
    ["train", trainCount],
    ["t10k", 50],
  ]) {
    const labels = Array.from({ length: count }, (_, i) => i % 10);
    const pixels = labels.flatMap((k) =>
      Array.from({ length: 784 }, (_, i) => (Math.floor(i / 56) === k ? 255 : 0)),
    );
    writeFileSync(join(folder, `${part}-images-idx3-ubyte.gz`), gzipSync(idx([count, 28, 28], pixels)));
    writeFileSync(join(folder, `${part}-labels-idx1-ubyte`), idx([count], labels));
  }
  return folder;
}
