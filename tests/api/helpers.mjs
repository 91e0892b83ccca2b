import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as lg from "lazygrad";
import "../support/plain-output.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Asserts a LazygradError of `code` whose message matches every pattern, and returns it. */
export function fails(fn, code, ...patterns) {
  let caught;
  assert.throws(fn, (error) => {
    caught = error;
    return true;
  });
  assert.ok(caught instanceof lg.LazygradError, caught);
  assert.equal(caught.code, code, caught.message);
  for (const pattern of patterns) assert.match(caught.message, pattern);
  return caught;
}

/** Asserts a tensor's exact elements and, through their nesting, its shape. */
export function holds(tensor, expected, dtype) {
  assert.ok(tensor instanceof lg.Tensor, `${tensor} is not a tensor`);
  assert.deepEqual(tensor.toArray(), expected);
  if (dtype) assert.equal(tensor.dtype, dtype);
}

/** As holds(), to a relative tolerance. Zeros may be off by that much. */
export function near(tensor, expected, tolerance = 1e-6) {
  const outline = (value) => (Array.isArray(value) ? value.map(outline) : 0);
  assert.deepEqual(outline(tensor.toArray()), outline(expected));
  [expected].flat(Infinity).forEach((wanted, index) => {
    const got = tensor.data[index];
    const close = Math.abs(got - wanted) <= tolerance * (Math.abs(wanted) || 1);
    assert.ok(close, `element ${index} is ${got}, not ${wanted}`);
  });
}

/** A test with a default graph of its own. */
export function fresh(name, body, graphOptions) {
  test(name, () => body(lg.resetDefaultGraph(graphOptions)));
}

/** A test that runs with `optimize` on and off. Its body gets `run` and the session. */
export function bothWays(name, body, graphOptions) {
  for (const optimize of [true, false]) {
    fresh(
      `${name} (optimize ${optimize})`,
      () => {
        const session = new lg.Session({ optimize });
        return body((fetches, feeds) => session.run(fetches, feeds), session);
      },
      graphOptions,
    );
  }
}

/**
 * Runs `program(lg, assert)` in a Node of its own, under a cap on time and on JavaScript memory, and returns what
 * it printed. The function is sent as text, so it can use nothing from around it.
 */
export function inOwnProcess(program, { flags = [], seconds = 120, heapMegabytes = 512 } = {}) {
  const source = `import assert from "node:assert/strict"; import * as lg from "lazygrad"; await (${program})(lg, assert);`;
  const { status, signal, stdout, stderr } = spawnSync(
    process.execPath,
    [...flags, `--max-old-space-size=${heapMegabytes}`, "--input-type=module", "--eval", source],
    { cwd: ROOT, encoding: "utf8", timeout: 1000 * seconds },
  );
  assert.equal(status, 0, `${signal ?? ""} ${stderr}`);
  return stdout.trim();
}
