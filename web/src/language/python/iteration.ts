// Python's functions that make iterators or use them up.
import { fail } from "../problem.ts";
import { spend } from "./budget.ts";
import type { Dict } from "./dicts.ts";
import { raise, unless } from "./errors.ts";
import { apply, type Body, functions } from "./functions.ts";
import { itemOf } from "./generators.ts";
import { Instance } from "./instances.ts";
import { getItem } from "./items.ts";
import { library } from "./later.ts";
import { binary, equals } from "./operators.ts";
import { PySet } from "./sets.ts";
import {
  integerOf,
  isTrue,
  iterate,
  lengthOf,
  listOf,
  objectIs,
  PyIterator,
  PyObject,
  Tuple,
  typeName,
  type Value,
} from "./values.ts";

function* mapped<Item>(items: Iterable<Item>, change: (item: Item) => Value): Generator<Value> {
  for (const item of items) yield change(item);
}

function* filtered(items: Iterable<Value>, test: Value): Generator<Value> {
  for (const item of items) {
    spend(1);
    if (isTrue(test === null ? item : apply(test, item))) yield item;
  }
}

function* rows(columns: Iterable<Value>[], strict = false): Generator<Value[]> {
  const iterators = columns.map((column) => column[Symbol.iterator]());
  while (iterators.length > 0) {
    spend(iterators.length / 2);
    const row = [];
    for (const [i, iterator] of iterators.entries()) {
      const step = iterator.next();
      if (step.done && strict && (i > 0 || iterators.some((other) => !other.next().done)))
        raise(
          "ValueError",
          `zip() argument ${Math.max(i + 1, 2)} is ${i > 0 ? "shorter" : "longer"} than argument 1`,
        );
      if (step.done) return;
      row.push(step.value);
    }
    yield row;
  }
}

function* backwards(sequence: Value, length: number): Generator<Value> {
  for (let i = length - 1; i >= 0; i--) yield getItem(sequence, BigInt(i));
}

function* untilSentinel(callee: Value, sentinel: Value): Generator<Value> {
  for (let item = apply(callee); !equals(item, sentinel); item = apply(callee)) yield item;
}

/** The first of `items` whose truth is `wanted`. Those after it are not made. */
function reaches(items: Value, wanted: boolean): boolean {
  for (const item of iterate(items)) {
    spend(0.25);
    if (isTrue(item) === wanted) return true;
  }
  return false;
}

const extreme =
  (name: string, operator: string): Body =>
  (values, key, others) => {
    const given = listOf(values);
    const fallback = (others as Dict).get("default");
    if (lengthOf(others) > Number(fallback !== undefined))
      fail(`${name} takes only key and default by name.`);
    let best: { item: Value; rank: Value } | undefined;
    for (const item of given.length === 1 ? iterate(given[0]) : given) {
      spend(1);
      const rank = key === null ? item : apply(key, item);
      if (!best || isTrue(binary(operator, rank, best.rank))) best = { item, rank };
    }
    if (best) return best.item;
    return fallback === undefined ? raise("ValueError", `${name}() arg is an empty sequence`) : fallback;
  };

function next(iterator: Value): Value {
  if (iterator instanceof PyIterator) return itemOf(iterator.next());
  const item = iterator instanceof Instance ? iterator.special("__next__") : undefined;
  return item === undefined ? objectIs(iterator, "is not an iterator") : item;
}

export const ITERATION = functions({
  "iter(items, *sentinel)": (items, rest) => {
    const [sentinel] = listOf(rest);
    if (sentinel !== undefined) return new PyIterator("callable_iterator", untilSentinel(items, sentinel));
    const own =
      items instanceof Instance ? items.special("__iter__") : items instanceof PyIterator ? items : undefined;
    return own ?? new PyIterator(`${typeName(items)}_iterator`, iterate(items));
  },
  "next(iterator, *default)": (iterator, rest) => {
    const [fallback] = listOf(rest);
    const item = fallback === undefined ? next(iterator) : unless("StopIteration", () => next(iterator));
    return item === undefined ? fallback : item;
  },
  "zip(*lists, strict?)": (lists, strict) =>
    new PyIterator(
      "zip",
      mapped(rows(listOf(lists).map(iterate), isTrue(strict)), (row) => new Tuple(row)),
    ),
  "map(function, *lists)": (callee, lists) =>
    new PyIterator(
      "map",
      mapped(rows(listOf(lists).map(iterate)), (row) => apply(callee, ...row)),
    ),
  "filter(function, items)": (test, items) => new PyIterator("filter", filtered(iterate(items), test)),
  "enumerate(iterable, start?)": (items, start) => {
    let count = integerOf(start ?? 0n);
    return new PyIterator(
      "enumerate",
      mapped(iterate(items), (item) => new Tuple([count++, item])),
    );
  },
  "reversed(items)": (items) => {
    if (items instanceof PyIterator || items instanceof PySet) objectIs(items, "is not reversible");
    const own = items instanceof PyObject ? items.reversed?.() : undefined;
    return new PyIterator("reversed", own ?? backwards(items, lengthOf(items)));
  },
  "sorted(items, *, key?, reverse?)": (items, key, reverse) => library().sorted(listOf(items), key, reverse),
  "sum(items, start?)": (items, start) => {
    let total: Value = start ?? 0n;
    for (const item of iterate(items)) {
      spend(0.25);
      total = binary("+", total, item);
    }
    return total;
  },
  "min(*values, key?, **default)": extreme("min", "<"),
  "max(*values, key?, **default)": extreme("max", ">"),
  "any(items)": (items) => reaches(items, true),
  "all(items)": (items) => !reaches(items, false),
});
