// The methods of strings.
import { fail } from "../problem.ts";
import { allocate, spend } from "./budget.ts";
import { protocols } from "./container-methods.ts";
import { raise } from "./errors.ts";
import { converted, fillIn, format, join } from "./format.ts";
import { type Body, methods, spread } from "./functions.ts";
import { getItem } from "./items.ts";
import { Slice } from "./ranges.ts";
import {
  type Arguments,
  integerOf,
  isTrue,
  lengthOf,
  listOf,
  sequenceOf,
  Tuple,
  textOf,
  typeName,
  type Value,
} from "./values.ts";

type TextBody = Body<[string]>;

const FIELD = /\{\{|\}\}|\{(\w*)((?:\[[^\]]*\])*)(?:!([rs]))?(?::((?:[^{}]|\{\w*\})*))?\}|[{}]/g;

function formatTemplate(template: string, { positional, keywords }: Arguments): string {
  let next = 0;
  const fill = (text: string): string =>
    fillIn(text, FIELD, (whole, key, indices, conversion = "", spec = "") => {
      if (whole.length === 1)
        fail(
          "format cannot read a { or } here. A field is a name or a number, with [keys] but no attributes.",
        );
      if (key === undefined) return whole.slice(1);
      const index = /^\d*$/.test(key) ? (key === "" ? next++ : Number(key)) : null;
      const root = index === null ? keywords.get(key) : positional[index];
      if (root === undefined && index === null) raise("KeyError", key);
      if (root === undefined)
        raise("IndexError", `Replacement index ${index} out of range for positional args tuple`);
      const keys = indices.match(/[^[\]]+/g) ?? [];
      const value = [...keys].reduce(
        (inner: Value, each) => getItem(inner, /^\d+$/.test(each) ? BigInt(each) : each),
        root,
      );
      return format(converted(value, conversion), fill(spec));
    });
  return fill(template);
}

function split(text: string, separator: Value, most: Value): string[] {
  const limit = most === null || integerOf(most) < 0n ? Infinity : Number(integerOf(most));
  if (separator === "") raise("ValueError", "empty separator");
  if (separator !== null) {
    const parts = text.split(textOf(separator));
    return parts.length > limit + 1
      ? [...parts.slice(0, limit), parts.slice(limit).join(textOf(separator))]
      : parts;
  }
  const words = [...text.matchAll(/\S+/g)];
  const first = words.slice(0, limit).map(([word]) => word);
  return words.length > limit ? [...first, text.slice(words[limit].index)] : first;
}

const backwards = (text: string) => [...text].reverse().join("");

const stripping =
  (left: boolean, right: boolean): TextBody =>
  (text, given) => {
    const characters = [...text];
    spend(characters.length * (typeof given === "string" ? given.length / 256 : 0));
    const kept = (character: string) =>
      given === null ? /\S/.test(character) : !textOf(given).includes(character);
    if (!characters.some(kept)) return "";
    return characters
      .slice(left ? characters.findIndex(kept) : 0, right ? characters.findLastIndex(kept) + 1 : undefined)
      .join("");
  };

const searching =
  (method: "indexOf" | "lastIndexOf", strict: boolean): TextBody =>
  (text, part, from, to) => {
    const slice = new Slice([from, to, null]);
    const within = textOf(getItem(text, slice));
    const index = within[method](textOf(part));
    if (index < 0) return strict ? raise("ValueError", "substring not found") : -1n;
    return BigInt(slice.resolve(lengthOf(text)).start + lengthOf(within.slice(0, index)));
  };

const padding =
  (before: (room: number, width: number) => number): TextBody =>
  (text, given, fill) => {
    const width = Number(integerOf(given));
    const room = Math.max(0, width - lengthOf(text));
    allocate(room);
    return (
      textOf(fill ?? " ").repeat(before(room, width)) +
      text +
      textOf(fill ?? " ").repeat(room - before(room, width))
    );
  };

function partition(text: string, separator: string, index: number, absent: string[]): Tuple {
  return new Tuple(
    index < 0 ? absent : [text.slice(0, index), separator, text.slice(index + separator.length)],
  );
}

const capitalized = (text: string) => text.toLowerCase().replace(/^./su, (first) => first.toUpperCase());
const choices = (given: Value) => (sequenceOf(given) ?? [given]).map(textOf);

