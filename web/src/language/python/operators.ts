// Operators on plain values. Other objects answer for themselves.
import { arithmetic } from "./arithmetic.ts";
import { allocate, spend } from "./budget.ts";
import { Dict, DictView, pairsOf } from "./dicts.ts";
import { raise } from "./errors.ts";
import { join } from "./format.ts";
import { COMPARISONS, Instance, reflectionOf } from "./instances.ts";
import { library } from "./later.ts";
import { PySet } from "./sets.ts";
import { Union } from "./unions.ts";
import {
  described,
  extend,
  isNumeric,
  isTrue,
  iterate,
  listOf,
  PyObject,
  replaceAll,
  scalarOf,
  sequenceOf,
  Tuple,
  typeName,
  unwrapped,
  type Value,
} from "./values.ts";

/** `items` as the same kind of sequence as `like`. */
export function rebuilt(like: Value, items: Value[]): Value {
  return typeof like === "string" ? items.join("") : like instanceof Tuple ? new Tuple(items) : items;
}

function repeated(sequence: Value, times: Value): Value | undefined {
  const items = typeof sequence === "string" ? sequence : sequenceOf(sequence);
  const given = items === undefined ? null : scalarOf(times, "index");
  if (items === undefined || (typeof given !== "bigint" && typeof given !== "boolean")) return undefined;
  const count = items.length === 0 ? 0 : Math.max(0, Number(given));
  allocate(items.length * count);
  if (typeof items === "string") return items.repeat(count);
  return rebuilt(
    sequence,
    Array.from({ length: items.length * count }, (_, i) => items[i % items.length]),
  );
}

/** The items of two lists, or of two tuples. */
function alike(a: Value, b: Value): [Value[], Value[]] | undefined {
  const [left, right] = [sequenceOf(a), sequenceOf(b)];
  return left && right && Array.isArray(a) === Array.isArray(b) ? [left, right] : undefined;
}

function joined(a: Value, b: Value): Value | undefined {
  if (typeof a === "string" && typeof b === "string") return join([a, b]);
  const [left, right] = alike(a, b) ?? [];
  if (!left || !right) return undefined;
  allocate(left.length + right.length);
  return rebuilt(a, left.concat(right));
}

/** Equality as containers see it: an object is always equal to itself. */
export function equals(a: Value, b: Value): boolean {
  spend(1);
  if (a === b || [a, b].some((each) => each instanceof PyObject && each.equalsOnlyItself)) return a === b;
  return isTrue(binary("==", a, b));
}

function plainlyEqual(a: Value, b: Value): boolean {
  if (isNumeric(a) && isNumeric(b)) return a <= b && a >= b;
  const [left, right] = alike(a, b) ?? [];
  if (left && right) return left.length === right.length && left.every((item, i) => equals(item, right[i]));
  if (!(a instanceof Dict && b instanceof Dict)) return a === b;
  const matches = ([key, value]: [Value, Value]) => b.contains(key) && equals(value, b.get(key) ?? null);
  return a.length() === b.length() && a.entries().every(matches);
}

function ordered(operator: string, a: Value, b: Value): Value | undefined {
  if ((isNumeric(a) && isNumeric(b)) || (typeof a === "string" && typeof b === "string")) {
    return operator === "<" ? a < b : operator === "<=" ? a <= b : operator === ">" ? a > b : a >= b;
  }
  const [left, right] = alike(a, b) ?? [];
  if (!left || !right) return undefined;
  const differs = left.findIndex((item, i) => i < right.length && !equals(item, right[i]));
  return differs < 0
    ? ordered(operator, left.length, right.length)
    : binary(operator, left[differs], right[differs]);
}

export function holds(container: Value, item: Value): boolean {
  if (typeof container === "string") {
    if (typeof item !== "string")
      raise("TypeError", `'in <string>' requires string as left operand, not ${typeName(item)}`);
    spend(container.length / 16);
    return container.includes(item);
  }
  if (isNumeric(container) || container === null)
    raise("TypeError", `argument of type '${typeName(container)}' is not iterable`);
  const known = container instanceof PyObject ? container.contains?.(item) : undefined;
  if (known !== undefined) return known;
  for (const each of iterate(container)) if (equals(each, item)) return true;
  return false;
}

/** Asks the left operand and then the right, unless the right one's class refines the left one's. */
function delegated(operator: string, a: Value, b: Value): Value | undefined {
  const ask = (operand: Value, reflected: boolean) =>
    operand instanceof PyObject ? operand.operate?.(operator, [a, b], reflected) : undefined;
  const refines =
    a instanceof Instance &&
    b instanceof Instance &&
    b.madeBy.mro.indexOf(a.madeBy) > 0 &&
    (COMPARISONS.has(operator) ||
      b.madeBy.lookUp(reflectionOf(operator)) !== a.madeBy.lookUp(reflectionOf(operator)));
  const first = ask(refines ? b : a, refines);
  return first === undefined ? ask(refines ? a : b, !refines) : first;
}

