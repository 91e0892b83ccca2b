// `_native`: the little that the modules in ../stdlib cannot do in Python.
import { fail } from "../problem.ts";
import { LIMITS, spend } from "./budget.ts";
import { pairsOf } from "./dicts.ts";
import { str } from "./format.ts";
import { bind, functions, raiseMisfit, type Slot, spread } from "./functions.ts";
import type { Interpreter } from "./interpreter.ts";
import { getItem } from "./items.ts";
import { holds } from "./operators.ts";
import { Twister } from "./twister.ts";
import { integerOf, listOf, Namespace, type Value } from "./values.ts";

function stream(seed: bigint): Value {
  const words = [];
  for (let rest = seed < 0n ? -seed : seed; rest > 0n || words.length === 0; rest >>= 32n)
    words.push(Number(rest & 0xffffffffn));
  const twister = new Twister(words);
  const bits = (given: Value) => {
    const count = Number(integerOf(given));
    if (count < 0 || count > LIMITS.integerBits)
      fail(`getrandbits gives 0 to ${LIMITS.integerBits} bits here.`);
    spend(count / 32);
    let total = 0n;
    for (let done = 0; done < count; done += 32)
      total |= BigInt(twister.word() >>> Math.max(0, done + 32 - count)) << BigInt(done);
    return total;
  };
  return new Namespace("stream", functions({ "random()": () => twister.uniform(), "bits(count)": bits }));
}

/** Matches arguments to the fields of a record, as a method with those parameters would. */
function bindFields(
  callee: Value,
  names: Value,
  keywordOnly: Value,
  defaults: Value,
  args: Value,
  named: Value,
): Value {
  const slots = ["self", ...listOf(names).map(str)].map((name): Slot => {
    return {
      name,
      role: holds(keywordOnly, name) ? "keywordOnly" : "plain",
      required: !holds(defaults, name),
    };
  });
  const { positional, keywords } = spread(args, named);
  const values = bind(
    str(callee),
    slots,
    { positional: [null, ...positional], keywords },
    undefined,
    raiseMisfit,
  );
  return values.map((value, i) => (value === undefined ? getItem(defaults, slots[i].name) : value)).slice(1);
}

/** `seed` stands in for the system's entropy, so that every run of a program is the same. */
export function nativeModule(interpreter: Interpreter, seed: number): Namespace {
  return new Namespace(
    "_native",
    functions({
      "refuse(message)": (message) => fail(str(message)),
      "stream(seed)": (given) => stream(given === null ? BigInt(seed) : integerOf(given)),
      "module(name, **members)": (name, members) =>
        new Namespace(str(name), pairsOf(members) as [string, Value][]),
      "bind(callee, names, keyword_only, defaults, args, named)": bindFields,
      "seconds()": () => (performance.timeOrigin + performance.now()) / 1000,
      "recursion_limit(limit?)": (limit) => {
        if (limit !== null) interpreter.recursionLimit = Number(integerOf(limit));
        return BigInt(interpreter.recursionLimit);
      },
    }),
  );
}
