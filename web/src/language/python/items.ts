// Reading, setting and deleting `container[key]`.
import { allocate, spend } from "./budget.ts";
import { Dict } from "./dicts.ts";
import { PythonError, raise } from "./errors.ts";
import { repr } from "./format.ts";
import { rebuilt } from "./operators.ts";
import { position, Slice } from "./ranges.ts";
import {
  charactersOf,
  listOf,
  objectIs,
  PyObject,
  replaceAll,
  scalarOf,
  Tuple,
  typeName,
  type Value,
} from "./values.ts";

export function missingKey(container: Value, key: Value): never {
  throw new PythonError("KeyError", [key], `The ${typeName(container)} has no key ${repr(key)}.`);
}

function indexIn(container: Value, length: number, key: Value, use = ""): number {
  const [index, name] = [scalarOf(key, "index"), typeName(container)];
  if (typeof index === "bigint" || typeof index === "boolean")
    return position(index, length, name === "str" ? "string" : name + use);
  if (name === "str") raise("TypeError", `string indices must be integers, not '${typeName(key)}'`);
  return raise("TypeError", `${name} indices must be integers or slices, not ${typeName(key)}`);
}

export function getItem(container: Value, key: Value): Value {
  if (container instanceof PyObject && !(container instanceof Tuple)) {
    const found = container instanceof Dict ? container.get(key) : container.getItem?.(key);
    if (found !== undefined) return found;
    return container instanceof Dict
      ? missingKey(container, key)
      : objectIs(container, "is not subscriptable");
  }
  const items =
    typeof container === "string"
      ? charactersOf(container)
      : container instanceof Tuple
        ? container.values
        : container;
  if (typeof items !== "string" && !Array.isArray(items)) return objectIs(container, "is not subscriptable");
  if (!(key instanceof Slice)) return items[indexIn(container, items.length, key)];
  const { start, step, count } = key.resolve(items.length);
  allocate(count);
  return rebuilt(
    container,
    Array.from({ length: count }, (_, i) => items[start + i * step]),
  );
}

function setSlice(list: Value[], slice: Slice, value: Value | undefined): void {
  const { start, step, count } = slice.resolve(list.length);
  const items = value === undefined ? [] : listOf(value);
  const chosen = (i: number) =>
    (i - start) % step === 0 && (i - start) / step >= 0 && (i - start) / step < count;
  if (step === 1) replaceAll(list, [...list.slice(0, start), ...items, ...list.slice(start + count)]);
  else if (value === undefined)
    replaceAll(
      list,
      list.filter((_, i) => !chosen(i)),
    );
  else if (items.length === count) for (const [i, item] of items.entries()) list[start + i * step] = item;
  else
    raise(
      "ValueError",
      `attempt to assign sequence of size ${items.length} to extended slice of size ${count}`,
    );
}

/** Undefined deletes the item. */
export function setItem(container: Value, key: Value, value: Value | undefined): void {
  if (!Array.isArray(container)) {
    if (container instanceof PyObject && container.setItem?.(key, value)) return;
    if (container instanceof Dict) missingKey(container, key);
    objectIs(
      container,
      value === undefined ? "doesn't support item deletion" : "does not support item assignment",
    );
  }
  if (key instanceof Slice) setSlice(container, key, value);
  else if (value !== undefined) container[indexIn(container, container.length, key, " assignment")] = value;
  else {
    const index = indexIn(container, container.length, key, " assignment");
    spend((container.length - index) / 64);
    container.splice(index, 1);
  }
}
