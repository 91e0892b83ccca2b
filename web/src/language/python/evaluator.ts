// Evaluates expressions by walking their tree.
import { fail, overflowed, ProgramError, suggestion, TOO_DEEP } from "../problem.ts";
import type { Clause, Expression, Field, Of } from "../syntax/ast.ts";
import type { Range } from "../types.ts";
import { spend } from "./budget.ts";
import { converted, format, join } from "./format.ts";
import { callValue } from "./functions.ts";
import type { Host } from "./host.ts";
import { extend, getAttribute, pairsOf, setAttribute } from "./methods.ts";
import { binary, getItem, setItem, unary } from "./operators.ts";
import { Scope } from "./scope.ts";
import {
  type Arguments,
  Dict,
  ELLIPSIS,
  isTrue,
  iterate,
  listOf,
  Slice,
  Tuple,
  textOf,
  type Value,
} from "./values.ts";

export type Namer = (name: string, value: Value) => void;

/** Gives an error that has no place yet the place `range`. */
export function placed(error: unknown, { from, to }: Range): unknown {
  if (error instanceof ProgramError) error.range ??= { from, to };
  return overflowed(error) ? new ProgramError(TOO_DEEP, "limit", { from, to }) : error;
}

export abstract class Evaluator {
  protected readonly host: Host;
  /** How many loops and calls enclose the running code. At 0, its text runs just once. */
  #repetition = 0;

  constructor(host: Host) {
    this.host = host;
  }

  protected abstract makeFunction(name: string, definition: Of<"def" | "lambda">, scope: Scope): Value;

  protected repeatedly<Result>(body: () => Result): Result {
    this.#repetition++;
    try {
      return body();
    } finally {
      this.#repetition--;
    }
  }

  protected evaluate(expression: Expression, scope: Scope): Value {
    try {
      spend(1);
      return this.#compute(expression, scope);
    } catch (error) {
      throw placed(error, expression);
    }
  }

  /** Runs the step of an expression that may make nodes, so that they know where they came from. */
  protected applying(range: Range, step: () => Value): Value {
    const outer = this.host.site;
    this.host.site = range;
    try {
      const value = step();
      if (this.#repetition === 0) this.host.produced(value, range);
      return value;
    } finally {
      this.host.site = outer;
    }
  }

  protected assign(target: Expression, value: Value, scope: Scope, name?: Namer): void {
    if (target.type === "name") {
      name?.(target.name, value);
      scope.set(target.name, value);
    } else if (target.type === "attribute") {
      name?.(target.name, value);
      setAttribute(this.evaluate(target.object, scope), target.name, value);
    } else if (target.type === "index") {
      setItem(this.evaluate(target.object, scope), this.evaluate(target.key, scope), value);
    } else if (target.type === "tuple" || target.type === "list") {
      this.#unpack(target.items, listOf(value), scope, name);
    } else {
      fail("Only a name, an item or an attribute can be assigned to.");
    }
  }

  #unpack(targets: Expression[], values: Value[], scope: Scope, name?: Namer): void {
    const star = targets.findIndex((target) => target.type === "starred");
    const spare = values.length - targets.length + 1;
    if (star >= 0 && spare >= 0) values.splice(star, 0, values.splice(star, spare));
    if (values.length !== targets.length)
      fail(`Cannot unpack ${values.length} values into ${targets.length} names.`);
    targets.forEach((target, i) => {
      this.assign(target.type === "starred" ? target.value : target, values[i] ?? null, scope, name);
    });
  }

