// The methods of lists, tuples, dicts and sets.
import { allocate, spend } from "./budget.ts";
import { Dict, DictView, pairsOf } from "./dicts.ts";
import { PythonError, raise } from "./errors.ts";
import { repr } from "./format.ts";
import { apply, type Body, functions, methods } from "./functions.ts";
import { ARITHMETIC, COMPARISONS } from "./instances.ts";
import { getItem, missingKey, setItem } from "./items.ts";
import { binary, equals, holds, plainBinary } from "./operators.ts";
import { Slice } from "./ranges.ts";
import { PySet } from "./sets.ts";
import {
  extend,
  integerOf,
  isTrue,
  iterate,
  lengthOf,
  listOf,
  NOT_IMPLEMENTED,
  PyIterator,
  replaceAll,
  sequenceOf,
  Tuple,
  typeName,
  unwrapped,
  type Value,
} from "./values.ts";

type Table<Self> = Record<string, Body<[Self]>>;

export function sorted(items: Value[], key: Value, reverse: Value): Value[] {
  const ranked = items.map((item) => ({ item, rank: key === null ? item : apply(key, item) }));
  const inOrder = <Item>(list: Item[]) => (isTrue(reverse) ? list.reverse() : list);
  // The sort is stable and asks only whether one item goes before another, as Python's does.
  const result = inOrder(ranked).sort((a, b) => {
    spend(1);
    return isTrue(binary("<", a.rank, b.rank)) ? -1 : isTrue(binary("<", b.rank, a.rank)) ? 1 : 0;
  });
  return inOrder(result).map(({ item }) => item);
}

/** The special methods that a subclass inherits, or reaches through `super()`. */
export function protocols(operators: string[]): Table<Value> {
  const operator = (symbol: string): [string, Body<[Value]>] => [
    `__${COMPARISONS.get(symbol) ?? ARITHMETIC.get(symbol)}__(other)`,
    (self, other) =>
      typeName(self) === typeName(unwrapped(other))
        ? (plainBinary(symbol, self, unwrapped(other)) ?? NOT_IMPLEMENTED)
        : NOT_IMPLEMENTED,
  ];
  return {
    "__len__()": (self) => BigInt(lengthOf(self)),
    "__iter__()": (self) => new PyIterator(`${typeName(self)}_iterator`, iterate(self)),
    "__contains__(item)": holds,
    "__repr__()": (self) => repr(self),
    ...Object.fromEntries(operators.map(operator)),
  };
}

const WRITING: Table<Value> = {
  "__setitem__(key, value)": setItem,
  "__delitem__(key)": (self, key) => setItem(self, key, undefined),
};

const SEQUENCE: Table<Value> = {
  ...protocols([...COMPARISONS.keys(), "+"]),
  "__getitem__(key)": getItem,
  "count(item)": (self, item) => BigInt(listOf(self).filter((each) => equals(each, item)).length),
  "index(item, start?, stop?)": (self, item, from, to) => {
    const items = sequenceOf(self) ?? [];
    const { start, stop } = new Slice([from, to, null]).resolve(items.length);
    for (let i = start; i < stop; i++) if (equals(items[i], item)) return BigInt(i);
    return raise(
      "ValueError",
      Array.isArray(self) ? `${repr(item)} is not in list` : "tuple.index(x): x not in tuple",
    );
  },
};

export const TUPLE_METHODS = methods((self) => self instanceof Tuple, SEQUENCE);

export const LIST_METHODS = methods((self) => Array.isArray(self), {
  ...SEQUENCE,
  ...WRITING,
  "__init__(items?)": (list, items) => replaceAll(list, listOf(items ?? [])),
  "append(item)": (list, item) => extend(list, [item]),
  "extend(items)": (list, items) => extend(list, listOf(items)),
  "insert(index, item)": (list, index, item) => {
    allocate(1 + list.length / 16, (list.length * 15) / 16);
    list.splice(Number(integerOf(index)), 0, item);
  },
  "pop(index?)": (list, given) => {
    const index = integerOf(given ?? -1n);
    if (list.length === 0) raise("IndexError", "pop from empty list");
    if (index >= list.length || index < -list.length) raise("IndexError", "pop index out of range");
    const item = getItem(list, index);
    setItem(list, index, undefined);
    return item;
  },
  "remove(item)": (list, item) => {
    const index = list.findIndex((each) => equals(each, item));
    if (index < 0) raise("ValueError", "list.remove(x): x not in list");
    setItem(list, BigInt(index), undefined);
  },
  "clear()": (list) => replaceAll(list, []),
  "reverse()": (list) => replaceAll(list, listOf(list).reverse()),
  "sort(*, key?, reverse?)": (list, key, reverse) => replaceAll(list, sorted(listOf(list), key, reverse)),
  "copy()": listOf,
});

