// repr, str, format specs, str.format and the % operator.
import { fail } from "../problem.ts";
import { allocate, spend } from "./budget.ts";
import { fixed, floatText, isNegative, positional, scientific, significant, trimmed } from "./numbers.ts";
import {
  type Arguments,
  Dict,
  described,
  isNumeric,
  PyObject,
  scalarOf,
  Tuple,
  type Value,
} from "./values.ts";

const SPEC = /^(?:(.)?([<>^=]))?([-+ ])?(0)?(\d+)?([,_])?(?:\.(\d+))?([bdeEfFgGosxX%])?$/su;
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
  if (!(value instanceof Dict)) return value.repr?.() ?? `<${value.typeName}>`;
  if (value.typeName === "set") return value.length() === 0 ? "set()" : `{${listed(value.items())}}`;
  return `{${join(
    value.entries().map((entry) => entry.map(inner).join(": ")),
    ", ",
  )}}`;
}

export function str(value: Value): string {
  if (typeof value === "string") return value;
  return value instanceof PyObject && value.str ? value.str() : repr(value);
}

function quoted(text: string): string {
  allocate(text.length);
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const special = new RegExp(`[\\\\\\n\\t\\r${quote}]`, "g");
  return quote + text.replace(special, (character) => ESCAPED.get(character) ?? `\\${character}`) + quote;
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
  if (type === "s" || (radix && type)) fail(`The format "${type}" does not suit ${described(value)}.`);
  return floatBody(Number(value), type.toLowerCase(), precision);
}

export function format(given: Value, spec: string): string {
  if (spec === "") return str(given);
  const [, fill, align, signs = "-", zero, width = "0", grouping, places, type = ""] =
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
    if (/[A-Z]/.test(type)) body = body.toUpperCase();
    if (grouping) body = body.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, grouping));
  } else if (typeof value === "string" && (type === "" || type === "s")) {
    body = [...value].slice(0, precision).join("");
  } else {
    fail(`The format "${spec}" does not suit ${described(value)}.`);
  }
  const room = Math.max(0, Number(width) - sign.length - [...body].length);
  const padding = (count: number) => (fill ?? zero ?? " ").repeat(count);
  const side = align ?? (typeof value === "string" ? "<" : zero ? "=" : ">");
  if (side === "=") return sign + padding(room) + body;
  const before = side === ">" ? room : side === "^" ? room >> 1 : 0;
  return padding(before) + sign + body + padding(room - before);
}

export function converted(value: Value, conversion: string): Value {
  return conversion === "" ? value : conversion === "s" ? str(value) : repr(value);
}

/** Replaces each match, and pays for the text as it grows. */
function fillIn(template: string, pattern: RegExp, replace: (...groups: string[]) => string): string {
  let length = template.length;
  return template.replace(pattern, (...groups: string[]) => {
    const text = replace(...groups);
    allocate(text.length, length);
    length += text.length;
    return text;
  });
}

export function formatTemplate(template: string, { positional, keywords }: Arguments): string {
  let next = 0;
  return fillIn(
    template,
    /\{\{|\}\}|\{(\w*)(?:!([rs]))?(?::([^{}]*))?\}/g,
    (whole, key, conversion = "", spec = "") => {
      if (key === undefined) return whole.slice(1);
      const value = /^\d*$/.test(key) ? positional[key === "" ? next++ : Number(key)] : keywords.get(key);
      return value === undefined
        ? fail(`format has no value for ${whole}.`)
        : format(converted(value, conversion), spec);
    },
  );
}

export function formatPercent(template: string, operand: Value): string {
  const values = operand instanceof Tuple ? [...operand.values] : [operand];
  const text = fillIn(
    template,
    /%([-+ 0]*)(\d*)(\.\d+)?(.?)/g,
    (whole, flags, width, precision = "", type = "") => {
      if (type === "%") return "%";
      const value = values.length > 0 ? (values.shift() ?? null) : fail(`There is no value for ${whole}.`);
      const left = flags.includes("-");
      if (type === "s" || type === "r")
        return format(converted(value, type), `${left ? "<" : ">"}${width}${precision}`);
      const layout = `${left ? "<" : ""}${/[+ ]/.exec(flags)?.[0] ?? ""}${!left && flags.includes("0") ? "0" : ""}${width}`;
      const number = scalarOf(value);
      if (type !== "d" && type !== "i") return format(number, layout + precision + (type || "%%"));
      return format(Number.isFinite(number) ? BigInt(Math.trunc(Number(number))) : number, `${layout}d`);
    },
  );
  return values.length > 0 ? fail("There are more values than % places for them.") : text;
}
