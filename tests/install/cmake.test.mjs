import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildNative, findCMake } from "../../scripts/lib/cmake.mjs";
import { ROOT } from "../../scripts/lib/shell.mjs";
import { runIn, scratchFolder } from "./project.mjs";

test("CMake installs the library and its one header, and the C example trains against them", async () => {
  const cmake = await findCMake("cmake");
  const prefix = scratchFolder();
  runIn(
    ROOT,
    cmake,
    "--install",
    await buildNative("release", { LAZYGRAD_WERROR: "ON" }),
    "--prefix",
    prefix,
  );
  assert.deepEqual(readdirSync(join(prefix, "include")), ["lazygrad.h"]);

  const example = scratchFolder();
  cpSync(join(ROOT, "examples/c"), example, { recursive: true });
  const flags = "-DCMAKE_C_FLAGS=-std=c11 -Wall -Wextra -Wpedantic -Werror";
  runIn(example, cmake, "-B", "build", `-DCMAKE_PREFIX_PATH=${prefix}`, flags);
  runIn(example, cmake, "--build", "build");
  assert.match(runIn(example, join(example, "build/fit_line")), /w = 2\.000, b = 1\.000\nevaluated 2 of/);
});
