import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

export const TOLERANCE = { float32: 1e-4, float64: 1e-10 };
const DIGEST_LENGTH = 8;

export const fixturePath = (name) => new URL(`fixtures/${name}.jsonl`, import.meta.url);

/** A Map from a case's key to what PyTorch gave: a `[shape, digest]` for each tensor. */
export function readFixtures(name) {
  const lines = readFileSync(fixturePath(name), "utf8").trim().split("\n");
  return new Map(lines.map((line) => JSON.parse(line)).map(([key, ...tensors]) => [key, tensors]));
}

/**
 * Keeps fixtures small. Up to eight values stand as they are; later ones are added onto those, each with
 * another whole weight, so that one wrong or misplaced value still shows.
 */
export function digest(values) {
  const sums = new Array(Math.min(values.length, DIGEST_LENGTH)).fill(0);
  for (let i = 0; i < values.length; i++) {
    const lap = Math.floor(i / DIGEST_LENGTH);
    sums[i % DIGEST_LENGTH] += Number(values[i]) * (1 + (lap % 11)) * (lap % 2 ? -1 : 1);
  }
  return sums;
}

/** The tolerance is relative to the largest expected number, or to 1 if that is larger. */
export function assertMatches(tensor, [shape, expected], tolerance, what) {
  assert.deepEqual(tensor.shape, shape, `${what}: shape [${tensor.shape}], expected [${shape}]`);
  const allowed = tolerance * Math.max(1, ...expected.map(Math.abs));
  const actual = digest(tensor.data);
  assert.ok(
    expected.every((value, i) => Math.abs(actual[i] - value) <= allowed),
    `${what}\n  lazygrad ${actual.join(" ")}\n  PyTorch  ${expected.join(" ")}`,
  );
}
