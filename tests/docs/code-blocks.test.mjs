// Every ```js block in the documentation is a whole program, and must run.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { listFiles } from "../../scripts/lib/files.mjs";
import { ROOT } from "../../scripts/lib/shell.mjs";

// A block may write files, so it runs in a scratch project that has the package installed.
const project = mkdtempSync(join(tmpdir(), "lazygrad-docs-"));
mkdirSync(join(project, "node_modules"));
symlinkSync(ROOT, join(project, "node_modules", "lazygrad"));
after(() => rmSync(project, { recursive: true }));

const blocks = ["README.md", ...listFiles(["docs", "examples"], /\.md$/)].flatMap((file) => {
  const text = readFileSync(join(ROOT, file), "utf8");
  return [...text.matchAll(/^( *)```(?:js|javascript)\n(.*?)^\1```/gms)].map((match) => ({
    place: `${file}:${text.slice(0, match.index).split("\n").length}`,
    code: match[2],
  }));
});

test("the README has an example", () => {
  assert.ok(blocks.some(({ place }) => place.startsWith("README.md")));
});

for (const { place, code } of blocks) {
  test(`the program at ${place} runs`, () => {
    writeFileSync(join(project, "block.mjs"), code);
    const options = { cwd: project, encoding: "utf8", timeout: 120_000 };
    const { status, stderr } = spawnSync(process.execPath, ["block.mjs"], options);
    assert.equal(status, 0, stderr);
  });
}
