// The toolchain finder, against stand-in programs: nothing here downloads anything.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { ROOT } from "../../scripts/lib/shell.mjs";

const FIND = `import { findToolchain } from "./scripts/lib/toolchain.mjs";
  console.log(JSON.stringify(await findToolchain()));`;

/** A machine whose PATH has only these shell scripts. Each logs its name when it is called. */
function machine(t, programs) {
  const home = mkdtempSync(join(tmpdir(), "lazygrad-toolchain-"));
  t.after(() => rmSync(home, { recursive: true }));
  const bin = join(home, "bin");
  mkdirSync(bin);
  writeFileSync(join(home, "log"), "");
  for (const [name, body] of Object.entries({ cmake: "", ...programs })) {
    if (body === null) continue;
    const script = `#!/bin/sh\nPATH=/usr/bin:/bin\necho ${name} >> "$HOME/log"\n${body}\n`;
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
  const options = { cwd: ROOT, env: { HOME: home, PATH: bin } };
  return {
    cache: join(home, ".cache/lazygrad"),
    calls: () => readFileSync(join(home, "log"), "utf8").trim().split("\n"),
    async find() {
      const { stdout } = await promisify(execFile)(
        process.execPath,
        ["--input-type=module", "-e", FIND],
        options,
      );
      return JSON.parse(stdout);
    },
  };
}

const emscripten = (version, binaryen) => ({
  emcc: `echo ${version}`,
  "em-config": 'echo "$HOME"',
  "wasm-opt": `echo "wasm-opt version ${binaryen}"`,
});
const CONDA = { micromamba: "sleep 1", npm: "" };
const EMSDK = {
  python3: "",
  tar: "",
  xz: "",
  git: `for target; do :; done; mkdir -p "$target"
    printf '#!/bin/sh\\necho "emsdk $1" >> "$HOME/log"\\n' > "$target/emsdk"; chmod +x "$target/emsdk"`,
};

test("a recent emcc on PATH is used as it is", async (t) => {
  const { find, calls } = machine(t, { ...emscripten("4.0.20", 124), ...CONDA });
  assert.equal((await find()).EM_CONFIG, undefined);
  assert.ok(!calls().includes("micromamba"));
});

for (const [version, binaryen] of [
  ["3.1.6", 124],
  ["4.0.9", 117],
]) {
  test(`emcc ${version} with Binaryen ${binaryen} gives way to the pinned toolchain`, async (t) => {
    const { find, cache } = machine(t, { ...emscripten(version, binaryen), ...CONDA });
    assert.ok((await find()).EM_CONFIG.startsWith(cache));
  });
}

test("builds that start together install once", async (t) => {
  const { find, calls } = machine(t, CONDA);
  await Promise.all([find(), find(), find()]);
  assert.deepEqual(calls(), ["micromamba", "npm"]);
});

test("the lock of an install that was killed is taken over", async (t) => {
  const { find, calls, cache } = machine(t, CONDA);
  const ended = promisify(execFile)(process.execPath, ["-e", ""]);
  await ended;
  mkdirSync(cache, { recursive: true });
  symlinkSync(String(ended.child.pid), join(cache, "emscripten-4.0.9.lock"));
  await find();
  assert.deepEqual(calls(), ["micromamba", "npm"]);
});

test("emsdk is tried when conda fails", async (t) => {
  const { find, calls } = machine(t, { conda: "exit 1", ...EMSDK });
  assert.match((await find()).PATH, /^[^:]*emsdk\/upstream\/emscripten:/);
  assert.deepEqual(calls(), ["conda", "git", "emsdk install", "emsdk activate"]);
});

for (const missing of ["cmake", "python3", "tar", ...(process.platform === "linux" ? ["xz"] : [])]) {
  test(`without ${missing}, emsdk says so before it downloads anything`, async (t) => {
    const { find, calls } = machine(t, { ...EMSDK, [missing]: null });
    await assert.rejects(find(), new RegExp(`not on PATH: ${missing}\\.`));
    assert.deepEqual(calls(), [""]);
  });
}

test("on Windows, a build says to use WSL", async () => {
  const windows = 'data:text/javascript,Object.defineProperty(process,"platform",{value:"win32"})';
  const build = promisify(execFile)(process.execPath, ["--import", windows, "scripts/build.mjs"], {
    cwd: ROOT,
  });
  await assert.rejects(build, { stderr: /^\[lazygrad\] Building .* use WSL/ });
});

test("when nothing works, the message says what to install", async (t) => {
  await assert.rejects(machine(t, {}).find(), /Put emcc 4 or later on PATH .* or install micromamba/);
});
