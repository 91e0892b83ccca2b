// Operators and indexing on plain values. Arrays and nodes answer for themselves.
import { fail } from "../problem.ts";
import { allocate, exceed, LIMITS, spend } from "./budget.ts";
import { formatPercent, join, repr } from "./format.ts";
import {
  Dict,
  described,
  IntegerRange,
  integerOf,
  isNumeric,
  isTrue,
  iterate,
  listOf,
  PyObject,
  Slice,
  sequenceOf,
  Tuple,
  typeName,
  type Value,
} from "./values.ts";

const LARGEST_INTEGER = 1n << BigInt(LIMITS.integerBits);
const ORDERINGS = ["<", "<=", ">", ">="];

function tooLarge(): never {
  return exceed(`A whole number may have at most ${LIMITS.integerBits} bits here.`);
}

function asFloat(value: boolean | bigint | number): number {
  const float = Number(value);
  if (typeof value === "bigint" && !Number.isFinite(float))
    fail("This whole number is too large for a float.");
  return float;
}

/** Divides before rounding, since the quotient may fit a float where the operands do not. */
function trueQuotient(a: bigint, b: bigint): number {
  const [top, bottom] = [a < 0n ? -a : a, b < 0n ? -b : b];
  const exponent = top.toString(2).length - bottom.toString(2).length;
  const shift = BigInt(64 - exponent);
  const [dividend, divisor] = shift > 0n ? [top << shift, bottom] : [top, bottom << -shift];
  // A remainder sets the last bit, so that it is not rounded as a tie.
  const digits = (dividend / divisor) | BigInt(dividend % divisor !== 0n);
  const half = exponent >> 1;
  const size = Number(digits) * 2 ** -64 * 2 ** half * 2 ** (exponent - half);
  if (!Number.isFinite(size)) fail("This quotient is too large for a float.");
  return a < 0n !== b < 0n ? -size : size;
}

function integerOperation(operator: string, a: bigint, b: bigint): Value | undefined {
  const remainder = () => ((a % b) + b) % b;
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "/":
      return trueQuotient(a, b);
    case "//":
      return (a - remainder()) / b;
    case "%":
      return remainder();
    case "**":
      if (b < 0n) return floatOperation(operator, asFloat(a), asFloat(b));
      if (a >= -1n && a <= 1n) return b === 0n ? 1n : a ** (2n - (b % 2n));
      return BigInt(a.toString(2).length - 2) * b > LIMITS.integerBits || b > LIMITS.integerBits
        ? tooLarge()
        : a ** b;
    case "<<":
    case ">>":
      if (b < 0n) fail("A shift cannot be negative.");
      return b > LIMITS.integerBits ? tooLarge() : operator === "<<" ? a << b : a >> b;
    case "&":
      return a & b;
    case "|":
      return a | b;
    case "^":
      return a ^ b;
    default:
      return undefined;
  }
}

function floatOperation(operator: string, a: number, b: number): Value | undefined {
  const rest = a % b;
  const remainder = rest === 0 ? 0 * Math.sign(b) : rest < 0 !== b < 0 ? rest + b : rest;
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*":
      return a * b;
    case "/":
      return a / b;
    case "//":
      return Math.round((a - remainder) / b);
    case "%":
      return remainder;
    case "**":
      // JavaScript gives NaN for these.
      if (a === 1 || (a === -1 && Math.abs(b) === Number.POSITIVE_INFINITY)) return 1;
      if (a === 0 && b < 0) fail("Division by zero.");
      if (a < 0 && Number.isFinite(b) && !Number.isInteger(b))
        fail("A negative number has no real fractional power.");
      return a ** b;
    default:
      return undefined;
  }
}

