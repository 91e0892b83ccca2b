// int(), float() and round().
import { fail } from "../problem.ts";
import { asFloat } from "./arithmetic.ts";
import { raise } from "./errors.ts";
import { repr } from "./format.ts";
import { apply } from "./functions.ts";
import { Instance } from "./instances.ts";
import { divideToEven, roundTo } from "./numbers.ts";
import { integerOf, isNumeric, objectIs, PyObject, scalarOf, typeName, type Value } from "./values.ts";

const SPECIAL_FLOATS = new Map(Object.entries({ inf: Infinity, infinity: Infinity, nan: Number.NaN }));
const PREFIXES = new Map([
  [2, "0b"],
  [8, "0o"],
  [16, "0x"],
]);
const LONGEST_INTEGER = 1000;

/** A number's text without its sign, its spaces and the underscores between its digits. */
function unsigned(text: string): { negative: boolean; body: string } {
  const plain = text.trim().toLowerCase();
  return {
    negative: plain.startsWith("-"),
    body: plain.replace(/^[-+]/, "").replace(/(?<=[\da-f])_(?=[\da-f])/g, ""),
  };
}

function parseInteger(text: string, base: number): bigint {
  if (text.length > LONGEST_INTEGER || base < 2 || base > 36)
    fail("int reads up to 1000 digits here, in a base from 2 to 36.");
  const { negative, body } = unsigned(text);
  const digits = Array.from(body.startsWith(PREFIXES.get(base) ?? " ") ? body.slice(2) : body, (digit) =>
    Number.parseInt(digit, base),
  );
  if (digits.length === 0 || digits.some(Number.isNaN))
    raise("ValueError", `invalid literal for int() with base ${base}: ${repr(text)}`);
  const whole = digits.reduce((total, digit) => total * BigInt(base) + BigInt(digit), 0n);
  return negative ? -whole : whole;
}

export function toInteger(given: Value, base: Value = null): bigint {
  if (typeof given === "string") return parseInteger(given, Number(integerOf(base ?? 10n)));
  const value = scalarOf(given, "int");
  if (!isNumeric(value))
    raise(
      "TypeError",
      `int() argument must be a string, a bytes-like object or a real number, not '${typeName(value)}'`,
    );
  if (typeof value !== "number") return BigInt(value);
  if (Number.isNaN(value)) raise("ValueError", "cannot convert float NaN to integer");
  return Number.isFinite(value)
    ? BigInt(Math.trunc(value))
    : raise("OverflowError", "cannot convert float infinity to integer");
}

export function toFloat(given: Value): number {
  const value = scalarOf(given, "float");
  if (isNumeric(value)) return asFloat(value);
  if (typeof value !== "string")
    raise("TypeError", `float() argument must be a string or a real number, not '${typeName(value)}'`);
  const { negative, body } = unsigned(value);
  const magnitude = /^(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/.test(body) ? Number(body) : SPECIAL_FLOATS.get(body);
  if (magnitude === undefined) raise("ValueError", `could not convert string to float: ${repr(value)}`);
  return negative ? -magnitude : magnitude;
}

export function round(value: Value, digits: Value): Value {
  const args = digits === null ? [] : [digits];
  if (!isNumeric(value)) {
    const own =
      value instanceof Instance ? undefined : value instanceof PyObject && value.attribute?.("__round__");
    const result =
      value instanceof Instance ? value.special("__round__", ...args) : own ? apply(own, ...args) : undefined;
    return result === undefined ? objectIs(value, "cannot be rounded") : result;
  }
  const places = Number(integerOf(digits ?? 0n));
  if (typeof value === "number")
    return digits === null ? toInteger(roundTo(value, 0)) : roundTo(value, places);
  const [whole, unit] = [BigInt(value), 10n ** BigInt(Math.min(Math.max(-places, 0), 2000))];
  return (whole < 0n ? -divideToEven(-whole, unit) : divideToEven(whole, unit)) * unit;
}
