import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { readWeights } from "lazygrad";
import { parseIdx } from "lazygrad/data";
import { importOnnx } from "lazygrad/onnx";
import { assertFails } from "./compare.mjs";

const FILES = [
  ["version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n", /git lfs pull/],
  ["\n<!DOCTYPE html>\n<html></html>", /HTML page/],
  ["PK\x03\x04\0\0\b\b\0\0\0\0", /PyTorch checkpoint/],
  [gzipSync("weights"), /gzip/],
];

for (const read of [readWeights, importOnnx, parseIdx]) {
  test(`${read.name} says what a file of another kind is`, () => {
    for (const [file, message] of FILES) assertFails(() => read(Buffer.from(file)), "format", message);
  });
}