function arithmetic(operator: string, a: boolean | bigint | number, b: typeof a): Value | undefined {
  if (["/", "//", "%"].includes(operator) && Number(b) === 0) fail("Division by zero.");
  if (typeof a === "number" || typeof b === "number") return floatOperation(operator, asFloat(a), asFloat(b));
  const result = integerOperation(operator, BigInt(a), BigInt(b));
  if (typeof result !== "bigint") return result;
  if (result > LARGEST_INTEGER || result < -LARGEST_INTEGER) tooLarge();
  return typeof a === "boolean" && typeof b === "boolean" && "&|^".includes(operator)
    ? result === 1n
    : result;
}

/** `items` as the same kind of sequence as `like`. */
function rebuilt(like: Value, items: Value[]): Value {
  return typeof like === "string" ? items.join("") : like instanceof Tuple ? new Tuple(items) : items;
}

function repeated(sequence: Value, times: Value): Value | undefined {
  const items = typeof sequence === "string" ? sequence : sequenceOf(sequence);
  if (items === undefined || (typeof times !== "bigint" && typeof times !== "boolean")) return undefined;
  const count = items.length === 0 ? 0 : Math.max(0, Number(times));
  allocate(items.length * count);
  if (typeof items === "string") return items.repeat(count);
  return rebuilt(
    sequence,
    Array.from({ length: items.length * count }, (_, i) => items[i % items.length] ?? null),
  );
}

function joined(a: Value, b: Value): Value | undefined {
  if (typeof a === "string" && typeof b === "string") return join([a, b]);
  const [left, right] = [sequenceOf(a), sequenceOf(b)];
  if (!left || !right || typeName(a) !== typeName(b)) return undefined;
  allocate(left.length + right.length);
  return rebuilt(a, left.concat(right));
}

/** Equality as containers see it: nodes are equal only to themselves. */
export function equals(a: Value, b: Value): boolean {
  spend(1);
  if (isNumeric(a) && isNumeric(b)) return a <= b && a >= b;
  if (a === b) return true;
  const [left, right] = [sequenceOf(a), sequenceOf(b)];
  if (left && right) {
    const alike = typeName(a) === typeName(b) && left.length === right.length;
    return alike && left.every((item, i) => equals(item, right[i] ?? null));
  }
  if (a instanceof Dict && b instanceof Dict) {
    const matches = ([key, value]: [Value, Value]) =>
      b.get(key) !== undefined && equals(value, b.get(key) ?? null);
    return a.typeName === b.typeName && a.length() === b.length() && a.entries().every(matches);
  }
  return typeName(a) !== "node" && typeName(b) !== "node" && isTrue(delegated("==", [a, b]) ?? false);
}

function ordered(operator: string, a: Value, b: Value): Value | undefined {
  if ((isNumeric(a) && isNumeric(b)) || (typeof a === "string" && typeof b === "string")) {
    return operator === "<" ? a < b : operator === "<=" ? a <= b : operator === ">" ? a > b : a >= b;
  }
  const [left, right] = [sequenceOf(a), sequenceOf(b)];
  if (!left || !right || typeName(a) !== typeName(b)) return undefined;
  const differs = left.findIndex((item, i) => i < right.length && !equals(item, right[i] ?? null));
  if (differs < 0) return ordered(operator, left.length, right.length);
  return binary(operator, left[differs] ?? null, right[differs] ?? null);
}

function holds(container: Value, item: Value): boolean {
  if (container instanceof Dict) return container.get(item) !== undefined;
  if (typeof container === "string" && typeof item === "string") {
    spend(container.length / 16);
    return container.includes(item);
  }
  for (const each of iterate(container)) if (equals(each, item)) return true;
  return false;
}

function delegated(operator: string, operands: Value[]): Value | undefined {
  for (const operand of operands) {
    const result = operand instanceof PyObject ? operand.operate?.(operator, operands) : undefined;
    if (result !== undefined) return result;
  }
  return undefined;
}

