// Random tensors. Their distributions and seeding are TensorFlow's; the numbers drawn are the engine's.
import type * as lg from "lazygrad";
import { type DType, isFloat, nodeOf, toPlain, withOptions } from "../library/convert.ts";
import type { NodeValue } from "../library/node-value.ts";
import { fail } from "../problem.ts";
import { raise } from "../python/errors.ts";
import { getItem } from "../python/items.ts";
import { floatOf, integerOf, isNumeric, type Value } from "../python/values.ts";
import { type Context, stated, type Table } from "./context.ts";

export class Randomness {
  readonly #tf: Context;
  /** Nodes whose draws start afresh in each session. */
  readonly seeded = new Set<lg.Node>();
  /** The seed of each graph that has one, and whether the engine's graph was made with it. */
  readonly #graphSeeds = new Map<lg.Graph, { seed: number; native: boolean }>();

  constructor(tf: Context) {
    this.#tf = tf;
  }

  #setSeed(given: Value): void {
    const { engine } = this.#tf.world;
    const seed = Number(integerOf(given));
    const native = engine.graph.nodes.length === 0 && !this.#tf.heldGraphs.has(engine.graph);
    if (native) engine.resetGraph({ ...engine.settings, seed });
    this.#graphSeeds.set(engine.graph, { seed, native });
  }

  /** Makes a random node with the engine's seed for it, if it needs one. */
  #drawing(seed: Value, make: (seed: number | undefined) => lg.Node): NodeValue {
    const { world } = this.#tf;
    const graph = this.#graphSeeds.get(world.engine.graph);
    const derived =
      graph?.native === false ? (Math.abs(graph.seed) * 100_003 + this.seeded.size) % 2 ** 31 : undefined;
    const before = world.engine.births.size;
    const node = make(seed === null ? derived : Math.abs(Number(integerOf(seed))));
    if (graph || seed !== null) this.#noteSeeded(node, before);
    return world.node(node);
  }

  /** Finds the random nodes among those that were made for `node`, which are the births from `first` on. */
  #noteSeeded(node: lg.Node, first: number): void {
    if ((this.#tf.world.engine.births.get(node)?.order ?? -1) < first) return;
    if (node.kind.startsWith("random")) this.seeded.add(node);
    for (const input of node.inputs) this.#noteSeeded(input, first);
  }

  #source(name: string, shape: Value, options: object, dtype: DType, seed: Value): NodeValue {
    const { engine } = this.#tf.world;
    return this.#drawing(seed, (own) =>
      engine.call(
        name,
        ...withOptions([toPlain(shape)], {
          ...options,
          seed: own,
          dtype: dtype === engine.settings.dtype ? null : dtype,
        }),
      ),
    );
  }

  normal(
    shape: Value,
    mean: Value,
    deviation: Value,
    dtype: DType,
    seed: Value,
    source = "randomNormal",
  ): NodeValue {
    const tf = this.#tf;
    if (!nodeOf(mean) && !nodeOf(deviation))
      return this.#source(
        source,
        shape,
        { mean: floatOf(mean ?? 0), std: floatOf(deviation ?? 1) },
        dtype,
        seed,
      );
    return tf.apply(
      "+",
      tf.apply("*", this.normal(shape, null, null, dtype, seed, source), deviation ?? 1),
      mean ?? 0,
    );
  }

  uniform(shape: Value, low: Value, high: Value, dtype: DType, seed: Value): NodeValue {
    const tf = this.#tf;
    if (nodeOf(low) || nodeOf(high)) fail("tf.random_uniform needs plain numbers as its bounds here.");
    if (isFloat(dtype))
      return this.#source(
        "randomUniform",
        shape,
        { low: floatOf(low ?? 0), high: floatOf(high ?? 1) },
        dtype,
        seed,
      );
    if (high === null) raise("ValueError", `Must specify maxval for integer dtype tf.${dtype}`);
    return tf.op("cast", [tf.op("floor", [this.uniform(shape, low, high, "float64", seed)])], dtype);
  }

  truncated(shape: Value, mean: Value, deviation: Value, dtype: DType, seed: Value): NodeValue {
    const draw = () => this.normal(shape, mean, deviation, dtype, seed, "truncatedNormal");
    return this.#tf.world.box("truncated_normal", draw);
  }

  dropout(given: Value, rate: Value, seed: Value): NodeValue {
    const x = this.#tf.tensor(given).handle;
    if (isNumeric(rate) && !(Number(rate) >= 0 && Number(rate) < 1))
      raise("ValueError", "Dropout must keep a share above 0 and at most 1.");
    return this.#drawing(seed, (own) =>
      this.#tf.world.engine.call(
        "dropout",
        ...withOptions([x, nodeOf(rate) ?? floatOf(rate)], { seed: own }),
      ),
    );
  }

  #classes(given: Value, count: Value, dtype: Value, seed: Value): NodeValue {
    const tf = this.#tf;
    const logits = tf.tensor(given);
    if (tf.rankOf(logits) !== 2) raise("ValueError", "logits must have the shape [batch_size, num_classes]");
    const rows = tf.call("tile", [tf.op("expand_dims", [logits], 1n)], [1, toPlain(count), 1]).handle;
    const drawn = this.#drawing(seed, (own) =>
      tf.world.engine.call("randomCategorical", ...withOptions([rows], { seed: own })),
    );
    return tf.op("cast", [drawn], stated(dtype) ?? "int64");
  }

  /** Under the names that `tf.random` gives them. */
  functions(): Table {
    const float = (dtype: Value) => stated(dtype) ?? "float32";
    return {
      "random_normal normal(shape, mean?, stddev?, dtype?, seed?)": (shape, mean, deviation, dtype, seed) =>
        this.normal(shape, mean, deviation, float(dtype), seed),
      "random_uniform uniform(shape, minval?, maxval?, dtype?, seed?)": (shape, low, high, dtype, seed) =>
        this.uniform(shape, low, high, float(dtype), seed),
      "truncated_normal truncated_normal(shape, mean?, stddev?, dtype?, seed?)": (
        shape,
        mean,
        deviation,
        dtype,
        seed,
      ) => this.truncated(shape, mean, deviation, float(dtype), seed),
      "categorical categorical(logits, num_samples, dtype?, seed?)": (logits, count, dtype, seed) =>
        this.#classes(logits, count, dtype, seed),
      "multinomial multinomial(logits, num_samples, seed?, name?, output_dtype?)": (
        logits,
        count,
        seed,
        dtype,
      ) => this.#classes(logits, count, dtype, seed),
      "RandomShuffle shuffle(value, seed?)": (value, seed) => {
        const [tf, x] = [this.#tf, this.#tf.tensor(value)];
        const keys = this.uniform(
          [tf.tensor(getItem(tf.op("shape_of", [x]), 0n))],
          null,
          null,
          "float64",
          seed,
        );
        return tf.world.op("gather", x, tf.call("argSort", [keys]));
      },
      "set_random_seed(seed)": (seed) => this.#setSeed(seed),
    };
  }
}
