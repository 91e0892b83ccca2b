import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { parseIdx } from "lazygrad/data";

const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
const PIXELS = hex("00000802 00000002 00000003 00 01 7f 80 fe ff");

test("every element type is read big-endian", () => {
  const files = [
    [
      PIXELS,
      "int32",
      [
        [0, 1, 127],
        [128, 254, 255],
      ],
    ],
    [hex("00000901 00000002 7f ff"), "int32", [127, -1]],
    [hex("00000b01 00000002 0102 fffe"), "int32", [258, -2]],
    [hex("00000c01 00000002 01000001 80000000"), "int32", [16777217, -2147483648]],
    [hex("00000d01 00000002 3fc00000 ff800000"), "float32", [1.5, -Infinity]],
    [hex("00000e00 3fb999999999999a"), "float64", 0.1],
    [hex("00000802 00000002 00000000"), "int32", [[], []]],
  ];
  for (const [bytes, dtype, values] of files) {
    const tensor = parseIdx(bytes);
    assert.deepEqual([tensor.dtype, tensor.toArray()], [dtype, values]);
  }
});

test("a dtype can be asked for, and the tensor does not share the file's bytes", () => {
  const bytes = Buffer.concat([hex("aa"), PIXELS]).subarray(1);
  const tensor = parseIdx(bytes, { dtype: "float32" });
  bytes.fill(0);
  assert.deepEqual(tensor.data, Float32Array.of(0, 1, 127, 128, 254, 255));
});

test("a bad file is an error that names the cause", () => {
  const faults = [
    [gzipSync(PIXELS), "format", /gunzipSync/],
    [Buffer.from("x,y\n1,2"), "format", /not an IDX file/],
    [hex("00000a00 00"), "format", /0xa is not an IDX element type/],
    [Buffer.concat([PIXELS, hex("00")]), "format", /\[2, 3\] needs 6 bytes of data, but the file has 7/],
    [hex("00000802 00010000 00010000"), "format", /needs 4294967296 bytes/],
    [hex("00000802 ffffffff 00000000"), "limit", /4294967295/],
    [hex(`00000840 ${"00000001".repeat(64)} 07`), "limit", /axes/],
    ["train-images", "argument", /bytes/],
  ];
  for (const [bytes, code, message] of faults) assert.throws(() => parseIdx(bytes), { code, message });
  assert.throws(() => parseIdx(PIXELS, { type: "float32" }), { code: "argument", message: /dtype/ });
});

test("every truncation is a format error", () => {
  for (let length = 0; length < PIXELS.length; length++) {
    assert.throws(() => parseIdx(PIXELS.subarray(0, length)), { code: "format" });
  }
});