  #compute(expression: Expression, scope: Scope): Value {
    const value = (inner: Expression) => this.evaluate(inner, scope);
    switch (expression.type) {
      case "literal":
        return expression.value;
      case "ellipsis":
        return ELLIPSIS;
      case "name":
        return this.#lookUp(expression.name, scope);
      case "format":
        return this.#interpolate(expression.parts, scope);
      case "list":
        return this.#spread(expression.items, scope);
      case "tuple":
        return new Tuple(this.#spread(expression.items, scope));
      case "set":
        return Dict.setOf(this.#spread(expression.items, scope));
      case "dict":
        return new Dict(
          expression.entries.flatMap((entry) =>
            entry.key ? [[value(entry.key), value(entry.value)]] : pairsOf(value(entry.value)),
          ),
        );
      case "starred":
        return fail("A * can only spread items into a list, a tuple or a call.");
      case "comprehension":
        return this.repeatedly(() => this.#comprehend(expression, new Scope(scope)));
      case "unary": {
        const operand = value(expression.operand);
        return this.applying(expression, () => unary(expression.operator, operand));
      }
      case "binary": {
        const [left, right] = [value(expression.left), value(expression.right)];
        return this.applying(expression, () => binary(expression.operator, left, right));
      }
      case "logical": {
        const left = value(expression.left);
        return isTrue(left) === (expression.operator === "or") ? left : value(expression.right);
      }
      case "compare":
        return this.#compare(expression, scope);
      case "conditional":
        return value(isTrue(value(expression.test)) ? expression.yes : expression.no);
      case "lambda":
        return this.makeFunction("lambda", expression, scope);
      case "call": {
        const [callee, args] = [value(expression.callee), this.#arguments(expression, scope)];
        return this.applying(expression, () => callValue(callee, args));
      }
      case "attribute": {
        const object = value(expression.object);
        return this.applying(expression, () => getAttribute(object, expression.name));
      }
      case "index": {
        const [object, key] = [value(expression.object), value(expression.key)];
        return this.applying(expression, () => getItem(object, key));
      }
      case "slice":
        return new Slice(expression.bounds.map((bound) => bound && value(bound)));
    }
  }

  #lookUp(name: string, scope: Scope): Value {
    const own = scope.get(name);
    const value = own === undefined ? this.host.globals.get(name) : own;
    if (value !== undefined) return value;
    return fail(
      `${name} is not defined.${suggestion(name, [...scope.visibleNames(), ...this.host.globals.keys()])}`,
    );
  }

  #spread(items: Expression[], scope: Scope): Value[] {
    const values: Value[] = [];
    for (const item of items) {
      if (item.type === "starred") extend(values, listOf(this.evaluate(item.value, scope)));
      else values.push(this.evaluate(item, scope));
    }
    return values;
  }

  #arguments({ args }: Of<"call">, scope: Scope): Arguments {
    const given: Arguments = { positional: [], keywords: new Map() };
    const add = (keyword: string, value: Value) => {
      if (given.keywords.has(keyword)) fail(`The argument ${keyword} is given twice.`);
      given.keywords.set(keyword, value);
    };
    for (const { keyword, value } of args) {
      if (keyword) add(keyword, this.evaluate(value, scope));
      else if (value.type !== "starred" || !value.double)
        extend(given.positional, this.#spread([value], scope));
      else for (const [key, item] of pairsOf(this.evaluate(value.value, scope))) add(textOf(key), item);
    }
    return given;
  }

  #compare(expression: Of<"compare">, scope: Scope): Value {
    let left = this.evaluate(expression.first, scope);
    let result: Value = true;
    for (const { operator, operand } of expression.rest) {
      if (!isTrue(result)) break;
      const [a, b] = [left, this.evaluate(operand, scope)];
      result = this.applying(expression, () => binary(operator, a, b));
      left = b;
    }
    return result;
  }

  #comprehend({ makes, element, clauses }: Of<"comprehension">, scope: Scope): Value {
    const items: Value[] = [];
    const loop = ([clause, ...inner]: Clause[]): void => {
      if (!clause) {
        extend(items, [this.evaluate(element, scope)]);
        return;
      }
      for (const item of iterate(this.evaluate(clause.source, scope))) {
        spend(1);
        this.assign(clause.target, item, scope);
        if (clause.conditions.every((condition) => isTrue(this.evaluate(condition, scope)))) loop(inner);
      }
    };
    loop(clauses);
    return makes === "list" ? items : makes === "set" ? Dict.setOf(items) : new Dict(pairsOf(items));
  }

  #interpolate(parts: (string | Field)[], scope: Scope): string {
    const fill = ({ value, conversion, spec }: Field) =>
      format(converted(this.evaluate(value, scope), conversion), this.#interpolate(spec, scope));
    return join(parts.map((part) => (typeof part === "string" ? part : fill(part))));
  }
}
