// The numpy module, and what its arrays ask of it.
import { fail } from "../../problem.ts";
import { findAttribute } from "../../python/attributes.ts";
import { OBJECT, type PyClass } from "../../python/classes.ts";
import { pairsOf } from "../../python/dicts.ts";
import { raise } from "../../python/errors.ts";
import { type Body, builtin, callValue, functions } from "../../python/functions.ts";
import { binary } from "../../python/operators.ts";
import { floatOf, isTrue, Namespace, textOf, type Value } from "../../python/values.ts";
import { asTensor, DTYPES, type DType, NUMPY_DEFAULTS, nodeOf } from "../convert.ts";
import type { World } from "../world.ts";
import { arrayOf, numpyDtype, whole } from "./arrays.ts";
import { ABSTRACT_CLASSES, DTypeValue, numpyClass, ScalarClass } from "./dtypes.ts";
import { elementwise, operate } from "./elementwise.ts";
import { basicMakers, numpyMakers } from "./makers.ts";
import { arrayMethods, Flat, walkers } from "./methods.ts";
import type { NdArray } from "./ndarray.ts";
import { norm, products } from "./products.ts";
import { randomModule } from "./random.ts";
import { reductions } from "./reductions.ts";
import { shapes, transpose } from "./shapes.ts";
import { cellsAt, getItem } from "./subscripts.ts";
import { DEFAULT_PRINTING, type Printing } from "./text.ts";
import { Ufunc } from "./ufunc.ts";

const LIMITS = {
  float32: { eps: 2 ** -23, max: 3.4028234663852886e38, min: -3.4028234663852886e38, tiny: 2 ** -126 },
  float64: { eps: Number.EPSILON, max: Number.MAX_VALUE, min: -Number.MAX_VALUE, tiny: 2 ** -1022 },
};

/** The ops that `np` has had from the start, though NumPy has not. It gets no more. */
const PAGE_OPS =
  /^(reduce_|soft|sigmoid|log_s|arg_m|assign|random_[nu]|[ma]\w+_pool|sparse_|is_na)|^(([Pp]laceholder|[Vv]ariable|[Cc]onstant)|erf|cast|(leaky_)?relu|step|gelu|logsumexp|(layer_)?norm|normalize|conv2d|dropout|sharded_matmul|slice|gather|one_hot|(sum_to_)?shape_of|broadcast_like|group|stop_gradient|sub|mul|div|neg|clip_by_value)$/;

/** What is not built in is in stdlib/_numpy.py, or else is an op of the page that NumPy lacks, such as relu. */
class NumpyModule extends Namespace {
  readonly #world: World;

