// The catalogue's ops as Python functions.

import * as lg from "lazygrad";
import { catalogue, OP_ALIASES, type OpDefinition, resolveKeyword } from "../catalogue.ts";
import { fail } from "../problem.ts";
import { allocate, LIMITS } from "../python/budget.ts";
import { PyClass } from "../python/classes.ts";
import { Builtin, bind, type Slot } from "../python/functions.ts";
import {
  type Arguments,
  described,
  isNumeric,
  isTrue,
  scalarOf,
  sequenceOf,
  textOf,
  typeName,
  type Value,
} from "../python/values.ts";
import type { Parameter } from "../types.ts";
import { asTensor, dtypeOf, nodeOf, tensorOf, toJs, toPlain, withOptions } from "./convert.ts";
import { camelCase } from "./engine.ts";
import { type Operand, prepareOperands } from "./operands.ts";
import { Outputs } from "./outputs.ts";
import type { World } from "./world.ts";

/** Ops whose result can be far larger than their inputs. A composite may be one too. */
const GROWING = ["broadcast_to", "pad", "one_hot", "concat", "stack"];

function settingOf(
  world: World,
  { name, default: fallback }: Parameter,
  value: Value,
  positional: boolean,
): unknown {
  if (value === null) return positional && fallback && fallback !== "None" ? JSON.parse(fallback) : undefined;
  if (name === "dtype") return dtypeOf(world.engine, value);
  if (name === "keep_dims") return isTrue(value);
  if (name === "padding" && typeof value === "string") return value.toLowerCase();
  const plain = toPlain(value);
  if (name === "parts" && typeof plain === "number") allocate(plain * 100);
  // TensorFlow writes windows and strides for all four axes: [1, 2, 2, 1].
  if (["strides", "window", "dilations"].includes(name) && Array.isArray(plain) && plain.length === 4)
    return plain.slice(1, 3);
  return name === "shape" && typeof plain === "number" ? [plain] : plain;
}

export function applyOp(world: World, op: OpDefinition, values: Value[]): Value {
  if (op.family === "sources") return world.wrap(makeSource(world, op.name.toLowerCase(), values));
  const given = op.parameters.map((parameter, i) => ({ parameter, value: values[i] ?? null }));
  const inputs = given.map(({ parameter, value }) => {
    if (parameter.takes === "value") return [];
    const items = parameter.takes === "node" ? [value] : sequenceOf(value);
    if (!items || value === null)
      fail(`${op.name} cannot take ${described(value)} as its ${parameter.name}.`);
    return items.map((item) => ({ parameter: parameter.name, value: item }));
  });
  const settings = given.filter(({ parameter }) => parameter.takes === "value").map(({ value }) => value);
  // This runs for each operator on arrays, and `flat` is several times slower.
  const taken = ([] as Operand[]).concat(...inputs);
  const operands = prepareOperands(world.engine, op, taken, settings);
  const sizes = operands.map((operand) => (operand instanceof lg.Tensor ? operand.size : 1));
  const atOnce = !operands.some((operand) => operand instanceof lg.Node);
  const args = given.map(({ parameter, value }, i) => {
    if (parameter.takes === "value") return settingOf(world, parameter, value, i < op.positional);
    return parameter.takes === "node" ? operands.shift() : operands.splice(0, inputs[i]?.length);
  });
  const options = given
    .slice(op.positional)
    .map(({ parameter }, i) => [camelCase(parameter.name), args[op.positional + i]]);
  const call = withOptions(
    op.name === "einsum" ? args.flat() : args.slice(0, op.positional).map((arg) => arg ?? null),
    Object.fromEntries(options),
  );
  const mayGrow = GROWING.includes(op.name) || op.kind?.form === "composite";
  if (atOnce && (mayGrow || sizes.reduce((a, b) => a * b, 1) > LIMITS.arrayElements)) {
    world.engine.checkResultSize(camelCase(op.name), call);
  }
  const made = world.engine.call(camelCase(op.name), ...call);
  if (op.kind?.outputs.length)
    return new Outputs(
      Object.values(made as object).map((output) => world.wrap(output)),
      Object.keys(made as object),
    );
  const result = world.wrap(made);
  const onNumbers = taken.every(({ value }) => isNumeric(value)) && tensorOf(result)?.rank === 0;
  return onNumbers ? scalarOf(result) : result;
}

