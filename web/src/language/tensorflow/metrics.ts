// tf.metrics: running means, kept in local variables.
import { fail } from "../problem.ts";
import { Tuple, type Value } from "../python/values.ts";
import type { Context, Table } from "./context.ts";
import type { Variables } from "./variables.ts";

export function metricFunctions(tf: Context, variables: Variables): Table {
  /** The mean so far, and the node that first takes `values` into it. */
  const mean = (values: Value) => {
    const floats = tf.op("cast", [values], "float32");
    const [total, count] = ["total", "count"].map((name) => variables.local(name));
    const ratio = (sum: Value, size: Value) => tf.op("divide", [sum, tf.op("maximum", [size, 1])]);
    const added = (variable: Value, terms: Value) => tf.op("assign_add", [variable, tf.op("sum", [terms])]);
    const update = ratio(added(total, floats), added(count, tf.op("ones_like", [floats])));
    return new Tuple([ratio(total, count), update]);
  };
  return {
    "mean(values)": (values) => tf.within("mean", () => mean(values)),
    "accuracy(labels, predictions)": (labels, predictions) =>
      tf.within("accuracy", () => {
        const wanted = tf.tensor(labels);
        const given = tf.op("cast", [predictions], wanted.handle.dtype);
        if (tf.rankOf(wanted) !== tf.rankOf(given))
          fail("tf.metrics.accuracy needs labels and predictions of one rank here.");
        return mean(tf.op("equal", tf.sameShaped([wanted, given], "accuracy")));
      }),
  };
}
