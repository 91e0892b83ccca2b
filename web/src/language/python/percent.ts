// The % operator on strings.
import { fail } from "../problem.ts";
import { Dict } from "./dicts.ts";
import { raise } from "./errors.ts";
import { converted, fillIn, format } from "./format.ts";
import { floatOf, integerOf, isNumeric, scalarOf, Tuple, typeName, unwrapped, type Value } from "./values.ts";

const FIELD = /%(?:\(([^)]*)\))?([-+ 0#]*)(\d*|\*)(?:\.(\d*|\*))?[hlL]?(.?)/gs;

function whole(value: Value, type: string): bigint {
  const number = scalarOf(value, "int");
  if (!"diu".includes(type)) return integerOf(number);
  if (!isNumeric(number))
    raise("TypeError", `%${type} format: a real number is required, not ${typeName(value)}`);
  if (typeof number !== "number") return BigInt(number);
  return Number.isFinite(number)
    ? BigInt(Math.trunc(number))
    : fail(`%${type} cannot show ${format(number, "")}.`);
}

export function formatPercent(template: string, operand: Value): string {
  const plain = unwrapped(operand);
  const values = plain instanceof Tuple ? plain.values.toReversed() : [operand];
  const next = () =>
    values.length > 0 ? (values.pop() ?? null) : raise("TypeError", "not enough arguments for format string");
  const named = (key: string) => {
    const value = plain instanceof Dict ? plain.get(key) : raise("TypeError", "format requires a mapping");
    return value === undefined ? raise("KeyError", key) : value;
  };
  const text = fillIn(template, FIELD, (field, key, flags, givenWidth, places, type) => {
    if (field === "%%") return "%";
    const [width, digits] = [givenWidth, places].map((part) =>
      part === "*" ? String(integerOf(next())) : part,
    );
    const precision = digits === undefined ? "" : `.${digits || 0}`;
    const value = key === undefined ? next() : named(key);
    const side = flags.includes("-") ? "<" : "";
    if (type === "s" || type === "r")
      return format(converted(value, type), `${side || ">"}${width}${precision}`);
    const sign = ["+", " "].find((each) => flags.includes(each)) ?? "";
    const layout = `${side}${sign}${flags.includes("#") ? "#" : ""}${!side && flags.includes("0") ? "0" : ""}${width}`;
    if (/[eEfFgG]/.test(type)) return format(floatOf(value), layout + precision + type);
    if (!/[diuxXo]/.test(type) || precision) fail(`The playground cannot format ${field}.`);
    return format(whole(value, type), layout + type.replace(/[iu]/, "d"));
  });
  const isMapping = plain instanceof Dict || Array.isArray(plain);
  return values.length > 0 && !isMapping
    ? raise("TypeError", "not all arguments converted during string formatting")
    : text;
}
