import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { npmProgram, ROOT } from "../../scripts/lib/shell.mjs";

test("the declarations tell nodes from tensors, and give results the form of the fetches", () => {
  const { status, stdout } = spawnSync(npmProgram("tsc"), ["-p", "tests/api/types"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout);
});