/** The keys and the items of a dict act as sets. */
const asSet = (value: Value) =>
  value instanceof DictView && value.typeName !== "dict_values" ? new PySet(value) : value;

/** An operator between built-in values. Undefined where there is none. */
export function plainBinary(operator: string, a: Value, b: Value): Value | undefined {
  if (a instanceof DictView || b instanceof DictView) {
    const [left, right] = [asSet(a), asSet(b)];
    if (left instanceof PySet && right instanceof PySet) return binary(operator, left, right);
  }
  if (operator === "==") return plainlyEqual(a, b);
  if (operator === "!=")
    return !isTrue(
      (a instanceof Instance || b instanceof Instance ? undefined : delegated("==", a, b)) ??
        plainlyEqual(a, b),
    );
  if (COMPARISONS.has(operator)) return ordered(operator, a, b);
  if (isNumeric(a) && isNumeric(b)) return arithmetic(operator, a, b);
  if (operator === "+") return joined(a, b);
  if (operator === "|" && a instanceof Dict && b instanceof Dict)
    return new Dict([...a.entries(), ...b.entries()]);
  if (operator === "|") return Union.of(a, b);
  return operator === "*" ? (repeated(a, b) ?? repeated(b, a)) : undefined;
}

/** How Python words an operator that does not work. */
function mismatch(operator: string, a: Value, b: Value): string {
  const [left, right] = [typeName(a), typeName(b)];
  const isSequence = (name: string) => ["str", "list", "tuple"].includes(name);
  if (COMPARISONS.has(operator))
    return `'${operator}' not supported between instances of '${left}' and '${right}'`;
  if (operator === "+" && isSequence(left)) return `can only concatenate ${left} (not "${right}") to ${left}`;
  if (operator === "*" && (isSequence(left) || isSequence(right)))
    return `can't multiply sequence by non-int of type '${isSequence(left) ? right : left}'`;
  return `unsupported operand type(s) for ${operator === "**" ? "** or pow()" : operator}: '${left}' and '${right}'`;
}

export function binary(operator: string, a: Value, b: Value): Value {
  if (operator === "is" || operator === "is not") return Object.is(a, b) === (operator === "is");
  if (operator === "in" || operator === "not in") return holds(b, a) === (operator === "in");
  if (operator === "%" && typeof a === "string") return library().formatPercent(a, b);
  const answer = a instanceof PyObject || b instanceof PyObject ? delegated(operator, a, b) : undefined;
  if (answer !== undefined) return answer;
  const shown = () => `${operator} does not work between ${described(a)} and ${described(b)}.`;
  return (
    plainBinary(operator, unwrapped(a), unwrapped(b)) ?? raise("TypeError", mismatch(operator, a, b), shown())
  );
}

/** `a += b` and its kin. */
export function inPlace(operator: string, a: Value, b: Value): Value {
  const updated = a instanceof PyObject ? a.update?.(operator, b) : undefined;
  if (updated !== undefined) return updated;
  const plain = unwrapped(a);
  if (Array.isArray(plain) && operator === "+") extend(plain, listOf(b));
  else if (Array.isArray(plain) && operator === "*") replaceAll(plain, listOf(binary("*", plain, b)));
  else if (plain instanceof Dict && operator === "|")
    for (const [key, value] of pairsOf(b)) plain.setItem(key, value);
  else return binary(operator, a, b);
  return a;
}

/** `-`, `+`, `~`, `not` or `abs`. */
export function unary(operator: string, operand: Value): Value {
  if (operator === "not") return !isTrue(operand);
  if (typeof operand === "number" && operator !== "~")
    return operator === "-" ? -operand : operator === "abs" ? Math.abs(operand) : operand;
  if (typeof operand === "bigint" || typeof operand === "boolean") {
    const whole = BigInt(operand);
    return operator === "~"
      ? ~whole
      : operator === "-" || (operator === "abs" && whole < 0n)
        ? -whole
        : whole;
  }
  const result = operand instanceof PyObject ? operand.operate?.(operator, [operand], false) : undefined;
  if (result !== undefined) return result;
  return raise(
    "TypeError",
    `bad operand type for ${operator === "abs" ? "abs()" : `unary ${operator}`}: '${typeName(operand)}'`,
  );
}
