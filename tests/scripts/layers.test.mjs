import assert from "node:assert/strict";
import { test } from "node:test";
import { importCircles, layerViolations } from "../../scripts/lib/layers.mjs";

test("a folder may include itself, earlier folders and the C library", () => {
  const source =
    '#include "graph/graph.h"\n#include "base/memory.h"\n#include "lazygrad.h"\n#include <math.h>';
  assert.deepEqual(layerViolations("src", "graph/walk.c", source), []);
});

test("including a later folder is caught, however it is spelt", () => {
  for (const line of ['#include "graph/op.h"', '  # include "../../graph/op.h"', "#include <graph/op.h>"]) {
    assert.deepEqual(layerViolations("src", "tensor/views/copy.c", line), [
      "src/tensor/views/copy.c uses graph/op.h, which is in a later layer",
    ]);
  }
});

test("a new folder must be given a place in the order", () => {
  assert.match(layerViolations("src", "gpu/shader.c", "")[0], /none of the layers/);
});

test("a TypeScript file may not import from a later floor, even a type or on first use", () => {
  const source = 'import type { A } from "../state/store";\nimport "../data/table";\nimport("../app/App");';
  assert.deepEqual(layerViolations("web/src", "model/model.ts", source), [
    "web/src/model/model.ts uses state/store, which is in a later layer",
    "web/src/model/model.ts uses app/App, which is in a later layer",
  ]);
});

test("files of one floor may share an import, but may not import each other in a circle", () => {
  const sources = new Map([
    ["ops/a.ts", 'import { b } from "./b.ts";\nimport { c } from "./c";'],
    ["ops/b.ts", 'export { c } from "./c";'],
    ["ops/c.tsx", ""],
  ]);
  assert.deepEqual(importCircles(sources), []);
  sources.set("ops/c.tsx", 'import type { B } from "./b";');
  assert.deepEqual(importCircles(sources), ["An import circle: ops/b.ts -> ops/c.tsx -> ops/b.ts"]);
});
