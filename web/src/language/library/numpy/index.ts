// What arrays ask of NumPy, and the `np` that every program has.
import { fail } from "../../problem.ts";
import { findAttribute } from "../../python/attributes.ts";
import { OBJECT, type PyClass } from "../../python/classes.ts";
import { builtin } from "../../python/functions.ts";
import { Namespace, type Value } from "../../python/values.ts";
import { asTensor, DTYPES, type DType, nodeOf } from "../convert.ts";
import type { World } from "../world.ts";
import { numpyClass, ScalarClass } from "./dtypes.ts";
import { operations } from "./later.ts";
import { NdArray } from "./ndarray.ts";

/** What `np.set_printoptions` sets. `legacy` is NumPy 1, which TensorFlow 1 runs with. */
const DEFAULT_PRINTING = {
  precision: 8,
  lineWidth: 75,
  threshold: 1000,
  edgeItems: 3,
  suppress: false,
  legacy: false,
};
export type Printing = typeof DEFAULT_PRINTING;

/** The ops that `np` has had from the start, though NumPy has not. It gets no more. */
const PAGE_OPS =
  /^(reduce_|soft|sigmoid|log_s|arg_m|assign|random_[nu]|[ma]\w+_pool|sparse_|is_na)|^(([Pp]laceholder|[Vv]ariable|[Cc]onstant)|erf|cast|(leaky_)?relu|step|gelu|logsumexp|(layer_)?norm|normalize|conv2d|dropout|sharded_matmul|slice|gather|one_hot|(sum_to_)?shape_of|broadcast_like|group|stop_gradient|sub|mul|div|neg|clip_by_value)$/;

/** What is not in module.ts is in stdlib/_numpy.py, or else is an op of the page that NumPy lacks, such as relu. */
class NumpyModule extends Namespace {
  readonly #world: World;

  constructor(world: World) {
    super("np", () => (world.module("_np") as Namespace).members);
    this.#world = world;
  }

  override attribute(name: string): Value | undefined {
    if (this.members.has(name) || name.startsWith("_")) return this.members.get(name);
    const [rest, op] = [
      findAttribute(this.#world.module("_numpy"), name),
      PAGE_OPS.test(name) ? this.#world.ops.get(name) : undefined,
    ];
    if (rest === undefined && op) this.#world.note(`NumPy itself has no ${name}. This is the page's op.`);
    return rest ?? op;
  }
}

export class Numpy {
  readonly #world: World;
  readonly classes: Record<DType | "ndarray", PyClass>;
  readonly printing: Printing = { ...DEFAULT_PRINTING };
  readonly module: Namespace;
  #shared: Map<string, Value> | undefined;
  #methods: Map<string, Value> | undefined;

  constructor(world: World) {
    this.#world = world;
    const scalarClass = (dtype: DType) => {
      const convert = builtin(`${dtype}(value)`, (value) => world.wrap(asTensor(world.engine, value, dtype)));
      return [dtype, new ScalarClass(dtype, (args) => convert.call(args))];
    };
    this.classes = {
      ...Object.fromEntries(DTYPES.map(scalarClass)),
      ndarray: numpyClass("ndarray", [OBJECT], { recognizes: () => false }),
    };
    this.module = new NumpyModule(world);
  }

  /** The functions that the methods of arrays need. */
  get shared(): Map<string, Value> {
    this.#shared ??= operations().sharedFunctions(this.#world);
    return this.#shared;
  }

  get methods(): Map<string, Value> {
    this.#methods ??= operations().arrayMethods(this.#world, this.shared);
    return this.#methods;
  }

  property(array: NdArray, name: "T" | "flat"): Value {
    const { transpose, Flat } = operations();
    return name === "T" ? transpose(this.#world, array) : new Flat(this.#world, array);
  }

  getItem(array: NdArray, key: Value): Value {
    return operations().getItem(this.#world, array, key);
  }

  setItem(array: NdArray, key: Value, value: Value): void {
    if (nodeOf(key)) fail("An array cannot be changed at a place that a node gives.");
    array.write(...operations().cellsAt(this.#world, array, key), value);
  }

  operate(operator: string, operands: Value[]): Value | undefined {
    const result = operations().operate(this.#world, operator, operands);
    return result instanceof NdArray && operator !== "@" ? result.laidLike(operands) : result;
  }
}
