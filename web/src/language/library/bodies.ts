// Control flow for functions written in Python, whose states and results may be nested in lists, tuples and dicts.
// The engine takes flat lists of nodes, so a nest is taken apart on the way in and put together on the way out.
import type * as lg from "lazygrad";
import { spend } from "../python/budget.ts";
import { Dict } from "../python/dicts.ts";
import { raise } from "../python/errors.ts";
import { apply } from "../python/functions.ts";
import { Instance } from "../python/instances.ts";
import { PyFunction } from "../python/py-function.ts";
import { sequenceOf, Tuple, type Value } from "../python/values.ts";
import { withOptions } from "./convert.ts";
import type { World } from "./world.ts";

/** The leaves of `nest`, in the order of those of `like`, which it must match. Lists and tuples match each other. */
function leavesOf(nest: Value, like: Value, what: string): Value[] {
  spend(1);
  const [items, wanted] = [nest, like].map(sequenceOf);
  if (items && items.length === wanted?.length)
    return items.flatMap((item, i) => leavesOf(item, wanted[i], what));
  if (nest instanceof Dict && like instanceof Dict && nest.length() === like.length())
    return like.entries().flatMap(([key, item]) => leavesOf(nest.get(key) ?? null, item, what));
  if (items || wanted || nest instanceof Dict || like instanceof Dict || (nest === null) !== (like === null))
    raise("ValueError", `${what} must have the same lists, tuples and dicts.`);
  return nest === null ? [] : [nest];
}

/** `nest` with each leaf replaced. */
export function mapLeaves(nest: Value, replace: (leaf: Value) => Value): Value {
  spend(1);
  if (nest instanceof Dict)
    return new Dict(nest.entries().map(([key, item]) => [key, mapLeaves(item, replace)]));
  const items = sequenceOf(nest)?.map((item) => mapLeaves(item, replace));
  if (!items) return nest === null ? null : replace(nest);
  if (nest instanceof Instance && nest.attribute("_fields")) return apply(nest.madeBy, ...items);
  return nest instanceof Tuple ? new Tuple(items) : items;
}

export class Bodies {
  readonly #world: World;
  readonly #named = new Set<lg.Node>();
  readonly #operand: (leaf: Value) => unknown;

  /** `operand` gives a leaf as the engine takes it, and so decides the dtype of plain numbers. */
  constructor(world: World, operand: (leaf: Value) => unknown) {
    [this.#world, this.#operand] = [world, operand];
  }

  flat(nest: Value, like = nest, what = ""): unknown[] {
    return leavesOf(nest, like, what).map(this.#operand);
  }

  nested(like: Value, nodes: lg.Node[]): Value {
    let next = 0;
    return mapLeaves(like, () => this.#world.node(nodes[next++]));
  }

  /** Names the parameters for argument `place` of `fn`. That for an argument `h` is `h_t`: h at step t. */
  #received(fn: Value, place: number, like: Value, nodes: lg.Node[]): Value {
    const stem = ((fn instanceof PyFunction && fn.parameters[place]) || "value").replace(/_t$/, "");
    this.#world.engine.claim(nodes);
    for (const [i, node] of nodes.entries())
      if (!this.#named.has(node))
        this.#world.name(node, `${stem}${nodes.length > 1 ? `_${i}` : ""}_t`, "listed");
    for (const node of nodes) this.#named.add(node);
    return this.nested(like, nodes);
  }

  /** `body` as the package calls it. What the package makes afterwards belongs to the line of the call. */
  builder<Args extends unknown[]>(body: (...args: Args) => unknown): (...args: Args) => unknown {
    const { engine } = this.#world;
    return engine.builder((...args: Args) => {
      const { site, calls } = engine;
      const result = body(...args);
      [engine.site, engine.calls] = [site, calls];
      return result;
    });
  }

  cond(predicate: Value, then: () => Value, otherwise: () => Value): Value {
    const { engine } = this.#world;
    let form: Value = null;
    const first = this.builder(() => {
      form = then();
      return this.flat(form);
    });
    const second = this.builder(() => this.flat(otherwise(), form, "The results of the two branches"));
    const results = engine.call<lg.Node[]>("cond", this.#operand(predicate), first, second);
    return this.nested(form, results);
  }

  /** Here and in `whileLoop`, `fn` is the function that the program wrote, whose arguments name the parameters. */
  scan(
    step: (state: Value, x: Value) => Value[],
    state: Value,
    xs: Value,
    reverse: boolean,
    fn: Value,
  ): [last: Value, ys: Value] {
    const { engine } = this.#world;
    let y: Value = null;
    const body = this.builder((before: lg.Node[], slices: lg.Node[]) => {
      const pair = step(this.#received(fn, 0, state, before), this.#received(fn, 1, xs, slices));
      y = pair[1];
      return [this.flat(pair[0], state, "A state and the next"), this.flat(y)];
    });
    const args = withOptions([body, this.flat(state), this.flat(xs)], { reverse: reverse || null });
    const [last, ys] = engine.call<lg.Node[][]>("scan", ...args);
    return [this.nested(state, last), this.nested(y, ys)];
  }

  whileLoop(
    test: (state: Value) => Value,
    step: (state: Value) => Value,
    state: Value,
    most: unknown,
    fn: Value,
  ): Value {
    const { engine } = this.#world;
    const args = [
      this.builder((nodes: lg.Node[]) => this.#operand(test(this.#received(fn, 0, state, nodes)))),
      this.builder((nodes: lg.Node[]) =>
        this.flat(step(this.nested(state, nodes)), state, "A state and the next"),
      ),
      this.flat(state),
    ];
    return this.nested(state, engine.call("whileLoop", ...withOptions(args, { maxIterations: most })));
  }
}
