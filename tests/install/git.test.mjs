import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ROOT } from "../../scripts/lib/shell.mjs";
import { assertTrained, createProject, runIn, scratchFolder } from "./project.mjs";

/** A repository whose one commit is the working tree, so that uncommitted work is tested too. */
function snapshotRepository() {
  const folder = scratchFolder();
  const files = runIn(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split(
    "\0",
  );
  for (const file of files) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  }
  const settings = [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.invalid",
    "-c",
    "commit.gpgsign=false",
  ];
  runIn(folder, "git", "init", "-q");
  runIn(folder, "git", "add", ".");
  runIn(folder, "git", ...settings, "commit", "-q", "-m", "Snapshot");
  return folder;
}

test("a git URL builds, installs and trains", () => {
  const project = createProject(`git+${pathToFileURL(snapshotRepository())}`);
  assertTrained(JSON.parse(runIn(project, process.execPath, "node.js")));
});