  constructor(world: World, members: Map<string, Value>) {
    super("np", members);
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
  readonly methods: Map<string, Value>;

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
    const basic = basicMakers(world, NUMPY_DEFAULTS);
    const tables = [
      basic,
      numpyMakers(world, basic),
      elementwise(world),
      reductions(world),
      shapes(world),
      products(world),
      walkers(world),
    ];
    const members = new Map<string, Value>([
      ...[...tables, this.#settings()].flatMap((table) => functions(table)),
      ...Object.entries({
        ...this.classes,
        bool_: this.classes.bool,
        int_: this.classes.int64,
        double: this.classes.float64,
      }),
      ...ABSTRACT_CLASSES.map((each): [string, Value] => [each.name, each]),
      ...Object.entries({ pi: Math.PI, e: Math.E, inf: Infinity, nan: Number.NaN, newaxis: null }),
      ["random", randomModule(world)],
      ["_norm", norm(world)],
    ]);
    for (const [name] of [...functions(elementwise(world)), ["dot"]])
      members.set(name, new Ufunc(world, name, members));
    members.set("testing", new Namespace("np.testing", functions(this.#assertions(members))));
    members.set(
      "__all__",
      [...members.keys()].filter((name) => name !== "tensor" && name !== "_norm").concat("linalg"),
    );
    this.module = new NumpyModule(world, members);
    this.methods = arrayMethods(world, members);
  }

  #settings(): Record<string, Body> {
    const world = this.#world;
    const stated = (dtype: Value) => numpyDtype(dtype) ?? "float64";
    const quiet = (options: Value) => {
      if (pairsOf(options).some(([, action]) => action === "raise"))
        fail("The playground's NumPy cannot raise on a floating-point fault.");
    };
    return {
      "dtype(dtype)": (dtype) => new DTypeValue(this.classes[stated(dtype)]),
      "finfo(dtype)": (given) => {
        const dtype = stated(given);
        const limits =
          dtype === "float32" || dtype === "float64"
            ? LIMITS[dtype]
            : raise("ValueError", `data type ${dtype} not inexact`);
        return new Namespace(
          "finfo",
          Object.entries(limits).map(([name, x]) => [name, world.wrap(asTensor(world.engine, x, dtype))]),
        );
      },
      "seterr(**actions)": quiet,
      "errstate(**actions)": (options) => {
        quiet(options);
        return Object.assign(new Namespace("errstate"), { within: (body: () => void) => body() });
      },
      "set_printoptions(precision?, threshold?, edgeitems?, linewidth?, suppress?)": (
        precision,
        threshold,
        edge,
        width,
        suppress,
      ) => {
        const { printing } = this;
        if (precision !== null) printing.precision = Math.min(Math.max(whole(precision), 0), 100);
        if (threshold !== null) printing.threshold = floatOf(threshold);
        if (edge !== null) printing.edgeItems = Math.max(whole(edge), 1);
        if (width !== null) printing.lineWidth = floatOf(width);
        if (suppress !== null) printing.suppress = isTrue(suppress);
      },
    };
  }

  #assertions(members: Map<string, Value>): Record<string, Body> {
    const call = (name: string, ...positional: Value[]) =>
      callValue(members.get(name) ?? null, { positional, keywords: new Map() });
    const check = (actual: Value, desired: Value, relative: Value, absolute: Value, note: Value) => {
      const [a, b] = [actual, desired].map((x) => arrayOf(this.#world, x));
      const alike = a.rank === 0 || b.rank === 0 || String(a.shape) === String(b.shape);
      const agree = () =>
        binary(
          "|",
          call("isclose", a, b, relative, absolute),
          binary("&", call("isnan", a), call("isnan", b)),
        );
      if (!alike || !isTrue(call("all", agree())))
        raise("AssertionError", `The arrays differ. ${textOf(note ?? "")}\n${a.repr()}\n${b.repr()}`);
    };
    return {
      "assert_allclose(actual, desired, rtol?, atol?, *, err_msg?)": (a, b, relative, absolute, note) =>
        check(a, b, relative ?? 1e-7, absolute ?? 0, note),
      "assert_equal(actual, desired, err_msg?)": (a, b, note) => check(a, b, 0, 0, note),
      "assert_array_equal(actual, desired, err_msg?)": (a, b, note) => check(a, b, 0, 0, note),
      ...Object.fromEntries(
        Object.entries({ assert_almost_equal: 7n, assert_array_almost_equal: 6n }).map(
          ([name, places]): [string, Body] => [
            `${name}(actual, desired, decimal?, err_msg?)`,
            (a, b, decimal, note) => check(a, b, 0, 1.5 * 10 ** -whole(decimal ?? places), note),
          ],
        ),
      ),
    };
  }

  property(array: NdArray, name: "T" | "flat"): Value {
    return name === "T" ? transpose(this.#world, array) : new Flat(this.#world, array);
  }

  getItem(array: NdArray, key: Value): Value {
    return getItem(this.#world, array, key);
  }

  setItem(array: NdArray, key: Value, value: Value): void {
    if (nodeOf(key)) fail("An array cannot be changed at a place that a node gives.");
    array.write(...cellsAt(this.#world, array, key), value);
  }

  operate(operator: string, operands: Value[]): Value | undefined {
    return operate(this.#world, operator, operands);
  }
}
