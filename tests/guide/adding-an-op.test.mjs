// Makes the edits of docs/adding-an-op.md, and no others, in a copy of the project. The ops must then work everywhere.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { ROOT } from "../../scripts/lib/shell.mjs";

// Its own build/ is kept, so a second run compiles only what the edits touch.
const COPY = join(ROOT, "build", "guide");
const NOT_COPIED = [".git", "build", "dist", "node_modules"];

function copyProject() {
  mkdirSync(COPY, { recursive: true });
  for (const name of readdirSync(COPY)) if (name !== "build") rmSync(join(COPY, name), { recursive: true });
  for (const name of readdirSync(ROOT).filter((name) => !NOT_COPIED.includes(name))) {
    cpSync(join(ROOT, name), join(COPY, name), { recursive: true, preserveTimestamps: true });
  }
  symlinkSync(join(ROOT, "node_modules"), join(COPY, "node_modules"));
}

function makeEdits() {
  const page = readFileSync(join(ROOT, "docs", "adding-an-op.md"), "utf8");
  for (const [, file, snippet] of page.matchAll(/In\s`(\S+)`:\n\n```\w+\n(.*?)```/gs)) {
    const path = join(COPY, file);
    const text = existsSync(path) ? readFileSync(path, "utf8") : "";
    // A case goes inside the list that ends its file.
    const end = file.startsWith("tests/") ? text.lastIndexOf("];") : text.length;
    writeFileSync(path, text.slice(0, end) + snippet + text.slice(end));
  }
  // The lines that make-fixtures.mjs adds for the page's cases, so that this needs no PyTorch.
  const recorded = readFileSync(new URL("recorded.jsonl", import.meta.url));
  appendFileSync(join(COPY, "tests/ops/fixtures/elementwise.jsonl"), recorded);
}

function node(...args) {
  // With that variable, a test runner would report to this one instead of printing.
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: COPY,
    env,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  assert.equal(status, 0, `${stdout.replace(/^.*# SKIP.*\n( +.*\n)*/gm, "").slice(-8000)}${stderr}`);
  return stdout;
}

before(() => {
  copyProject();
  makeEdits();
  node("scripts/build.mjs", "package");
});

const BOTH = ["softsign", "huber"];
const CHECKS = {
  "tests/ops/pytorch.test.mjs": BOTH,
  "tests/ops/registry.test.mjs": ["every kind"],
  "tests/files/export-ops.test.mjs": [...BOTH, "every kind"],
  "tests/api/ops.test.mjs": ["any other op"],
  "tests/api/bad-arguments.test.mjs": BOTH,
  "tests/language/ops.test.ts": [...BOTH, "every function"],
  "tests/language/edits.test.ts": ["every op of the palette"],
  "tests/docs/kinds.test.mjs": ["each kind"],
};

for (const [file, names] of Object.entries(CHECKS)) {
  test(`${file} passes with the page's ops`, () => {
    const report = node(
      "--import=tsx",
      "--test-reporter=tap",
      `--test-name-pattern=${names.join("|")}`,
      file,
    );
    const passed = report.split("\n").filter((line) => /^ *ok /.test(line) && !line.includes("# SKIP"));
    for (const name of names)
      assert.ok(
        passed.some((line) => line.includes(name)),
        `no test of ${name} ran`,
      );
  });
}

test("completion offers them as their wrappers describe them, and whole numbers become floats", () => {
  const program = `import { completionsAt } from "./web/src/language/editing/completion.ts";
    import { output } from "./tests/language/support.ts";
    const offered = completionsAt("", 0).options.filter(({ label }) => /softsign|huber/.test(label));
    console.log(JSON.stringify([offered, output("print(softsign(3), huber(np.array([4]), 1)[0])")]));`;
  const [[softsign, huber], printed] = JSON.parse(node("--import=tsx", "--input-type=module", "-e", program));
  assert.deepEqual([softsign.detail, softsign.info], ["(x)", "x / (1 + |x|)."]);
  assert.equal(huber.detail, "(a, b, delta=1)");
  assert.equal(printed, "0.75 2.5");
});
