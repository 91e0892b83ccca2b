// The page's control flow and transforms. Each calls the program's function once, to see what nodes it makes.
import type * as lg from "lazygrad";
import { fail } from "../problem.ts";
import { apply, builtin, functions } from "../python/functions.ts";
import {
  described,
  isNumeric,
  isTrue,
  listOf,
  Namespace,
  PyObject,
  sequenceOf,
  Tuple,
  type Value,
} from "../python/values.ts";
import { Bodies } from "./bodies.ts";
import { asTensor, isFloat, naturalDtype, nodeOf, toJs, toPlain } from "./convert.ts";
import type { World } from "./world.ts";

export function controlModule(world: World): Namespace {
  const { engine } = world;
  /** An array of floats joins the graph in the graph's float. */
  const operand = (leaf: Value) =>
    nodeOf(leaf) || isNumeric(leaf)
      ? toJs(leaf)
      : asTensor(engine, leaf, isFloat(naturalDtype(leaf)) ? engine.float : undefined);
  const bodies = new Bodies(world, operand);
  const holdsOnlyNumbers = (value: Value): boolean =>
    sequenceOf(value)?.every(holdsOnlyNumbers) ?? isNumeric(value);
  /** A list of plain numbers is one array, and not several operands. */
  const gathered = (value: Value) =>
    sequenceOf(value) && holdsOnlyNumbers(value) ? world.op("Constant", value) : value;
  /** `fn` as a function of nodes for the engine, and a way to give its results the form that `fn` gave them. */
  const traced = (fn: Value) => {
    let form: Value = null;
    const callback = bodies.builder((...nodes: lg.Node[]) => {
      form = apply(fn, ...nodes.map((node) => world.node(node)));
      return bodies.flat(form);
    });
    return { callback, formed: (nodes: lg.Node[]) => bodies.nested(form, nodes) };
  };
  const branch = (fn: Value) => () =>
    fn instanceof PyObject && fn.call
      ? (apply(fn) ?? fail("Each branch of cond must return a node."))
      : fail(`A branch of cond must be a function, such as a lambda, and this is ${described(fn)}.`);
  const matrix = (name: string) => (y: Value, x: Value) => world.wrap(engine.call(name, toJs(y), toJs(x)));
  return new Namespace(
    "lazygrad",
    functions({
      "cond(predicate, then_fn, else_fn)": (predicate, then, otherwise) =>
        bodies.cond(predicate, branch(then), branch(otherwise)),
      "scan(fn, state, xs, reverse?)": (fn, state, xs, reverse) => {
        const step = (before: Value, x: Value) => {
          const result = apply(fn, before, x);
          const pair = sequenceOf(result);
          return pair?.length === 2
            ? pair
            : fail(`The function of scan must return (state, y), not ${described(result)}. y may be None.`);
        };
        return new Tuple(bodies.scan(step, state, gathered(xs), isTrue(reverse), fn));
      },
      "while_loop(test_fn, body_fn, state, max_iterations?)": (test, body, state, most) =>
        bodies.whileLoop(
          (now) => apply(test, now),
          (now) => apply(body, now),
          state,
          toPlain(most),
          body,
        ),
      "jvp(y, xs, tangents)": (y, xs, tangents) => {
        const directions = (sequenceOf(xs) ? (sequenceOf(tangents) ?? [tangents]) : [tangents])
          .map(gathered)
          .map(operand);
        return world.wrap(engine.call("jvp", toJs(y), world.nodesOf(xs, "The xs"), directions));
      },
      "jacobian(y, x)": matrix("jacobian"),
      "hessian(y, x)": matrix("hessian"),
      "vmap(fn)": (fn) =>
        builtin("batched(*batches)", (batches) => {
          const { callback, formed } = traced(fn);
          const operands = listOf(batches).map(gathered).map(operand);
          return formed(engine.method(engine.call<object>("vmap", callback), "", ...operands));
        }),
      "recompute(fn, inputs)": (fn, inputs) => {
        const { callback, formed } = traced(fn);
        return formed(engine.call("recompute", callback, world.nodesOf(inputs, "The inputs")));
      },
    }),
  );
}
