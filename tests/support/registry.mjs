import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

/** The package does not export the registry, so this reads it from an engine of its own. */
export function registeredKinds() {
  const module = new WebAssembly.Module(
    readFileSync(new URL("../../build/wasm/engine.wasm", import.meta.url)),
  );
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    imports[from] = { ...imports[from], [name]: () => assert.fail(`${name} was called`) };
  }
  const { exports } = new WebAssembly.Instance(module, imports);
  const memory = Buffer.from(exports.memory.buffer);
  return Array.from({ length: exports.lg_op_count() }, (_, index) => {
    const name = exports.lg_op_name(index);
    return memory.toString("utf8", name, memory.indexOf(0, name));
  });
}

/** Those of `names` that a page of docs/ has in code. A new op owes the rest of the project nothing until then. */
export function documentedIn(page, names) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), "utf8");
  const words = new Set(text.match(/`[^`\n]+`/g).flatMap((code) => code.split(/\W+/)));
  return names.filter((name) => words.has(name));
}
