// An engine of its own, with no bindings, for what the package does not export.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as lg from "lazygrad";

/** In the order of lg_dtype. */
export const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  int64: BigInt64Array,
  bool: Uint8Array,
};
const DTYPES = Object.keys(ARRAYS);
const TENSOR_WORDS = 16;

let engine;

export function bareEngine() {
  if (engine) return engine;
  const module = new WebAssembly.Module(
    readFileSync(new URL("../../build/wasm/engine.wasm", import.meta.url)),
  );
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    const unexpected = () => assert.equal(name, "emscripten_notify_memory_growth");
    imports[from] = { ...imports[from], [name]: unexpected };
  }
  engine = new WebAssembly.Instance(module, imports).exports;
  return engine;
}

/** lg_compute, for a kind with one output. */
export function computeKind(kind, tensors, attributes = []) {
  const { memory, lg_alloc_aligned, lg_free, lg_compute } = bareEngine();
  const allocated = [];
  const put = (items) => {
    allocated.push(lg_alloc_aligned(items.byteLength));
    new items.constructor(memory.buffer, allocated.at(-1), items.length).set(items);
    return allocated.at(-1);
  };
  const words = tensors.flatMap(({ dtype, shape, data }) => [
    ...[DTYPES.indexOf(dtype), 0, shape.length],
    ...Array.from({ length: 12 }, (_, axis) => shape[axis] ?? 0),
    put(data),
  ]);
  const result = put(new Int32Array(TENSOR_WORDS));
  const name = put(new TextEncoder().encode(`${kind}\0`));
  const status = lg_compute(
    name,
    put(Int32Array.from(words)),
    tensors.length,
    put(Float64Array.from(attributes)),
    attributes.length,
    result,
  );
  assert.equal(status, 0, kind);
  const [type, , rank, ...rest] = new Int32Array(memory.buffer, result, TENSOR_WORDS);
  const [dtype, shape, data] = [DTYPES[type], rest.slice(0, rank), rest.at(-1)];
  const value = lg.tensor(
    new ARRAYS[dtype](
      memory.buffer,
      data,
      shape.reduce((a, b) => a * b, 1),
    ),
    { shape, dtype },
  );
  for (const address of [...allocated, data]) lg_free(address);
  return value;
}
