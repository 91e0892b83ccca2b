// top_k, and so sorting. It is a merge sort in which every element finds its own new place, so that no thread waits
// for another. What moves is the elements' positions, and those also settle ties, which makes it stable.
import { bytesOf, sizeOf, type View, viewOf } from "../views.ts";
import { formula } from "../wgsl/formulas.ts";
import { forEach, type Shader } from "../wgsl/shader.ts";
import type { Job, Kernels } from "./job.ts";
import { axisSet, linesOf, readLines, writeLines } from "./lines.ts";

/** Within a run of this many, an element simply counts those that go before it. */
const FIRST_RUN = 128;

function topK(job: Job): void {
  const [x] = job.inputs;
  const [values, indices] = job.outputs;
  const [axis, descending, k] = job.attributes;
  const along = axisSet([axis], x);
  const { count, length } = linesOf(x, along);
  const newOrder = (): View => viewOf(job.scratch(bytesOf("int32", x.shape)), "int32", [count * length]);

  /** `findPlace` sets the `place` in its line of the element that was at `own`. */
  const rearrange = (to: View, findPlace: (shader: Shader, size: string) => string) =>
    job.dispatch((shader) => {
      const size = shader.uint("length", length);
      const key = formula("key", x.dtype, readLines(shader, "x", x, along)("line", "j"));
      shader.declare(`fn key_at(line: u32, j: u32) -> vec2u { return ${descending ? `~(${key})` : key}; }
        fn goes_before(line: u32, one: u32, other: u32) -> bool {
          let a = key_at(line, one);
          let b = key_at(line, other);
          return is_below64(a, b) || (all(a == b) && one < other);
        }`);
      const main = `let line = i / ${size};
        let j = i % ${size};
        ${findPlace(shader, size)}
        ${shader.write("out", to)("i - j + place", "i32(own)")}`;
      return forEach(shader, count * length, main);
    });

  let order = newOrder();
  rearrange(
    order,
    (_, size) => `let own = j;
    let first = j - j % ${FIRST_RUN};
    var place = first;
    for (var other = first; other < min(first + ${FIRST_RUN}, ${size}); other++) {
      place += u32(goes_before(line, other, own));
    }`,
  );
  let spare = length > FIRST_RUN ? newOrder() : order;
  for (let run = FIRST_RUN; run < length; run *= 2, [order, spare] = [spare, order]) {
    // To its place in its own run, an element adds the place that it would have in the neighbouring one.
    rearrange(spare, (shader, size) => {
      const [earlier, span] = [shader.read("earlier", order), shader.uint("run", run)];
      return `let own = u32(${earlier("i")});
        let neighbour = min(((j / ${span}) ^ 1) * ${span}, ${size});
        var low = neighbour;
        var high = min(neighbour + ${span}, ${size});
        while (low < high) {
          let middle = (low + high) / 2;
          if (goes_before(line, u32(${earlier("i - j + middle")}), own)) { low = middle + 1; } else { high = middle; }
        }
        let place = j - j % (2 * ${span}) + j % ${span} + low - neighbour;`;
    });
  }
  job.dispatch((shader) => {
    const kept = shader.uint("k", k);
    const main = `let line = i / ${kept};
      let j = i % ${kept};
      let own = ${shader.read("order", order)(`line * ${shader.uint("length", length)} + j`)};
      ${writeLines(shader, "values", values, along)("line", "j", readLines(shader, "x", x, along)("line", "u32(own)"))}
      ${writeLines(shader, "indices", indices, along)("line", "j", "own")}`;
    return forEach(shader, sizeOf(values.shape), main);
  });
}

export const ORDER: Kernels = { top_k: { run: topK, readsStrides: true } };