function merge(dict: Dict, other: Value, named: Value): void {
  for (const [key, value] of [...pairsOf(other ?? []), ...pairsOf(named)]) dict.setItem(key, value);
}

const valueOr = (dict: Dict, key: Value, fallback: Value) =>
  dict.contains(key) ? getItem(dict, key) : fallback;

export const DICT_METHODS = [
  ...functions({
    "fromkeys(keys, value?)": (keys, value) => new Dict(listOf(keys).map((key) => [key, value])),
  }),
  ...methods((self) => self instanceof Dict, {
    ...protocols(["==", "!=", "|"]),
    ...WRITING,
    "__getitem__(key)": getItem,
    "__reversed__()": (dict) => new PyIterator("dict_reversekeyiterator", dict.reversed()),
    "__init__(other?, **named)": merge,
    "update(other?, **named)": merge,
    "keys()": (dict) => new DictView(dict, "keys"),
    "values()": (dict) => new DictView(dict, "values"),
    "items()": (dict) => new DictView(dict, "items"),
    "get(key, default?)": valueOr,
    "copy()": (dict) => new Dict(dict.entries()),
    "clear()": (dict) => {
      for (const key of listOf(dict)) dict.setItem(key, undefined);
    },
    "setdefault(key, default?)": (dict, key, fallback) => {
      if (!dict.contains(key)) dict.setItem(key, fallback);
      return getItem(dict, key);
    },
    "pop(key, *default)": (dict, key, defaults) => {
      const [fallback] = listOf(defaults);
      const value = fallback === undefined ? getItem(dict, key) : valueOr(dict, key, fallback);
      dict.setItem(key, undefined);
      return value;
    },
    "popitem()": (dict) => {
      const entry = dict.entries().at(-1) ?? raise("KeyError", "popitem(): dictionary is empty");
      dict.setItem(entry[0], undefined);
      return new Tuple([...entry]);
    },
  }),
];

const asSet = (items: Value) => (items instanceof PySet ? items : new PySet(items));
const combining =
  (operator: string): Body<[PySet]> =>
  (set, others) =>
    lengthOf(others) === 0
      ? new PySet(set, set.typeName)
      : listOf(others).reduce((all: Value, other) => binary(operator, all, asSet(other)), set);
const updating =
  (operator: string): Body<[PySet]> =>
  (set, others) => {
    for (const other of listOf(others)) set.update(operator, asSet(other));
  };
const isSet = (self: Value) => self instanceof PySet;

export const FROZEN_SET_METHODS = methods(isSet, {
  ...protocols([]),
  "copy()": (set) => new PySet(set, set.typeName),
  "union(*others)": (set, others) => {
    const all = new PySet(set, set.typeName);
    for (const other of listOf(others)) all.addAll(other);
    return all;
  },
  "intersection(*others)": combining("&"),
  "difference(*others)": combining("-"),
  "symmetric_difference(*others)": combining("^"),
  "issubset(other)": (set, other) => binary("<=", set, asSet(other)),
  "issuperset(other)": (set, other) => binary(">=", set, asSet(other)),
  "isdisjoint(other)": (set, other) => !listOf(other).some((item) => set.contains(item)),
});

export const SET_METHODS = methods(isSet, {
  "add(item)": (set, item) => set.add(item),
  "discard(item)": (set, item) => void set.discard(item),
  "remove(item)": (set, item) => (set.discard(item) ? null : missingKey(set, item)),
  "clear()": (set) => set.clear(),
  "pop()": (set) => {
    const [first] = set.items();
    if (first === undefined)
      throw new PythonError("KeyError", ["pop from an empty set"], "The set is empty.");
    set.discard(first);
    return first;
  },
  "update(*others)": (set, others) => {
    for (const other of listOf(others)) set.addAll(other);
  },
  "intersection_update(*others)": updating("&"),
  "difference_update(*others)": updating("-"),
  "symmetric_difference_update(*others)": updating("^"),
});
