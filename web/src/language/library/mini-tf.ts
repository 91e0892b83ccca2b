// mini_tf is a one-file NumPy model of TensorFlow 1 that is used in teaching; docs/language.md describes it.
// Importing it gives the page's nodes that library's meanings.
import * as lg from "lazygrad";
import { resolveKeyword } from "../catalogue.ts";
import { fail } from "../problem.ts";
import { OBJECT, PyClass } from "../python/classes.ts";
import { type Body, callValue, functions } from "../python/functions.ts";
import { listOf, Namespace, sequenceOf, textOf, type Value } from "../python/values.ts";
import { nodeOf, withOptions } from "./convert.ts";
import { guarded } from "./custom-ops.ts";
import type { NodeValue } from "./node-value.ts";
import type { World } from "./world.ts";

/** mini_tf's class for each kind of op. */
const CLASS_NAMES = {
  ...{
    add: "Add",
    multiply: "Multiply",
    matmul: "MatMul",
    negative: "Negative",
    sigmoid: "Sigmoid",
    log: "Log",
  },
  ...{
    reciprocal: "Reciprocal",
    relu: "Relu",
    step: "Step",
    reduce_sum: "ReduceSum",
    transpose: "Transpose",
  },
  ...{
    sum_to_shape: "SumToShapeOf",
    broadcast_like: "BroadcastLike",
    assign_sub: "AssignSub",
    group: "Group",
  },
};
const SOURCES = new Map(
  Object.entries({ placeholder: "Placeholder", variable: "Variable", constant: "Constant" }),
);

type Rule = (g: lg.Node, node: lg.Node) => unknown[];

/**
 * A product with mini_tf's gradient, which takes both sides for matrices. Where a rank is not known, the
 * engine's gradient allows for vectors and batches too, with nodes that mini_tf's counts do not have.
 */
function matrixProduct(world: World): object {
  const { engine } = world;
  const define = <Inputs extends lg.Tensor[]>(
    product: (...inputs: Inputs) => unknown,
    rule: Rule,
    shape?: unknown,
  ) => {
    const forward = guarded(world, product);
    const op = engine.call<object>(
      "defineOp",
      ...withOptions([], { name: "matmul", forward, gradient: guarded(world, rule), shape }),
    );
    engine.journal?.label(op, "matmul");
    engine.journal?.rehearse(forward, () =>
      forward(...(Array.from({ length: product.length }, () => lg.ones([1, 1])) as Inputs)),
    );
    return op;
  };
  const [times, turned] = ["matmul", "transpose"].map(
    (name) =>
      (...args: unknown[]) =>
        engine.call(name, ...args),
  );
  // Its first input lends it a shape, which saves the node that would check the gradient's.
  const shaped = define(
    (_like: lg.Tensor, a: lg.Tensor, b: lg.Tensor) => times(a, b),
    (g, { inputs: [, a, b] }) => [null, times(g, turned(b)), times(turned(a), g)],
  );
  const shape = (a: number[], b: number[]) => lg.matmul(lg.zeros(a), lg.zeros(b)).shape;
  engine.journal?.shapeRules.set(shape, "(a, b) => lg.matmul(lg.zeros(a), lg.zeros(b)).shape");
  return define(
    (a: lg.Tensor, b: lg.Tensor) => times(a, b),
    (g, { inputs: [a, b] }) => [
      engine.method(shaped, "", a, g, turned(b)),
      engine.method(shaped, "", b, turned(a), g),
    ],
    shape,
  );
}

export function miniTfModule(world: World, page: Namespace): Namespace {
  const { engine } = world;
  if (engine.settings.dtype !== "float64") {
    if (engine.graph.nodes.length > 0)
      fail("Import mini_tf before the first node is made: it computes in float64.");
    engine.resetGraph({ ...engine.settings, dtype: "float64" });
  }
  const members = new Map(page.members);
  const call = (name: string, positional: Value[], label: Value = null) =>
    callValue(page.members.get(name) ?? null, {
      positional,
      keywords: new Map(label === null ? [] : [["name", label]]),
    });
  let product: object | undefined;
  const matmul = (a: Value, b: Value): Value | undefined => {
    const nodes = [a, b].map(nodeOf);
    if (!nodes.some((node) => node?.shape === null)) return undefined;
    product ??= matrixProduct(world);
    return world.wrap(
      engine.method(product, "", ...[a, b].map((side) => nodeOf(side) ?? nodeOf(world.op("Constant", side)))),
    );
  };
  const named = (node: Value, label: Value) => {
    if (label !== null) world.name(world.nodesOf(node, "Named things")[0], textOf(label));
    return node;
  };
  const own: Record<string, Body> = {
    "matmul(a, b, name?)": (a, b, label) => named(matmul(a, b) ?? world.op("matmul", a, b), label),
    // mini_tf passes no gradient to a placeholder or a constant.
    "gradients(loss, wrt)": (loss, wrt) => {
      const xs = sequenceOf(wrt) ?? [wrt];
      const wanted = xs.filter((x) => !["placeholder", "constant"].includes(nodeOf(x)?.kind ?? ""));
      const found = wanted.length > 0 ? listOf(call("gradients", [loss, wanted])) : [];
      return xs.map((x) => found[wanted.indexOf(x)] ?? null);
    },
  };
  const operation = members.get("Operation");
  const classes = new Map<string, PyClass>();
  for (const [kind, name] of Object.entries(CLASS_NAMES)) {
    const [[, make]] = functions({
      [`${name}(inputs, ${kind === "reduce_sum" ? "axis?, " : ""}name?)`]: (inputs, ...rest) => {
        const operands =
          kind === "reduce_sum" ? [inputs, rest[0]] : kind === "group" ? [inputs] : listOf(inputs);
        const special = kind === "matmul" && matmul(operands[0], operands[1] ?? null);
        return named(
          special || call(kind === "sum_to_shape" ? "sum_to_shape_of" : kind, operands),
          rest.at(-1) ?? null,
        );
      },
    });
    const facts: [string, Value][] = Object.entries({ kind, __module__: "mini_tf" });
    const made = new PyClass(name, [operation instanceof PyClass ? operation : OBJECT], facts, {
      convert: (args) => make.call(args),
    });
    classes.set(kind, made);
    members.set(name, made);
  }
  for (const [name, member] of functions(own, resolveKeyword)) members.set(name, member);
  members.set("__all__", [
    ...listOf(members.get("__all__") ?? []),
    ...Object.values(CLASS_NAMES),
    "matmul",
    "gradients",
  ]);
  // mini_tf's nodes do not take the names that they are assigned to.
  const nameOf = ({ handle }: NodeValue) => world.unassignedName(handle);
  world.dialect = {
    attribute: (node, name) => (name === "name" ? nameOf(node) : undefined),
    text: (node) => `<${node.handle.kind} ${nameOf(node)}>`,
    typeOf: ({ handle: { kind } }) =>
      classes.get(kind) ?? (members.get(SOURCES.get(kind) ?? "") as PyClass | undefined),
    truth: (node) => (node.handle.dtype === "bool" ? undefined : true),
    fetchedForm: ({ kind }) => (SOURCES.has(kind) ? "array" : "scalar"),
    fetchesTuplesAsLists: true,
    operate: (operator, [a, b]) =>
      operator === "@" ? matmul(a, b) : operator === "==" ? a === b : operator === "!=" ? a !== b : undefined,
  };
  return new Namespace("mini_tf", members);
}
