// Python's arithmetic on bools, ints and floats.
import { fail } from "../problem.ts";
import { exceed, LIMITS, spend } from "./budget.ts";
import { raise } from "./errors.ts";
import type { Value } from "./values.ts";

const LARGEST_INTEGER = 1n << BigInt(LIMITS.integerBits);
const LARGEST_EXACT_POWER = 400;
/** How Python words a division by zero, of ints and of floats. */
const BY_ZERO = new Map([
  ["/", ["division by zero", "float division by zero"]],
  ["//", ["integer division or modulo by zero", "float floor division by zero"]],
  ["%", ["integer modulo by zero", "float modulo"]],
]);

function tooLarge(): never {
  return exceed(`A whole number may have at most ${LIMITS.integerBits} bits here.`);
}

export function asFloat(value: boolean | bigint | number): number {
  const float = Number(value);
  if (typeof value === "bigint" && !Number.isFinite(float))
    raise(
      "OverflowError",
      "int too large to convert to float",
      "This whole number is too large for a float.",
    );
  return float;
}

/** Divides before rounding, since the quotient may fit a float where the operands do not. */
function quotient(a: bigint, b: bigint, scale = 0): number {
  const [top, bottom] = [a < 0n ? -a : a, b < 0n ? -b : b];
  const exponent = top.toString(2).length - bottom.toString(2).length;
  const shift = BigInt(64 - exponent);
  const [dividend, divisor] = shift > 0n ? [top << shift, bottom] : [top, bottom << -shift];
  // A remainder sets the last bit, so that it is not rounded as a tie.
  const digits = (dividend / divisor) | BigInt(dividend % divisor !== 0n);
  const half = (exponent + scale) >> 1;
  const size = Number(digits) * 2 ** -64 * 2 ** half * 2 ** (exponent + scale - half);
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
    case "/": {
      const result = a === 0n ? 0 / Math.sign(Number(b)) : quotient(a, b);
      if (Number.isFinite(result)) return result;
      const wording = "integer division result too large for a float";
      return raise("OverflowError", wording, "This quotient is too large for a float.");
    }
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
      if (b < 0n) raise("ValueError", "negative shift count");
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

/** A finite float as a whole number and a power of two. */
export function binaryParts(x: number): [whole: bigint, exponent: number] {
  let [scaled, exponent] = [x, 0];
  for (; !Number.isInteger(scaled); exponent--) scaled *= 2;
  return [BigInt(scaled), exponent];
}

/** JavaScript's `**` can miss by a digit, as in 10 ** -5, so small whole powers are worked out exactly. */
function floatPower(a: number, b: number): number {
  if (b === 2 || b === -1) return b === 2 ? a * a : 1 / a;
  const rough = a ** b;
  const plain = Math.abs(rough) > 1e-300 && Math.abs(rough) < 1e300;
  if (!plain || !Number.isInteger(b) || Math.abs(b) > LARGEST_EXACT_POWER || b === 0) return rough;
  spend(Math.abs(b) / 4);
  const [whole, exponent] = binaryParts(a);
  const power = whole ** BigInt(Math.abs(b));
  return b > 0 ? quotient(power, 1n, exponent * b) : quotient(1n, power, exponent * b);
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
    case "**": {
      // JavaScript gives NaN for these.
      if (a === 1 || (a === -1 && Math.abs(b) === Number.POSITIVE_INFINITY)) return 1;
      if (a === 0 && b < 0) raise("ZeroDivisionError", "0.0 cannot be raised to a negative power");
      if (a < 0 && Number.isFinite(a) && Number.isFinite(b) && !Number.isInteger(b))
        fail("A negative number has no real fractional power, and the playground has no complex numbers.");
      const power = floatPower(a, b);
      if (Number.isFinite(power) || !Number.isFinite(a + b)) return power;
      return raise("OverflowError", "(34, 'Numerical result out of range')");
    }
    default:
      return undefined;
  }
}

export function arithmetic(operator: string, a: boolean | bigint | number, b: typeof a): Value | undefined {
  const floats = typeof a === "number" || typeof b === "number";
  const byZero = Number(b) === 0 && BY_ZERO.get(operator)?.[Number(floats)];
  if (byZero) raise("ZeroDivisionError", byZero, "Division by zero.");
  if (floats) return floatOperation(operator, asFloat(a), asFloat(b));
  const result = integerOperation(operator, BigInt(a), BigInt(b));
  if (typeof result !== "bigint") return result;
  if (result > LARGEST_INTEGER || result < -LARGEST_INTEGER) tooLarge();
  return typeof a === "boolean" && typeof b === "boolean" && "&|^".includes(operator)
    ? result === 1n
    : result;
}