const TABLE: Record<string, TextBody> = {
  "format(*args, **named)": (text, args, named) => formatTemplate(text, spread(args, named)),
  "join(items)": (text, items) => {
    const check = (item: Value, i: number) =>
      typeof item === "string"
        ? item
        : raise("TypeError", `sequence item ${i}: expected str instance, ${typeName(item)} found`);
    return join(listOf(items).map(check), text);
  },
  "split(sep?, maxsplit?)": split,
  "rsplit(sep?, maxsplit?)": (text, separator, most) =>
    split(backwards(text), separator && backwards(textOf(separator)), most)
      .map(backwards)
      .reverse(),
  "splitlines(keepends?)": (text, keep) =>
    Array.from(text.matchAll(/(?!$)([^\r\n]*)(?:\r\n|\r|\n|$)/g), (match) => match[isTrue(keep) ? 0 : 1]),
  "partition(sep)": (text, sep) => partition(text, textOf(sep), text.indexOf(textOf(sep)), [text, "", ""]),
  "rpartition(sep)": (text, sep) =>
    partition(text, textOf(sep), text.lastIndexOf(textOf(sep)), ["", "", text]),
  "replace(old, new, count?)": (text, old, fresh, count) =>
    join(old === "" && count === null ? ["", ...text, ""] : split(text, textOf(old), count), textOf(fresh)),
  "count(sub)": (text, part) =>
    BigInt(part === "" ? lengthOf(text) + 1 : text.split(textOf(part)).length - 1),
  "find(sub, start?, end?)": searching("indexOf", false),
  "rfind(sub, start?, end?)": searching("lastIndexOf", false),
  "index(sub, start?, end?)": searching("indexOf", true),
  "rindex(sub, start?, end?)": searching("lastIndexOf", true),
  "strip(chars?)": stripping(true, true),
  "lstrip(chars?)": stripping(true, false),
  "rstrip(chars?)": stripping(false, true),
  "removeprefix(prefix)": (text, part) =>
    text.startsWith(textOf(part)) ? text.slice(textOf(part).length) : text,
  "removesuffix(suffix)": (text, part) =>
    text.endsWith(textOf(part)) ? text.slice(0, text.length - textOf(part).length) : text,
  "startswith(prefix)": (text, given) => choices(given).some((prefix) => text.startsWith(prefix)),
  "endswith(suffix)": (text, given) => choices(given).some((suffix) => text.endsWith(suffix)),
  "upper()": (text) => text.toUpperCase(),
  "lower()": (text) => text.toLowerCase(),
  "capitalize()": capitalized,
  "title()": (text) => text.replace(/\p{Cased}+/gu, capitalized),
  "ljust(width, fillchar?)": padding(() => 0),
  "rjust(width, fillchar?)": padding((room) => room),
  "center(width, fillchar?)": padding((room, width) => (room >> 1) + (room & width & 1)),
  "zfill(width)": (text, width) => {
    const room = Math.max(0, Number(integerOf(width)) - lengthOf(text));
    allocate(room);
    return text.replace(/^[-+]?/, (sign) => sign + "0".repeat(room));
  },
  "isdigit()": (text) => /^[\p{Nd}²³¹⁰⁴-⁹]+$/u.test(text),
  "isdecimal()": (text) => /^\p{Nd}+$/u.test(text),
  "isalpha()": (text) => /^\p{L}+$/u.test(text),
  "isalnum()": (text) => /^[\p{L}\p{N}]+$/u.test(text),
  "isspace()": (text) => /^\s+$/.test(text),
  "isupper()": (text) => /\p{Uppercase}/u.test(text) && !/\p{Lowercase}/u.test(text),
  "islower()": (text) => /\p{Lowercase}/u.test(text) && !/\p{Uppercase}/u.test(text),
  "isidentifier()": (text) => /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(text),
};

/** Each method costs by the length of its string. */
const paid = Object.entries(TABLE).map(([signature, body]): [string, TextBody] => [
  signature,
  (text, ...values) => {
    spend(text.length / 4);
    return body(text, ...values);
  },
]);

export const STRING_METHODS = methods((self) => typeof self === "string", {
  ...protocols([]),
  "__getitem__(key)": getItem,
  ...Object.fromEntries(paid),
});
