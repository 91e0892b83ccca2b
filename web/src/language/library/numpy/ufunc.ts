// What NumPy's elementwise functions can do beside being called: `out=`, `outer`, `reduce` and `add.at`.
import { fail } from "../../problem.ts";
import { spend } from "../../python/budget.ts";
import { apply, Builtin, builtin, callValue } from "../../python/functions.ts";
import { binary } from "../../python/operators.ts";
import type { Value } from "../../python/values.ts";
import type { World } from "../world.ts";
import { arrayOf, axisArgument } from "./arrays.ts";
import { cellsOf, rowMajor, stretched } from "./layout.ts";
import { NdArray } from "./ndarray.ts";
import { reshape } from "./shapes.ts";
import { cellsAt } from "./subscripts.ts";

const REDUCTIONS = new Map(Object.entries({ add: "sum", multiply: "prod", maximum: "max", minimum: "min" }));

export class Ufunc extends Builtin {
  readonly #world: World;
  readonly #module: Map<string, Value>;

  /** Wraps the function `name` of `module`. */
  constructor(world: World, name: string, module: Map<string, Value>) {
    const plain = module.get(name) ?? null;
    super(name, ({ positional, keywords }) => {
      const out = keywords.get("out") ?? null;
      const result = callValue(plain, {
        positional,
        keywords: new Map([...keywords].filter(([key]) => key !== "out")),
      });
      const isProduct = name === "dot" || name === "matmul";
      if (out === null) return result instanceof NdArray && !isProduct ? result.laidLike(positional) : result;
      return out instanceof NdArray && out.form === "array"
        ? out.receive(arrayOf(world, result))
        : fail("out must be an array.");
    });
    [this.#world, this.#module] = [world, module];
  }

  override attribute(name: string): Value | undefined {
    const [world, reduction] = [this.#world, this.#module.get(REDUCTIONS.get(this.name) ?? "")];
    if (name === "at" && this.name === "add") return addAt(world);
    if (name === "reduce" && reduction)
      return builtin("reduce(array, *axis, **named)", (x, rest, named) =>
        apply(reduction, x, axisArgument(rest, named, 0n)),
      );
    if (name !== "outer") return super.attribute(name);
    return builtin("outer(a, b)", (left, right) => {
      const [a, b] = [left, right].map((side) => arrayOf(world, side));
      return apply(this, reshape(world, a, [...a.shape, ...b.shape.map(() => 1)]), b);
    });
  }

  override repr(): string {
    return `<ufunc '${this.name === "abs" ? "absolute" : this.name}'>`;
  }

  override whyMissing(name: string): string {
    return `np.${this.name} has no ${name} here.`;
  }
}

/** `np.add.at`, which adds again where an index repeats. */
function addAt(world: World): Builtin {
  return builtin("at(a, indices, b)", (given, key, values) => {
    const x = arrayOf(world, given);
    const [cells, shape] = cellsAt(world, x, key);
    const terms = arrayOf(world, values, x.dtype);
    const spreadOut = cellsOf(
      stretched(rowMajor(terms.shape), shape) ?? fail("The values of np.add.at do not fit its indices."),
    );
    const [old, added] = [NdArray.of(world, x.read(cells, [cells.length])).elements(), terms.elements()];
    const totals = new Map<number, Value>();
    spend(cells.length);
    for (const [i, cell] of cells.entries())
      totals.set(cell, binary("+", totals.get(cell) ?? x.plain(old[i]), x.plain(added[spreadOut[i]])));
    x.write(Int32Array.from(totals.keys()), [totals.size], [...totals.values()]);
  });
}