/** As in mini_tf, a variable or constant is a float unless its dtype is stated. */
function makeSource(
  { engine }: World,
  kind: string,
  [first = null, second = null, third = null]: Value[],
): unknown {
  const dtypeFirst =
    kind === "placeholder" &&
    (typeof first === "string" || first instanceof PyClass || typeName(first) === "dtype");
  const [value, dtype] = dtypeFirst ? [second, dtypeOf(engine, first)] : [first, dtypeOf(engine, second)];
  if (kind === "placeholder") {
    const shape = toPlain(value);
    const fallback = tensorOf(third)
      ? asTensor(engine, third, dtype ?? engine.settings.dtype)
      : toPlain(third);
    return engine.call(
      kind,
      ...withOptions([typeof shape === "number" ? [shape] : (shape ?? undefined)], {
        dtype,
        default: fallback,
      }),
    );
  }
  const start = tensorOf(value)
    ? asTensor(engine, value, dtype ?? engine.settings.dtype)
    : nodeOf(value)
      ? toJs(value)
      : toPlain(value);
  return engine.call(
    kind,
    ...withOptions([start], { dtype, trainable: third === null ? null : isTrue(third) }),
  );
}

/** Spellings that shift the meaning of an op's arguments. */
function respell(world: World, op: OpDefinition, { positional, keywords }: Arguments): Arguments {
  const [first, second] = positional;
  if (op.name === "Placeholder" && keywords.has("shape") && first !== undefined && positional.length === 1) {
    return { positional: [], keywords: new Map([["dtype", first], ...keywords]) };
  }
  if (op.name === "Constant" && keywords.has("shape") && first !== undefined) {
    const filled = world.op("broadcast_to", first, keywords.get("shape") ?? null);
    const others = [...keywords].filter(([keyword]) => keyword !== "shape");
    return { positional: positional.with(0, filled), keywords: new Map(others) };
  }
  const isSource = op.family === "sources" && positional.length === 2;
  const secondIsName =
    isSource &&
    typeof second === "string" &&
    typeof first !== "string" &&
    !/^(float|int|bool)\d*$/.test(second);
  if (secondIsName)
    return { positional: [first ?? null], keywords: new Map([["name", second], ...keywords]) };
  if (op.name === "einsum" && second !== undefined) {
    // As a method, it gets the equation second. The operands come one by one, or as a list.
    const [equation, ...operands] =
      typeof second === "string" ? [second, ...positional.toSpliced(1, 1)] : positional;
    const listed =
      operands.length === 1 && sequenceOf(operands[0])?.some((item) => nodeOf(item) ?? tensorOf(item));
    return { positional: [equation, listed ? operands[0] : operands], keywords };
  }
  const spread = (op.name === "reshape" || op.name === "transpose") && positional.length > 2;
  if (spread) return { positional: [first ?? null, positional.slice(1)], keywords };
  return {
    positional: op.name === "group" && !sequenceOf(first) && first ? [positional] : positional,
    keywords,
  };
}

function opFunction(world: World, op: OpDefinition): Builtin {
  const slots = op.parameters.map(({ name, default: fallback }): Slot => {
    return { name, role: "plain", required: fallback === undefined && op.name !== "Placeholder" };
  });
  slots.push({ name: "name", role: "keywordOnly", required: false });
  const keepsByChoice = op.name === "reduce_sum" ? catalogue.find(({ name }) => name === "sum") : undefined;
  const made = new Builtin(op.name, (args): Value => {
    if (keepsByChoice && (args.keywords.has("keepdims") || args.keywords.has("keep_dims"))) {
      return opFunction(world, keepsByChoice).call(args);
    }
    const values = bind(op.name, slots, respell(world, op, args), resolveKeyword).map(
      (value) => value ?? null,
    );
    const name = values.pop() ?? null;
    const result = applyOp(world, op, values);
    const node = nodeOf(result);
    if (node && name !== null) world.name(node, textOf(name));
    return result;
  });
  return op.family === "sources"
    ? made.asType((value) => nodeOf(value)?.kind === op.name.toLowerCase())
    : made;
}

/** Every op under its name and its other spellings. */
export function opFunctions(world: World): Map<string, Builtin> {
  const ops = catalogue.filter(({ family }) => family !== "training");
  const functions = new Map(ops.map((op) => [op.name, opFunction(world, op)]));
  for (const [alias, name] of OP_ALIASES)
    functions.set(alias, functions.get(name) ?? fail(`There is no op called ${name}.`));
  return functions;
}