function plainBinary(operator: string, a: Value, b: Value): Value | undefined {
  if (operator === "==" || operator === "!=") return equals(a, b) === (operator === "==");
  if (ORDERINGS.includes(operator)) return ordered(operator, a, b);
  if (isNumeric(a) && isNumeric(b)) return arithmetic(operator, a, b);
  if (operator === "+") return joined(a, b);
  return operator === "*" ? (repeated(a, b) ?? repeated(b, a)) : undefined;
}

export function binary(operator: string, a: Value, b: Value): Value {
  if (operator === "is" || operator === "is not") return (a === b) === (operator === "is");
  if (operator === "in" || operator === "not in") return holds(b, a) === (operator === "in");
  if (operator === "%" && typeof a === "string") return formatPercent(a, b);
  const result =
    (a instanceof PyObject || b instanceof PyObject ? delegated(operator, [a, b]) : undefined) ??
    plainBinary(operator, a, b);
  return result ?? fail(`${operator} does not work between ${described(a)} and ${described(b)}.`);
}

export function unary(operator: string, operand: Value): Value {
  if (operator === "not") return !isTrue(operand);
  if (typeof operand === "number" && operator !== "~") return operator === "-" ? -operand : operand;
  if (typeof operand === "bigint" || typeof operand === "boolean") {
    return operator === "-" ? -BigInt(operand) : operator === "~" ? ~BigInt(operand) : BigInt(operand);
  }
  return delegated(operator, [operand]) ?? fail(`${operator} does not work on ${described(operand)}.`);
}

export function position(key: Value, length: number): number {
  const index = Number(integerOf(key));
  if (index < -length || index >= length) fail(`Index ${index} is out of range for a length of ${length}.`);
  return index < 0 ? index + length : index;
}

/** The start, stop and step that a slice selects from `length` items. */
function resolve({ bounds }: Slice, length: number): [number, number, number] {
  const [start, stop, step = 1] = bounds.map((bound) =>
    bound === null ? undefined : Number(integerOf(bound)),
  );
  if (step === 0) fail("The step of a slice cannot be 0.");
  const [low, high] = step > 0 ? [0, length] : [-1, length - 1];
  const clamp = (index: number) => Math.min(Math.max(index < 0 ? index + length : index, low), high);
  const [first, last] = step > 0 ? [low, high] : [high, low];
  return [start === undefined ? first : clamp(start), stop === undefined ? last : clamp(stop), step];
}

export function getItem(container: Value, key: Value): Value {
  if (container instanceof Dict && container.typeName === "dict") {
    const value = container.get(key);
    return value === undefined ? fail(`The dict has no key ${repr(key)}.`) : value;
  }
  if (container instanceof PyObject && container.getItem) return container.getItem(key);
  const listable = typeof container === "string" || container instanceof IntegerRange;
  const items = listable
    ? listOf(container)
    : (sequenceOf(container) ?? fail(`Cannot index ${described(container)}.`));
  if (!(key instanceof Slice)) return items[position(key, items.length)] ?? null;
  const [start, stop, step] = resolve(key, items.length);
  const length = Math.max(0, Math.ceil((stop - start) / step));
  allocate(length);
  return rebuilt(
    container,
    Array.from({ length }, (_, i) => items[start + i * step] ?? null),
  );
}

export function setItem(container: Value, key: Value, value: Value): void {
  if (Array.isArray(container) && !(key instanceof Slice)) container[position(key, container.length)] = value;
  else if (container instanceof PyObject && container.setItem && container.typeName !== "set")
    container.setItem(key, value);
  else fail(`Cannot assign to this part of ${described(container)}.`);
}

export function deleteItem(container: Value, key: Value): void {
  if (Array.isArray(container)) {
    spend(container.length / 16);
    container.splice(position(key, container.length), 1);
  } else if (!(container instanceof Dict)) fail(`Cannot delete from ${described(container)}.`);
  else if (!container.delete(key)) fail(`The ${container.typeName} has no key ${repr(key)}.`);
}
