// Evaluates expressions by walking their tree.
import { fail, overflowed, ProgramError, suggestion, TOO_DEEP } from "../problem.ts";
import type { Argument, Clause, Expression, Field, Of } from "../syntax/ast.ts";
import type { Range } from "../types.ts";
import { getAttribute, setAttribute } from "./attributes.ts";
import { spend } from "./budget.ts";
import { SUPER, UNBUILT_NAMES } from "./builtins.ts";
import { Dict, pairsOf } from "./dicts.ts";
import { raise } from "./errors.ts";
import { converted, format, join } from "./format.ts";
import { callValue } from "./functions.ts";
import { delegate } from "./generators.ts";
import type { Host } from "./host.ts";
import { getItem, setItem } from "./items.ts";
import { binary, unary } from "./operators.ts";
import { Slice } from "./ranges.ts";
import { Scope } from "./scope.ts";
import { PySet } from "./sets.ts";
import { type Task, Yielded } from "./tasks.ts";
import {
  type Arguments,
  ELLIPSIS,
  extend,
  isNumeric,
  isTrue,
  iterate,
  listOf,
  PyObject,
  Tuple,
  textOf,
  typeName,
  type Value,
} from "./values.ts";

export type Namer = (name: string, value: Value) => void;

/** What `super()` stands for: the class whose method is running, and that method's first argument. */
function superArguments(scope: Scope): Value[] {
  let method = scope;
  while (method.parent && method.parent.facts.kind !== "class") method = method.parent;
  return [method.parent?.subject ?? null, method.subject ?? null];
}

function unpacked(value: Value, targets: Expression[]): Value[] {
  if (isNumeric(value) || value === null)
    raise("TypeError", `cannot unpack non-iterable ${typeName(value)} object`);
  const values = listOf(value);
  const star = targets.findIndex((target) => target.type === "starred");
  const needed = targets.length - Number(star >= 0);
  const shown = `Cannot unpack ${values.length} values into ${targets.length} names.`;
  if (values.length < needed)
    raise(
      "ValueError",
      `not enough values to unpack (expected ${star < 0 ? "" : "at least "}${needed}, got ${values.length})`,
      shown,
    );
  if (star >= 0) values.splice(star, 0, values.splice(star, values.length - needed));
  else if (values.length > needed)
    raise("ValueError", `too many values to unpack (expected ${needed})`, shown);
  return values;
}

export abstract class Evaluator {
  protected readonly host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  protected abstract makeFunction(name: string, definition: Of<"def" | "lambda">, scope: Scope): Task;
  protected abstract makeGenerator(task: Task, scope: Scope): Value;

  /** Gives an error that has no place yet the place `range`. An imported module leaves that to its caller. */
  protected placed(error: unknown, { from, to }: Range, scope: Scope): unknown {
    if (!scope.inProgram) return error;
    const problem = overflowed(error) ? new ProgramError(TOO_DEEP, "limit") : error;
    if (problem instanceof ProgramError && !problem.range)
      [problem.range, problem.calls] = [{ from, to }, this.host.calls];
    return problem;
  }

  /** Runs the step of an expression that may make nodes, so that they know where they came from. */
  protected applying(range: Range, scope: Scope, step: () => Value): Value {
    const outer = this.host.site;
    if (scope.inProgram) this.host.site = range;
    try {
      return this.#produced(step(), range, scope);
    } catch (error) {
      throw this.placed(error, range, scope);
    } finally {
      this.host.site = outer;
    }
  }

