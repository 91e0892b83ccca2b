// Sorting, and the largest few.

import { toPlain } from "../library/convert.ts";
import { Outputs } from "../library/outputs.ts";
import { raise } from "../python/errors.ts";
import { listOf, type Value } from "../python/values.ts";
import type { Context, Table } from "./context.ts";

export function sortFunctions(tf: Context): Table {
  const sorting = (name: string) => (x: Value, axis: Value, direction: Value) => {
    if (![null, "ASCENDING", "DESCENDING"].includes(direction as string))
      raise("ValueError", "direction should be one of ASCENDING, DESCENDING");
    return tf.call(name, [x], toPlain(axis ?? -1n), { descending: direction === "DESCENDING" });
  };
  return {
    "sort sort(values, axis?, direction?)": sorting("sort"),
    "argsort argsort(values, axis?, direction?, stable?)": sorting("argSort"),
  };
}

/** Those of `tf.nn` and `tf.math`. */
export function topFunctions(tf: Context): Table {
  return {
    "top_k(input, k?, sorted?, name?)": (x, k) =>
      new Outputs(listOf(tf.op("top_k", [x], k ?? 1n)), ["values", "indices"], "TopKV2"),
    // A tie at the boundary counts as being in.
    "in_top_k/InTopKV2 in_top_k(predictions, targets, k)": (given, targets, k) => {
      const scores = tf.tensor(given);
      const own = tf.call("takeAlongAxis", [scores, tf.op("expand_dims", [targets], 1n)], 1);
      const better = tf.op("sum", [tf.op("cast", [tf.op("greater", [scores, own])], "int32")], 1n);
      return tf.op("logical_and", [
        tf.op("less", [better, k]),
        tf.op("is_finite", [tf.op("squeeze", [own], 1n)]),
      ]);
    },
  };
}
