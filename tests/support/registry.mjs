import { bareEngine } from "./bare-engine.mjs";

/** The package does not export the registry, so this reads it from an engine of its own. */
export function registeredKinds() {
  const exports = bareEngine();
  const memory = Buffer.from(exports.memory.buffer);
  return Array.from({ length: exports.lg_op_count() }, (_, index) => {
    const name = exports.lg_op_name(index);
    return memory.toString("utf8", name, memory.indexOf(0, name));
  });
}

/** The kinds of `nodes` and of all that they read. */
export function kindsNeededBy(nodes) {
  const needed = new Set(nodes);
  for (const node of needed) for (const input of node.inputs) needed.add(input);
  return new Set([...needed].map(({ kind }) => kind));
}