  #produced(value: Value, range: Range, scope: Scope): Value {
    const runsOnce = scope.inProgram && !scope.parent && scope.loops === 0;
    if (runsOnce) this.host.produced(value, range);
    return value;
  }

  protected evaluate(expression: Expression, scope: Scope): Task {
    spend(1);
    switch (expression.type) {
      case "literal":
      case "ellipsis":
      case "name":
        return this.#atom(expression, scope);
      case "unary":
      case "attribute":
      case "binary":
      case "index":
        return this.#operation(expression, scope);
      case "call":
        return this.#call(expression, scope);
      case "compare":
        return this.#compare(expression, scope);
      case "format":
        return this.#interpolate(expression.parts, scope);
      case "comprehension":
        return this.#comprehension(expression, scope);
      case "lambda":
        return this.makeFunction("<lambda>", expression, scope);
      default:
        return this.#compound(expression, scope);
    }
  }

  /** Undefined deletes the target. */
  protected *assign(target: Expression, value: Value | undefined, scope: Scope, name?: Namer): Task<void> {
    if (value !== undefined && (target.type === "name" || target.type === "attribute"))
      name?.(target.name, value);
    if (target.type === "name") {
      if (!scope.set(target.name, value)) this.#undefined(target.name, scope);
    } else if (target.type === "attribute") {
      setAttribute(yield* this.evaluate(target.object, scope), target.name, value);
    } else if (target.type === "index") {
      setItem(yield* this.evaluate(target.object, scope), yield* this.evaluate(target.key, scope), value);
    } else if (target.type === "tuple" || target.type === "list") {
      const values = value === undefined ? [] : unpacked(value, target.items);
      for (const [i, item] of target.items.entries())
        yield* this.assign(item.type === "starred" ? item.value : item, values[i], scope, name);
    } else {
      fail("Only a name, an item or an attribute can be assigned to.");
    }
  }

  #undefined(name: string, scope: Scope): never {
    if (UNBUILT_NAMES.includes(name)) fail(`${name} is not defined in the playground's Python.`);
    spend(200);
    const hint = suggestion(name, [...scope.visibleNames(), ...this.host.globals.keys()]);
    return raise("NameError", `name '${name}' is not defined`, `${name} is not defined.${hint}`);
  }

  // biome-ignore lint/correctness/useYield: every expression is a task, and this kind calls nothing
  *#atom(expression: Of<"literal" | "ellipsis" | "name">, scope: Scope): Task {
    if (expression.type !== "name") return expression.type === "literal" ? expression.value : ELLIPSIS;
    try {
      const own = scope.get(expression.name);
      return own === undefined
        ? (this.host.globals.get(expression.name) ?? this.#undefined(expression.name, scope))
        : own;
    } catch (error) {
      throw this.placed(error, expression, scope);
    }
  }

  *#operation(expression: Of<"unary" | "attribute" | "binary" | "index">, scope: Scope): Task {
    const first =
      "object" in expression
        ? expression.object
        : "left" in expression
          ? expression.left
          : expression.operand;
    const a = yield* this.evaluate(first, scope);
    if (expression.type === "unary")
      return this.applying(expression, scope, () => unary(expression.operator, a));
    if (expression.type === "attribute")
      return this.applying(expression, scope, () => getAttribute(a, expression.name));
    const b = yield* this.evaluate(expression.type === "index" ? expression.key : expression.right, scope);
    return this.applying(expression, scope, () =>
      expression.type === "index" ? getItem(a, b) : binary(expression.operator, a, b),
    );
  }

  *#call(expression: Of<"call">, scope: Scope): Task {
    const callee = yield* this.evaluate(expression.callee, scope);
    const args = yield* this.argumentsOf(expression.args, scope);
    if (callee === SUPER && args.positional.length === 0) args.positional = superArguments(scope);
    if (!(callee instanceof PyObject && callee.start))
      return this.applying(expression, scope, () => callValue(callee, args));
    const outer = this.host.site;
    if (scope.inProgram) this.host.site = expression;
    try {
      spend(2);
      return this.#produced(yield callee.start(args), expression, scope);
    } catch (error) {
      throw this.placed(error, expression, scope);
    } finally {
      this.host.site = outer;
    }
  }

  *#compound(expression: Expression, scope: Scope): Task {
    switch (expression.type) {
      case "list":
        return yield* this.#spread(expression.items, scope);
      case "tuple":
        return new Tuple(yield* this.#spread(expression.items, scope));
      case "set": {
        const set = new PySet(yield* this.#spread(expression.items, scope));
        // CPython builds three constants or more as a frozenset first, which changes their order.
        const isConstant = (item: Expression) =>
          (item.type === "unary" ? item.operand : item).type === "literal";
        return expression.items.length > 2 && expression.items.every(isConstant)
          ? new PySet(new PySet(listOf(set)))
          : set;
      }
      case "dict": {
        const dict = new Dict();
        for (const { key, value } of expression.entries) {
          const first = yield* this.evaluate(key ?? value, scope);
          if (key) dict.setItem(first, yield* this.evaluate(value, scope));
          else for (const pair of pairsOf(first)) dict.setItem(...pair);
        }
        return dict;
      }
      case "logical": {
        const left = yield* this.evaluate(expression.left, scope);
        return isTrue(left) === (expression.operator === "or")
          ? left
          : yield* this.evaluate(expression.right, scope);
      }
      case "conditional":
        return yield* this.evaluate(
          isTrue(yield* this.evaluate(expression.test, scope)) ? expression.yes : expression.no,
          scope,
        );
      case "slice": {
        const bounds = [];
        for (const bound of expression.bounds) bounds.push(bound && (yield* this.evaluate(bound, scope)));
        return new Slice(bounds);
      }
      case "named": {
        const value = yield* this.evaluate(expression.value, scope);
        let home = scope;
        while (home.facts.kind === "comprehension" && home.parent) home = home.parent;
        yield* this.assign(expression.target, value, home);
        return value;
      }
      case "yield": {
        if (scope.facts.kind !== "function") fail("yield belongs inside a def.");
        const value = expression.value && (yield* this.evaluate(expression.value, scope));
        return expression.delegates ? yield* delegate(value) : yield new Yielded(value);
      }
      default:
        return fail("A * can only spread items into a list, a tuple or a call.");
    }
  }

  *#spread(items: Expression[], scope: Scope): Task<Value[]> {
    const values: Value[] = [];
    for (const item of items) {
      if (item.type === "starred") extend(values, listOf(yield* this.evaluate(item.value, scope)));
      else values.push(yield* this.evaluate(item, scope));
    }
    return values;
  }

  protected *argumentsOf(args: Argument[], scope: Scope): Task<Arguments> {
    const given: Arguments = { positional: [], keywords: new Map() };
    const add = (keyword: string, value: Value) => {
      if (given.keywords.has(keyword)) fail(`The argument ${keyword} is given twice.`);
      given.keywords.set(keyword, value);
    };
    for (const { keyword, value: written } of args) {
      const value = yield* this.evaluate(written.type === "starred" ? written.value : written, scope);
      if (keyword) add(keyword, value);
      else if (written.type !== "starred") given.positional.push(value);
      else if (!written.double) extend(given.positional, listOf(value));
      else for (const [key, item] of pairsOf(value)) add(textOf(key), item);
    }
    return given;
  }

  *#compare(expression: Of<"compare">, scope: Scope): Task {
    let left = yield* this.evaluate(expression.first, scope);
    let result: Value = true;
    for (const { operator, operand } of expression.rest) {
      if (!isTrue(result)) break;
      const [a, b] = [left, yield* this.evaluate(operand, scope)];
      result = this.applying(expression, scope, () => binary(operator, a, b));
      left = b;
    }
    return result;
  }

  *#comprehension({ makes, element, clauses }: Of<"comprehension">, outer: Scope): Task {
    const first = iterate(yield* this.evaluate(clauses[0].source, outer));
    const scope = new Scope(outer, { ...outer.facts, kind: "comprehension", locals: undefined });
    if (makes === "generator")
      return this.makeGenerator(this.#generate(element, clauses, first, scope, null), scope);
    const items: Value[] = [];
    yield* this.#generate(element, clauses, first, scope, items);
    return makes === "list" ? items : makes === "set" ? new PySet(items) : new Dict(pairsOf(items));
  }

  /** Adds each element to `items`, or with none yields it. */
  *#generate(
    element: Expression,
    [clause, ...inner]: Clause[],
    source: Iterable<Value>,
    scope: Scope,
    items: Value[] | null,
  ): Task {
    for (const item of source) {
      spend(1);
      yield* this.assign(clause.target, item, scope);
      let passes = true;
      for (const condition of clause.conditions) passes &&= isTrue(yield* this.evaluate(condition, scope));
      if (!passes) continue;
      if (inner.length > 0)
        yield* this.#generate(
          element,
          inner,
          iterate(yield* this.evaluate(inner[0].source, scope)),
          scope,
          items,
        );
      else if (items) extend(items, [yield* this.evaluate(element, scope)]);
      else yield new Yielded(yield* this.evaluate(element, scope));
    }
    return null;
  }

  *#interpolate(parts: (string | Field)[], scope: Scope): Task<string> {
    const pieces = [];
    for (const part of parts) {
      if (typeof part === "string") pieces.push(part);
      else {
        const value = converted(yield* this.evaluate(part.value, scope), part.conversion);
        pieces.push(format(value, yield* this.#interpolate(part.spec, scope)));
      }
    }
    return join(pieces);
  }
}
