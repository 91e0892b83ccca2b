// Rewrites fixtures/ from PyTorch. Needs a built package, and Python with torch (conda-forge: pytorch-cpu):
//   PYTHON=path/to/python node tests/ops/make-fixtures.mjs
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { FAMILIES } from "./cases.mjs";
import { digest, fixturePath } from "./fixtures.mjs";
import { OPTIMIZERS, PROBLEM, STEPS } from "./optimizer-cases.mjs";

const REFERENCE = fileURLToPath(new URL("reference.py", import.meta.url));

function write(name, cases) {
  const input = JSON.stringify(cases, (_, value) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
  );
  const options = { input, maxBuffer: 1 << 28, stdio: ["pipe", "pipe", "inherit"] };
  const answers = JSON.parse(execFileSync(process.env.PYTHON ?? "python3", [REFERENCE], options));
  const rounded = (value) => (Number.isInteger(value) ? value : Number(value.toPrecision(12)));
  const lines = answers.map((tensors, i) =>
    JSON.stringify([cases[i].key, ...tensors.map(([shape, values]) => [shape, digest(values).map(rounded)])]),
  );
  writeFileSync(fixturePath(name), `${lines.join("\n")}\n`);
  console.log(`${name}: ${lines.length} cases`);
}

for (const [family, cases] of FAMILIES)
  write(
    family,
    cases.filter(({ isReference }) => isReference),
  );
write(
  "optimizers",
  OPTIMIZERS.map(([torch]) => ({ key: torch, torch, inputs: PROBLEM, steps: STEPS })),
);
