// Every ```js block in the documentation is a whole program that runs, prints what its comments say,
// and is strict TypeScript too.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { listFiles } from "../../scripts/lib/files.mjs";
import { npmProgram, ROOT } from "../../scripts/lib/shell.mjs";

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

// Loaded before a block, to note what each of its lines prints.
writeFileSync(
  join(project, "listen.mjs"),
  `import { writeFileSync } from "node:fs";
  import { formatWithOptions } from "node:util";
  const printed = {};
  console.log = (...values) => {
    const line = /block\\.mjs:(\\d+)/.exec(new Error().stack)?.[1];
    printed[line] = formatWithOptions({ depth: null }, ...values);
  };
  process.on("exit", () => writeFileSync("printed.json", JSON.stringify(printed)));`,
);

/** Text without the quotes, commas and spacing in which a console and a writer differ. */
const canonical = (text) =>
  text
    .replace(/["']/g, "")
    .replace(/[\s,]+/g, " ")
    .replace(/(?<=[[{]) | (?=[\]}])/g, "")
    .trim();

/** Whether a comment gives the printed text. "..." stands for anything, and a remark may follow a colon or comma. */
function says(comment, printed) {
  const ends = [...comment.matchAll(/: |, (?=[a-z]+ )|$/g)].map(({ index }) => index);
  return ends.some((end) => {
    const pieces = canonical(comment.slice(0, end)).split("...");
    const pattern = pieces.map((piece) => piece.replace(/[^\w ]/g, "\\$&")).join(".*");
    return new RegExp(`^${pattern}$`).test(canonical(printed));
  });
}

test("a comment must give the whole of what is printed", () => {
  assert.ok(
    says('["a", 2]: a remark', "[ 'a', 2 ]") && says("0.69...", "0.6931") && says("2, or else 1", "2"),
  );
  for (const wrong of ["[2, 5]", "[2, 5, 11]", "[25, 10]", "[2, 5, 10] 1"])
    assert.ok(!says(wrong, "[ 2, 5, 10 ]"));
});

for (const { place, code } of blocks) {
  test(`the program at ${place} runs, and prints what its comments say`, () => {
    writeFileSync(join(project, "block.mjs"), code);
    const options = { cwd: project, encoding: "utf8", timeout: 120_000 };
    const { status, stderr } = spawnSync(process.execPath, ["--import=./listen.mjs", "block.mjs"], options);
    assert.equal(status, 0, stderr);
    const printed = JSON.parse(readFileSync(join(project, "printed.json"), "utf8"));
    for (const [index, line] of code.split("\n").entries()) {
      const comment = /console\.log\(.*\); +\/\/ (.*)/.exec(line)?.[1];
      const output = printed[index + 1] ?? "nothing";
      if (comment) assert.ok(says(comment, output), `${line.trim()}\nprinted ${output}`);
    }
  });
}

test("every program compiles as strict TypeScript", () => {
  const files = blocks.map(({ place, code }) => {
    const file = `${place.replace(/\W/g, "-")}.mts`;
    writeFileSync(join(project, file), code);
    return file;
  });
  const types = ["--types", "node", "--typeRoots", join(ROOT, "node_modules", "@types")];
  const args = ["--strict", "--noEmit", "--module", "nodenext", ...types, ...files];
  const { status, stdout } = spawnSync(npmProgram("tsc"), args, { cwd: project, encoding: "utf8" });
  assert.equal(status, 0, stdout);
});
