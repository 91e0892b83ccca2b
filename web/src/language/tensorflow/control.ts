// TensorFlow's control flow, in terms of the engine's cond, scan and whileLoop.
import { Bodies, mapLeaves } from "../library/bodies.ts";
import { nodeOf, toPlain } from "../library/convert.ts";
import { indexInto } from "../library/indexing.ts";
import { fail } from "../problem.ts";
import { Dict, pairsOf } from "../python/dicts.ts";
import { raise } from "../python/errors.ts";
import { apply } from "../python/functions.ts";
import { Slice } from "../python/ranges.ts";
import { isTrue, listOf, PyObject, sequenceOf, Tuple, textOf, type Value } from "../python/values.ts";
import type { Context, Table } from "./context.ts";

export function controlFunctions(tf: Context): Table {
  const { world } = tf;
  const bodies = new Bodies(world, (leaf) => {
    const { handle } = tf.tensor(leaf);
    return handle.dtype ? handle : fail("A branch or a loop's body must give tensors here, not operations.");
  });
  const tensors = (nest: Value) => mapLeaves(nest, (leaf) => tf.tensor(leaf));
  /** Names the results as TensorFlow does: "cond/Merge", "while/Exit_1". */
  const scoped = (name: Value, usual: string, exit: string, build: () => Value) => {
    const outer = tf.scope;
    tf.scope = `${tf.unique(textOf(name ?? usual))}/`;
    try {
      return mapLeaves(build(), (leaf) => tf.christen(leaf, exit));
    } finally {
      tf.scope = outer;
    }
  };
  const branch = (fn: Value, strict: Value) => () => {
    if (!(fn instanceof PyObject && fn.call))
      raise("TypeError", "Each branch must be callable, as a lambda is.");
    const result = apply(fn) ?? raise("ValueError", "Each branch of tf.cond must have a return value.");
    const items = sequenceOf(result);
    return items?.length === 1 && !isTrue(strict) ? items[0] : result;
  };
  const cond = (predicate: Value, then: () => Value, otherwise: () => Value) =>
    typeof predicate === "boolean"
      ? raise("TypeError", "pred must not be a Python bool")
      : bodies.cond(predicate, then, otherwise);
  const part = (x: Value, key: Value) => indexInto(world, x, tf.tensor(x).handle.shape, key);
  /** With no initializer, the element at the start is the first state. */
  const fold = (fn: Value, given: Value, initializer: Value, reverse: boolean, keepsAll: boolean) => {
    const all = tensors(given);
    const first = initializer ?? mapLeaves(all, (x) => part(x, reverse ? -1n : 0n));
    const rest =
      initializer === null
        ? mapLeaves(all, (x) => part(x, new Slice(reverse ? [null, -1n, null] : [1n, null, null])))
        : all;
    const step = (state: Value, x: Value) => {
      const next = tensors(apply(fn, state, x));
      return [next, keepsAll ? next : null];
    };
    const [last, states] = bodies.scan(step, first, rest, reverse, fn);
    if (!keepsAll || initializer !== null) return keepsAll ? states : last;
    const starts = bodies.flat(first);
    return mapLeaves(states, (later) => {
      const start = tf.op("expand_dims", [world.wrap(starts.shift())], 0n);
      return tf.op("concat", [reverse ? [later, start] : [start, later]], 0n);
    });
  };
  const LOOPING = "*, parallel_iterations?, swap_memory?, name?";
  return {
    "cond(pred, true_fn, false_fn, strict?, name?)": (predicate, then, otherwise, strict, name) =>
      scoped(name, "cond", "Merge", () => cond(predicate, branch(then, strict), branch(otherwise, strict))),
    "case(pred_fn_pairs, default?, exclusive?, *, name?)": (given, fallback, exclusive, name) => {
      if (given instanceof Dict || isTrue(exclusive))
        fail("tf.case takes a list of pairs here, and cannot check that they are exclusive.");
      if (fallback === null) fail("tf.case needs a default here.");
      const chain = pairsOf(given).reduceRight(
        (rest, [predicate, fn]) =>
          () =>
            cond(predicate, branch(fn, false), rest),
        branch(fallback, false),
      );
      return scoped(name, "case/cond", "Merge", chain);
    },
    [`while_loop(cond, body, loop_vars, ${LOOPING}, maximum_iterations?)`]: (
      test,
      body,
      state,
      _parallel,
      _swap,
      name,
      most,
    ) => {
      if (!sequenceOf(state)?.length)
        raise("ValueError", "loop_vars must be a list or a tuple that is not empty");
      if (nodeOf(most)) fail("maximum_iterations must be a plain number here.");
      let isTuple = false;
      const step = (now: Value) => {
        const next = apply(body, ...listOf(now));
        isTuple = next instanceof Tuple;
        if (
          most !== null &&
          sequenceOf(next) &&
          (listOf(state).length === 1 || isTuple !== state instanceof Tuple)
        )
          raise(
            "TypeError",
            "With maximum_iterations, the body must give a list for a list of loop_vars, a tuple for a tuple, and one tensor for one.",
          );
        return sequenceOf(next) ? next : [next];
      };
      const last = listOf(
        scoped(name, "while", "Exit", () =>
          bodies.whileLoop((now) => apply(test, ...listOf(now)), step, tensors(state), toPlain(most), null),
        ),
      );
      return last.length === 1 && nodeOf(last[0]) ? last[0] : isTuple ? new Tuple(last) : last;
    },
    [`scan(fn, elems, initializer?, ${LOOPING}, reverse?)`]: (
      fn,
      xs,
      initializer,
      _parallel,
      _swap,
      name,
      reverse,
    ) =>
      scoped(name, "scan", "TensorArrayStack/TensorArrayGatherV3", () =>
        fold(fn, xs, initializer, isTrue(reverse), true),
      ),
    [`foldl(fn, elems, initializer?, ${LOOPING})`]: (fn, xs, initializer) =>
      fold(fn, xs, initializer, false, false),
    [`foldr(fn, elems, initializer?, ${LOOPING})`]: (fn, xs, initializer) =>
      fold(fn, xs, initializer, true, false),
    [`map_fn(fn, elems, dtype?, ${LOOPING})`]: (fn, xs, dtype, _parallel, _swap, name) => {
      const step = (_: Value, x: Value) => {
        const y = tensors(apply(fn, x));
        const dtypes = (nest: Value) =>
          String(bodies.flat(nest).map((node) => nodeOf(world.wrap(node))?.dtype));
        if (dtype === null && dtypes(y) !== dtypes(x))
          raise("TypeError", "tf.map_fn needs dtype when fn gives other dtypes than elems has");
        return [null, y];
      };
      return scoped(
        name,
        "map",
        "TensorArrayStack/TensorArrayGatherV3",
        () => bodies.scan(step, null, tensors(xs), false, null)[1],
      );
    },
  };
}
