// Attribute look-up, and the methods of lists, dicts, sets and strings.
import { fail, suggestion } from "../problem.ts";
import { allocate, spend } from "./budget.ts";
import { format, formatTemplate, join, repr } from "./format.ts";
import { apply, Builtin, builtin } from "./functions.ts";
import { binary, deleteItem, equals, getItem } from "./operators.ts";
import {
  Dict,
  described,
  integerOf,
  isTrue,
  listOf,
  Namespace,
  PyObject,
  Tuple,
  textOf,
  type Value,
} from "./values.ts";

/** A function that changes something and returns None. */
export function procedure(signature: string, body: (...values: Value[]) => unknown): Builtin {
  return builtin(signature, (...values) => {
    body(...values);
    return null;
  });
}

export function sorted(items: Value[], key: Value, reverse: Value): Value[] {
  const direction = isTrue(reverse) ? -1 : 1;
  const before = (a: Value, b: Value) => {
    spend(1);
    return isTrue(binary("<", a, b));
  };
  return items
    .map((item) => ({ item, rank: key === null ? item : apply(key, item) }))
    .sort((a, b) => direction * (before(a.rank, b.rank) ? -1 : before(b.rank, a.rank) ? 1 : 0))
    .map(({ item }) => item);
}

export function pairsOf(source: Value): [Value, Value][] {
  if (source instanceof Dict && source.typeName === "dict") return source.entries();
  return listOf(source).map((pair) => {
    const items = listOf(pair);
    const [key = null, value = null] = items;
    return items.length === 2 ? [key, value] : fail("A dict is made from pairs of a key and a value.");
  });
}

export function extend(list: Value[], items: Value[]): void {
  allocate(items.length, list.length);
  for (const item of items) list.push(item);
}

function indexOf(items: Value[], item: Value): bigint {
  const index = items.findIndex((each) => equals(each, item));
  return index < 0 ? fail(`${repr(item)} is not in the list.`) : BigInt(index);
}

function searchMethods(items: Value[]): Builtin[] {
  return [
    builtin("count(item)", (item) => BigInt(items.filter((each) => equals(each, item)).length)),
    builtin("index(item)", (item) => indexOf(items, item)),
  ];
}

function listMethods(list: Value[]): Builtin[] {
  return [
    procedure("append(item)", (item) => extend(list, [item])),
    procedure("extend(items)", (items) => extend(list, listOf(items))),
    procedure("insert(index, item)", (index, item) => {
      allocate(list.length + 1);
      list.splice(Number(integerOf(index)), 0, item);
    }),
    builtin("pop(index?)", (index) => {
      const item = getItem(list, index ?? -1n);
      if (index === null) list.pop();
      else deleteItem(list, index);
      return item;
    }),
    procedure("remove(item)", (item) => deleteItem(list, indexOf(list, item))),
    procedure("clear()", () => replaceAll(list, [])),
    procedure("reverse()", () => replaceAll(list, listOf(list).reverse())),
    procedure("sort(key?, reverse?)", (key, reverse) => replaceAll(list, sorted(listOf(list), key, reverse))),
    builtin("copy()", () => listOf(list)),
    ...searchMethods(list),
  ];
}

export function replaceAll(list: Value[], items: Value[]): void {
  list.length = 0;
  extend(list, items);
}

function dictMethods(dict: Dict): Builtin[] {
  if (dict.typeName === "set") return [procedure("add(item)", (item) => dict.setItem(item, null))];
  const get = (key: Value, fallback: Value) => (dict.get(key) === undefined ? fallback : getItem(dict, key));
  return [
    builtin("keys()", () => dict.items()),
    builtin("values()", () => dict.entries().map(([, value]) => value)),
    builtin("items()", () => dict.entries().map((entry) => new Tuple([...entry]))),
    builtin("get(key, default?)", get),
    builtin("copy()", () => new Dict(dict.entries())),
    builtin("setdefault(key, default?)", (key, fallback) => {
      dict.setItem(key, get(key, fallback));
      return getItem(dict, key);
    }),
    builtin("pop(key, *default)", (key, defaults) => {
      const [fallback] = listOf(defaults);
      const value = fallback === undefined ? getItem(dict, key) : get(key, fallback);
      dict.delete(key);
      return value;
    }),
    procedure("update(other)", (other) => {
      for (const [key, value] of pairsOf(other)) dict.setItem(key, value);
    }),
  ];
}

function stringMethods(text: string): Builtin[] {
  spend(text.length / 4);
  const padded = (name: string, align: string) =>
    builtin(`${name}(width, fill?)`, (width, fill) =>
      format(text, `${textOf(fill ?? " ")}${align}${integerOf(width)}`),
    );
  return [
    new Builtin("format", (args) => formatTemplate(text, args)),
    builtin("join(items)", (items) => join(listOf(items).map(textOf), text)),
    builtin("split(sep?)", (separator) =>
      separator === null ? [...(text.match(/\S+/g) ?? [])] : text.split(textOf(separator)),
    ),
    builtin("replace(old, new)", (old, fresh) =>
      join(textOf(old) === "" ? ["", ...text, ""] : text.split(textOf(old)), textOf(fresh)),
    ),
    builtin("strip()", () => text.trim()),
    builtin("upper()", () => text.toUpperCase()),
    builtin("lower()", () => text.toLowerCase()),
    builtin("startswith(prefix)", (prefix) => text.startsWith(textOf(prefix))),
    builtin("endswith(suffix)", (suffix) => text.endsWith(textOf(suffix))),
    padded("ljust", "<"),
    padded("rjust", ">"),
    padded("center", "^"),
  ];
}

function methodsOf(object: Value): Builtin[] {
  if (Array.isArray(object)) return listMethods(object);
  if (typeof object === "string") return stringMethods(object);
  if (object instanceof Tuple) return searchMethods(object.values);
  return object instanceof Dict ? dictMethods(object) : [];
}

export function findAttribute(object: Value, name: string): Value | undefined {
  const own = object instanceof PyObject ? object.attribute?.(name) : undefined;
  if (own !== undefined) return own;
  spend(10);
  return methodsOf(object).find((method) => method.name === name);
}

export function getAttribute(object: Value, name: string): Value {
  const found = findAttribute(object, name);
  if (found !== undefined) return found;
  const advice = object instanceof PyObject && object.whyMissing?.(name);
  if (advice) fail(advice);
  const known =
    object instanceof Namespace ? object.members.keys() : methodsOf(object).map((each) => each.name);
  const owner = object instanceof Namespace ? object.typeName : `This is ${described(object)}, which`;
  return fail(`${owner} has no ${name} here.${suggestion(name, known)}`);
}

export function setAttribute(object: Value, name: string, value: Value): void {
  const done = object instanceof PyObject && object.setAttribute?.(name, value);
  if (!done) fail(`Cannot set ${name} on ${described(object)}.`);
}
