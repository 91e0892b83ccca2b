// repr, str and format specs.
import { fail } from "../problem.ts";
import { allocate, spend } from "./budget.ts";
import { Dict, DictView } from "./dicts.ts";
import { raise } from "./errors.ts";
import { fixed, floatText, isNegative, positional, scientific, significant, trimmed } from "./numbers.ts";
import { Slice } from "./ranges.ts";
import { PySet } from "./sets.ts";
import { isNumeric, listOf, PyObject, scalarOf, Tuple, typeName, type Value } from "./values.ts";

const SPEC = /^(?:(.)?([<>^=]))?([-+ ])?(#)?(0)?(\d+)?([,_])?(?:\.(\d+))?([bdeEfFgGosxX%])?$/su;
const MOST_DIGITS = 400;
const RADIX = new Map(Object.entries({ b: 2, o: 8, x: 16, X: 16, d: 10, "": 10 }));
const ESCAPED = new Map(Object.entries({ "\n": "\\n", "\t": "\\t", "\r": "\\r" }));

export function join(parts: string[], separator = ""): string {
  allocate(parts.reduce((total, part) => total + part.length + separator.length, 0));
  return parts.join(separator);
}

export function repr(value: Value, enclosing: Value[] = []): string {
  spend(1);
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return floatText(value);
  if (typeof value === "string") return quoted(value);
  if (enclosing.includes(value)) return Array.isArray(value) ? "[...]" : "{...}";
  const inner = (item: Value) => repr(item, [...enclosing, value]);
  const listed = (items: Value[]) => join(items.map(inner), ", ");
  if (Array.isArray(value)) return `[${listed(value)}]`;
  if (value instanceof Tuple) return `(${listed(value.values)}${value.values.length === 1 ? "," : ""})`;
  if (value instanceof Slice) return `slice(${listed(value.bounds)})`;
  if (value instanceof DictView) return `${value.typeName}([${listed(listOf(value))}])`;
  if (value instanceof PySet) {
    const members = value.length() === 0 ? "" : `{${listed(listOf(value))}}`;
    return members && value.typeName === "set" ? members : `${value.typeName}(${members})`;
  }
  if (!(value instanceof Dict)) return value.repr?.() ?? `<${value.typeName} object>`;
  return `{${join(
    value.entries().map((entry) => entry.map(inner).join(": ")),
    ", ",
  )}}`;
}

export function str(value: Value): string {
  if (typeof value === "string") return value;
  return (value instanceof PyObject ? value.str?.() : undefined) ?? repr(value);
}

function quoted(text: string): string {
  allocate(text.length);
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = (character: string) => {
    if (character === "\\" || character === quote) return `\\${character}`;
    if (`"' `.includes(character)) return character;
    const code = (character.codePointAt(0) ?? 0).toString(16);
    const [letter, length] = code.length > 4 ? ["U", 8] : code.length > 2 ? ["u", 4] : ["x", 2];
    return ESCAPED.get(character) ?? `\\${letter}${code.padStart(length, "0")}`;
  };
  return quote + text.replace(/[\\'"\p{C}\p{Z}]/gu, escaped) + quote;
}

function unknownCode(type: string, value: Value): never {
  return raise("ValueError", `Unknown format code '${type}' for object of type '${typeName(value)}'`);
}

function floatBody(x: number, type: string, precision: number | undefined): string {
  if (!Number.isFinite(x)) return floatText(Math.abs(x)) + (type === "%" ? "%" : "");
  if (type === "f") return fixed(x, precision ?? 6);
  if (type === "%") return Number.isFinite(x * 100) ? `${fixed(x * 100, precision ?? 6)}%` : "inf%";
  if (type === "e") return scientific(significant(x, (precision ?? 6) + 1));
  if (type === "" && precision === undefined) return floatText(Math.abs(x));
  const count = Math.max(precision ?? 6, 1);
  const decimal = trimmed(significant(x, count));
  if (decimal.exponent < -4 || decimal.exponent >= (type === "g" ? count : count - 1))
    return scientific(decimal);
  const text = positional(decimal);
  return type === "" && !text.includes(".") ? `${text}.0` : text;
}

function numberBody(value: bigint | number, type: string, precision: number | undefined): string {
  const radix = RADIX.get(type);
  if (typeof value === "bigint" && radix) return (value < 0n ? -value : value).toString(radix);
  if (type === "s" || (radix && type)) unknownCode(type, value);
  return floatBody(Number(value), type.toLowerCase(), precision);
}

export function format(given: Value, spec: string): string {
  const own = given instanceof PyObject ? given.format?.(spec) : undefined;
  if (own !== undefined) return own;
  if (spec === "") return str(given);
  const [, fill, align, signs = "-", prefixed, zero, width = "0", grouping, places, type = ""] =
    SPEC.exec(spec) ?? fail(`"${spec}" is not a format. Try one such as .3f or >8.`);
  const precision = places === undefined ? undefined : Number(places);
  if ((precision ?? 0) > MOST_DIGITS) fail(`A format may ask for at most ${MOST_DIGITS} digits.`);
  allocate(Number(width) + (precision ?? 0) * 10);
  const value = scalarOf(given);
  let [sign, body] = ["", ""];
  if (isNumeric(value)) {
    const number = typeof value === "boolean" ? BigInt(value) : value;
    sign = isNegative(Number(number)) ? "-" : signs.replace("-", "");
    body = numberBody(number, type, precision);
    const isDecimal = (RADIX.get(type) ?? 10) === 10;
    if (isDecimal ? prefixed || (grouping && zero) : grouping)
      fail(`The playground cannot format with "${spec}".`);
    if (prefixed) sign += `0${type}`;
    if (/[A-Z]/.test(type)) body = body.toUpperCase();
    if (grouping) body = body.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, grouping));
  } else if (typeof value === "string" && (type === "" || type === "s")) {
    body = [...value].slice(0, precision).join("");
  } else if (typeof value === "string") {
    unknownCode(type, value);
  } else {
    raise("TypeError", `unsupported format string passed to ${typeName(value)}.__format__`);
  }
  const room = Math.max(0, Number(width) - sign.length - [...body].length);
  const padding = (count: number) => (fill ?? zero ?? " ").repeat(count);
  const side = align ?? (typeof value === "string" ? "<" : zero ? "=" : ">");
  if (side === "=") return sign + padding(room) + body;
  const before = side === ">" ? room : side === "^" ? room >> 1 : 0;
  return padding(before) + sign + body + padding(room - before);
}

export function converted(value: Value, conversion: string): Value {
  if (conversion === "a") fail("The playground's Python has no !a conversion.");
  return conversion === "" ? value : conversion === "s" ? str(value) : repr(value);
}

/** Replaces each match, and pays for the text as it grows. */
export function fillIn(template: string, pattern: RegExp, replace: (...groups: string[]) => string): string {
  let length = template.length;
  return template.replace(pattern, (...groups: string[]) => {
    const text = replace(...groups);
    allocate(text.length, length);
    length += text.length;
    return text;
  });
}
