// The numpy module. It is downloaded on first use: without it, arrays still have their methods and operators.
import { fail } from "../../problem.ts";
import { pairsOf } from "../../python/dicts.ts";
import { raise } from "../../python/errors.ts";
import { type Body, callValue, functions } from "../../python/functions.ts";
import { binary } from "../../python/operators.ts";
import { floatOf, isTrue, Namespace, textOf, type Value } from "../../python/values.ts";
import { asTensor, NUMPY_DEFAULTS } from "../convert.ts";
import type { World } from "../world.ts";
import { arrayOf, numpyDtype, whole } from "./arrays.ts";
import { basicMakers } from "./basic-makers.ts";
import { ABSTRACT_CLASSES, DTypeValue } from "./dtypes.ts";
import { elementwise } from "./elementwise.ts";
import { numpyMakers } from "./makers.ts";
import { randomModule } from "./random.ts";
import { norm, tensorProducts } from "./tensor-products.ts";
import { Ufunc } from "./ufunc.ts";
import { walkers } from "./walkers.ts";

const LIMITS = {
  float32: { eps: 2 ** -23, max: 3.4028234663852886e38, min: -3.4028234663852886e38, tiny: 2 ** -126 },
  float64: { eps: Number.EPSILON, max: Number.MAX_VALUE, min: -Number.MAX_VALUE, tiny: 2 ** -1022 },
};

const ALIASES = { absolute: "abs", true_divide: "divide", mod: "remainder", pow: "power" };

function settings(world: World): Record<string, Body> {
  const { classes, printing } = world.numpy;
  const stated = (dtype: Value) => numpyDtype(dtype) ?? "float64";
  const quiet = (options: Value) => {
    if (pairsOf(options).some(([, action]) => action === "raise"))
      fail("The playground's NumPy cannot raise on a floating-point fault.");
  };
  return {
    "dtype(dtype)": (dtype) => new DTypeValue(classes[stated(dtype)]),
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
      if (precision !== null) printing.precision = Math.min(Math.max(whole(precision), 0), 100);
      if (threshold !== null) printing.threshold = floatOf(threshold);
      if (edge !== null) printing.edgeItems = Math.max(whole(edge), 1);
      if (width !== null) printing.lineWidth = floatOf(width);
      if (suppress !== null) printing.suppress = isTrue(suppress);
    },
  };
}

function assertions(world: World, members: Map<string, Value>): Record<string, Body> {
  const call = (name: string, ...positional: Value[]) =>
    callValue(members.get(name) ?? null, { positional, keywords: new Map() });
  const check = (actual: Value, desired: Value, relative: Value, absolute: Value, note: Value) => {
    const [a, b] = [actual, desired].map((x) => arrayOf(world, x));
    const alike = a.rank === 0 || b.rank === 0 || String(a.shape) === String(b.shape);
    const agree = () =>
      binary("|", call("isclose", a, b, relative, absolute), binary("&", call("isnan", a), call("isnan", b)));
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

export function numpyModule(world: World): Namespace {
  const { classes, shared } = world.numpy;
  const basic = basicMakers(world, NUMPY_DEFAULTS);
  const ufuncs = functions(elementwise(world));
  const members = new Map<string, Value>([
    ...[basic, numpyMakers(world, basic)].flatMap((table) => functions(table)),
    ...shared,
    ...[tensorProducts(world), walkers(world), settings(world)].flatMap((table) => functions(table)),
    ...Object.entries({ ...classes, bool_: classes.bool, int_: classes.int64, double: classes.float64 }),
    ...ABSTRACT_CLASSES.map((each): [string, Value] => [each.name, each]),
    ...Object.entries({ pi: Math.PI, e: Math.E, inf: Infinity, nan: Number.NaN, newaxis: null }),
    ["random", randomModule(world)],
    ["_norm", norm(world)],
  ]);
  for (const [name] of [...ufuncs, ["dot"]]) members.set(name, new Ufunc(world, name, members));
  for (const [alias, name] of Object.entries(ALIASES)) members.set(alias, members.get(name) ?? null);
  members.set("testing", new Namespace("np.testing", functions(assertions(world, members))));
  members.set(
    "__all__",
    [...members.keys()].filter((name) => name !== "tensor" && name !== "_norm").concat("linalg"),
  );
  return new Namespace("np", members);
}
