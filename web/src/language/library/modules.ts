// Puts the library together: the global names and the modules that a program may import.
import { fail } from "../problem.ts";
import { MATH, pythonBuiltins } from "../python/builtins.ts";
import { Builtin, builtin, byName, callValue } from "../python/functions.ts";
import { procedure } from "../python/methods.ts";
import { type Arguments, listOf, Namespace, type Value } from "../python/values.ts";
import { nodeOf, tensorOf } from "./convert.ts";
import { defineOpFunction, operationClass } from "./custom-ops.ts";
import { graphFunctions, sparseAndShardFunctions } from "./graphs.ts";
import { arrayMakers, arrayMethods, dtypeNames, numpyModule } from "./numpy.ts";
import { opFunctions } from "./ops.ts";
import { gradientFunctions, optimizers } from "./training.ts";
import type { World } from "./world.ts";

export interface Library {
  globals: Map<string, Value>;
  module(name: string): Value;
}

/** Whether `sum`, `max` and the like mean the op here, and not Python's function of that name. */
function meansOp(name: string, { positional, keywords }: Arguments): boolean {
  const [first] = positional;
  if (first === undefined) return keywords.size > 0;
  if (name === "abs" || name === "pow") return positional.some((value) => nodeOf(value) ?? tensorOf(value));
  return Boolean(nodeOf(first)) || (tensorOf(first)?.rank ?? 0) > 0 || keywords.has("axis");
}

/** What TensorFlow 1 programs say beyond the course's library. */
function tensorflowSpellings(world: World, core: Map<string, Value>): [string, Value][] {
  const same = (name: string) => core.get(name) ?? null;
  const random = {
    normal: same("random_normal"),
    uniform: same("random_uniform"),
    set_seed: same("set_random_seed"),
  };
  const idle = ["global_variables_initializer", "disable_v2_behavior", "disable_eager_execution"];
  return [
    ...dtypeNames(world),
    ...byName(idle.map((name) => procedure(`${name}()`, () => {}))),
    ["get_default_graph", same("default_graph")],
    ["variable_scope", same("name_scope")],
    ["InteractiveSession", same("Session")],
    ["shape", same("shape_of")],
    ["max_pool", same("max_pool2d")],
    ["avg_pool", same("avg_pool2d")],
    ["random", new Namespace("tf.random", Object.entries(random))],
  ];
}

function graphModule(name: string, members: [string, Value][]): Namespace {
  const module = new Namespace(name, members);
  for (const part of ["nn", "train", "math", "compat", "v1"]) module.members.set(part, module);
  return module;
}

export function createLibrary(world: World, write: (text: string) => void): Library {
  const ops = opFunctions(world);
  for (const [name, method] of [...ops, ...byName(arrayMethods(world))]) world.methods.set(name, method);
  const listed = (name: string, op: string) =>
    builtin(`${name}(inputs, name?)`, (inputs, label) =>
      callValue(ops.get(op) ?? null, {
        positional: op === "group" ? [inputs] : listOf(inputs),
        keywords: new Map([["name", label]]),
      }),
    );
  const core = new Map<string, Value>([
    ...ops,
    ...byName([...arrayMakers(world, () => world.engine.settings.dtype), ...graphFunctions(world)]),
    ...byName([...gradientFunctions(world), ...optimizers(world), ...sparseAndShardFunctions(world)]),
    ...byName([defineOpFunction(world), listed("Group", "group"), listed("AssignSub", "assign_sub")]),
    ["Operation", operationClass(world)],
  ]);
  const members = [...core, ...tensorflowSpellings(world, core)];
  const course = graphModule("mini_tf", members);
  // TensorFlow's reduce_sum drops the axis that the course's keeps.
  const tensorflow = graphModule("tensorflow", [...members, ["reduce_sum", core.get("sum") ?? null]]);
  const numpy = numpyModule(world, ops);
  const modules = new Map<string, Value>(
    Object.entries({ numpy, math: MATH, mini_tf: course, lazygrad: course, tensorflow }),
  );
  modules.set(
    "__future__",
    new Namespace(
      "__future__",
      ["annotations", "division", "print_function"].map((name) => [name, null]),
    ),
  );

  const python = pythonBuiltins(write);
  const globals = new Map<string, Value>([
    ...python,
    ...core,
    ...Object.entries({ np: numpy, numpy, math: MATH }),
  ]);
  for (const name of ["tf", "mini_tf", "lg", "lazygrad"]) globals.set(name, course);
  for (const [name, own] of python) {
    const op = ops.get(name);
    if (op) globals.set(name, new Builtin(name, (args) => callValue(meansOp(name, args) ? op : own, args)));
  }
  return {
    globals,
    module: (name) =>
      modules.get(name) ??
      fail(`${name} cannot be imported here. There are numpy, math, mini_tf and tensorflow.`),
  };
}
