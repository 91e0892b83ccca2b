// Control flow and transforms: the functions of the package that call a function of the program.

import type * as lg from "lazygrad";
import { fail } from "../problem.ts";
import { apply, type Builtin } from "../python/functions.ts";
import { PyFunction } from "../python/py-function.ts";
import { described, PyObject, sequenceOf, Tuple, type Value } from "../python/values.ts";
import { asTensor, isFloat, tensorOf, toJs, toPlain, withOptions } from "./convert.ts";
import { builtin } from "./spellings.ts";
import type { World } from "./world.ts";

/** As `toJs`, with arrays of floats in the graph's own float. */
function operandsOf(world: World, value: Value): unknown {
  const { engine } = world;
  if (isFloat(tensorOf(value)?.dtype)) return asTensor(engine, value, engine.float);
  return sequenceOf(value)?.map((item) => operandsOf(world, item)) ?? toJs(value);
}

/** `fn` as the package calls it. The parameter for its argument `h` is named `h_t`: h at step t. */
function bodyOf(world: World, fn: Value, what: string): (...args: (lg.Node | lg.Node[])[]) => unknown {
  if (!(fn instanceof PyObject && fn.call))
    fail(`${what} must be a function, such as a lambda, and this is ${described(fn)}.`);
  const { engine } = world;
  return engine.builder((...args) => {
    const names = fn instanceof PyFunction ? fn.parameters : [];
    args.forEach((arg, place) => {
      const stem = (names[place] ?? "value").replace(/_t$/, "");
      [arg].flat().forEach((node, index) => {
        if (node.kind !== "parameter" || engine.births.has(node)) return;
        engine.claim([node]);
        world.name(node, `${stem}${Array.isArray(arg) ? `_${index}` : ""}_t`, "listed");
      });
    });
    const { site, calls } = engine;
    const result = apply(fn, ...args.map((arg) => world.wrap(arg)));
    [engine.site, engine.calls] = [site, calls];
    return operandsOf(world, result);
  });
}

export function controlFunctions(world: World): Builtin[] {
  const call = (name: string, ...args: unknown[]) => world.wrap(world.engine.call(name, ...args));
  const operands = (value: Value) => operandsOf(world, value);
  return [
    builtin("cond(predicate, then_fn, else_fn)", (predicate, first, second) =>
      call(
        "cond",
        operands(predicate),
        ...[first, second].map((fn) => bodyOf(world, fn, "A branch of cond")),
      ),
    ),
    builtin("scan(fn, state, xs, reverse?)", (fn, state, xs, reverse) => {
      const args = [bodyOf(world, fn, "The fn of scan"), operands(state), operands(xs)];
      return new Tuple(call("scan", ...withOptions(args, { reverse: toPlain(reverse) })) as Value[]);
    }),
    builtin("while_loop(test_fn, body_fn, state, max_iterations?)", (test, body, state, most) => {
      const bodies = [test, body].map((fn) => bodyOf(world, fn, "The test or the body of while_loop"));
      return call(
        "whileLoop",
        ...withOptions([...bodies, operands(state)], { maxIterations: toPlain(most) }),
      );
    }),
    builtin("jvp(y, xs, tangents)", (y, xs, tangents) => call("jvp", toJs(y), toJs(xs), operands(tangents))),
    builtin("recompute(fn, inputs)", (fn, inputs) =>
      call("recompute", bodyOf(world, fn, "The fn of recompute"), toJs(inputs)),
    ),
  ];
}
