// Ops written in the program: define_op, and subclasses of Operation as in mini_tf.

import * as lg from "lazygrad";
import { fail, ProgramError } from "../problem.ts";
import { findAttribute } from "../python/attributes.ts";
import { withBudget } from "../python/budget.ts";
import { isInstance, OBJECT, PyClass } from "../python/classes.ts";
import { apply, type Builtin, methods } from "../python/functions.ts";
import type { Instance } from "../python/instances.ts";
import { finish } from "../python/tasks.ts";
import {
  type Arguments,
  described,
  listOf,
  PyObject,
  sequenceOf,
  Tuple,
  textOf,
  type Value,
} from "../python/values.ts";
import { asTensor, type DType, dtypeOf, nodeOf, tensorOf, toPlain, withOptions } from "./convert.ts";
import { builtin } from "./spellings.ts";
import type { World } from "./world.ts";

type Shape = readonly (number | null)[];

interface Definition {
  name: string;
  forward: Value;
  gradient: ((g: Value, node: Value) => Value) | null;
  shape: ((...shapes: Shape[]) => unknown) | null;
  dtype: DType | undefined;
}

/** The page runs these callbacks long after the program has ended, so each call gets a budget and a line. */
export function guarded<Args extends unknown[], Result>(
  world: World,
  body: (...args: Args) => Result,
): (...args: Args) => Result {
  return world.engine.callback((...args: Args) => {
    world.engine.customDepth++;
    try {
      return withBudget(() => body(...args));
    } catch (error) {
      if (!(world.lineOf && error instanceof ProgramError && error.range)) throw error;
      throw new Error(`Line ${world.lineOf(error.range)}: ${error.message}`);
    } finally {
      world.engine.customDepth--;
    }
  });
}

/** Arrays of ones to try a forward function on. */
function samples(shapes: Shape[], unknown: number, dtypes: DType[]): lg.Tensor[] {
  return shapes.map((shape, i) =>
    lg.ones(
      shape.map((size) => size ?? unknown),
      { dtype: dtypes[i] },
    ),
  );
}

function define(
  world: World,
  { name, forward, gradient, shape, dtype }: Definition,
): (inputs: Value[]) => Value {
  const { engine } = world;
  const compute = guarded(world, (...tensors: lg.Tensor[]) => {
    const result = apply(forward, ...tensors.map((tensor) => world.wrap(tensor)));
    if (result === null || nodeOf(result))
      fail(`The forward of ${name} must return numbers, not ${described(result)}.`);
    return asTensor(engine, result, dtype ?? tensors[0]?.dtype);
  });
  const differentiate =
    gradient &&
    guarded(world, (g: lg.Node, node: lg.Node) => {
      const result = gradient(world.wrap(g), world.wrap(node));
      return (sequenceOf(result) ?? [result]).map((each) =>
        each === null
          ? null
          : (nodeOf(each) ?? fail(`The gradient of ${name} must return nodes, not ${described(each)}.`)),
      );
    });
  const infer = shape && guarded(world, shape);
  const op = engine.call<object>(
    "defineOp",
    ...withOptions([], { name, forward: compute, gradient: differentiate, shape: infer, dtype }),
  );
  engine.journal?.label(op, name);
  return (inputs) => {
    const float = inputs.map(nodeOf).find(Boolean)?.dtype ?? engine.settings.dtype;
    const operands = inputs.map(
      (input) => nodeOf(input) ?? (tensorOf(input) ? asTensor(engine, input, float) : toPlain(input)),
    );
    const result = engine.method(op, "", ...operands);
    if (engine.journal && result instanceof lg.Node) {
      const [shapes, dtypes] = [
        result.inputs.map((input) => input.shape ?? []),
        result.inputs.map((input) => input.dtype),
      ];
      engine.journal.rehearse(compute, () => compute(...samples(shapes, 2, dtypes)));
      if (infer) engine.journal.learnShapeRule(infer, shapes);
    }
    return world.wrap(result);
  };
}

function functionOrNull(value: Value, what: string): Value {
  return value === null || (value instanceof PyObject && value.call)
    ? value
    : fail(`${what} must be a function: give its name, without ().`);
}

export function defineOpFunction(world: World): Builtin {
  return builtin(
    "define_op(forward, gradient?, name?, shape?, dtype?)",
    (forward, gradient, label, shape, dtype) => {
      const stem = textOf(findAttribute(forward, "__name__") ?? "").replace(
        /^(forward|<lambda>)$|_forward$/,
        "",
      );
      const name = label === null ? stem || "custom" : textOf(label);
      const [rule, shapeRule] = [functionOrNull(gradient, "gradient"), functionOrNull(shape, "shape")];
      const asTuple = (sizes: Shape) => new Tuple(sizes.map((size) => world.wrap(size)));
      const op = define(world, {
        name,
        forward: functionOrNull(forward, "forward"),
        gradient: rule === null ? null : (g, node) => apply(rule, g, node),
        shape: shapeRule === null ? null : (...shapes) => toPlain(apply(shapeRule, ...shapes.map(asTuple))),
        dtype: dtypeOf(world.engine, dtype),
      });
      return builtin("op(*inputs, name?)", (inputs, nodeName) => {
        const result = op(listOf(inputs));
        const node = nodeOf(result);
        if (node && nodeName !== null) world.name(node, textOf(nodeName));
        return result;
      });
    },
  );
}

/** mini_tf's ops state no shapes, so forward is tried on ones, twice where a size is unknown. */
function shapeByTrial(world: World, forward: Value, shapes: Shape[]): Shape {
  const attempt = (unknown: number) => {
    const inputs = samples(
      shapes,
      unknown,
      shapes.map(() => world.engine.settings.dtype),
    );
    return asTensor(world.engine, apply(forward, ...inputs.map((tensor) => world.wrap(tensor)))).shape;
  };
  const first = attempt(2);
  const second = shapes.flat().includes(null) ? attempt(3) : first;
  return first.map((size, axis) => (size === second[axis] ? size : null));
}

const isOperation = (value: Value) =>
  !["placeholder", "variable", "constant", undefined].includes(nodeOf(value)?.kind);

export function operationClass(world: World): PyClass {
  const members = methods(isInstance, {
    "__init__(inputs?, name?)": ({ fields }, inputs, name) => {
      fields.setItem("inputs", listOf(inputs ?? []));
      fields.setItem("name", name);
    },
  });
  const construct = (subclass: PyClass, args: Arguments) => {
    const instance = finish(subclass.instantiate(args)) as Instance;
    const forward = instance.attribute("forward") ?? fail(`${subclass.name} needs a forward method.`);
    const rule = subclass.attribute("gradient");
    const op = define(world, {
      name: textOf(instance.attribute("kind") ?? "op"),
      forward,
      gradient: rule === undefined ? null : (g, node) => apply(rule, node, g),
      shape: (...shapes) => shapeByTrial(world, forward, shapes),
      dtype: undefined,
    });
    const [node] = world.nodesOf(
      op(listOf(instance.fields.get("inputs") ?? [])),
      `The inputs of ${subclass.name}`,
    );
    const name = instance.fields.get("name");
    if (node && typeof name === "string") world.name(node, name);
    return node ? Object.assign(world.node(node), { instance }) : null;
  };
  return new PyClass("Operation", [OBJECT], [...members, ["kind", "op"]], {
    construct,
    recognizes: isOperation,
  });
}
