// npm test [-- SUITE or FILE ...]: builds what the tests need, then runs them.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { main, ScriptError, say } from "./lib/shell.mjs";
import { runCTests, runTestFiles, SUITES } from "./lib/suites.mjs";

/** @param {string} name a suite, or a test file */
function chooseTests(name) {
  if (Object.hasOwn(SUITES, name)) return SUITES[name];
  if (!existsSync(name) || !/(_test\.c|\.test\.(mjs|ts))$/.test(name)) {
    throw new ScriptError(
      `"${name}" is neither a test file nor a suite (${Object.keys(SUITES).join(", ")}).`,
    );
  }
  const run = () => (name.endsWith(".c") ? runCTests([basename(name, ".c")]) : runTestFiles([name]));
  return { title: name, run };
}

await main(async () => {
  const names = process.argv.slice(2);
  const suites =
    names.length > 0 ? names.map(chooseTests) : Object.values(SUITES).filter((s) => !s.onlyByName);
  const summary = [];
  for (const { title, run } of suites) {
    say(`Testing ${title}`);
    const start = performance.now();
    let verdict = "passed";
    try {
      await run();
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
      say(error.message);
      verdict = "FAILED";
      process.exitCode = 1;
    }
    summary.push(`${verdict}: ${title} (${Math.round((performance.now() - start) / 1000)} s)`);
  }
  for (const line of summary) say(line);
});
