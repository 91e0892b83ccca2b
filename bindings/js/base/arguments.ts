// Checks of arguments. Each takes `what`, the argument's name in a message, and returns the checked value.
import { LazygradError, mustBe, show } from "./errors.ts";

/** Passed to the constructors that only the library may call. */
export const INTERNAL: unique symbol = Symbol("internal");

export function checkInternal(key: unknown, advice: string): void {
  if (key !== INTERNAL) throw new LazygradError("argument", advice);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

/** Whether the last arguments are the item, key and collection that map(), reduce() and forEach() pass. */
export function isCalledByCollection(args: ArrayLike<unknown>): boolean {
  const [item, key, collection] = Array.from(args).slice(-3);
  if (collection instanceof Set || collection instanceof Map) return collection.has(key);
  const isList = Array.isArray(collection) || ArrayBuffer.isView(collection);
  return (
    isList && typeof key === "number" && key in collection && Object.is(Reflect.get(collection, key), item)
  );
}

const nextIndices = new Map<string, number>();

/** Whether `owner` was handed to a function that adds arguments of its own, as in `nodes.map(toDot)`. */
export function isCallback(owner: string, args: ArrayLike<unknown>): boolean {
  // Array.from() and iterators add only an index, which shows itself by counting up from 0.
  if (args.length === 2 && typeof args[1] === "number" && [0, nextIndices.get(owner)].includes(args[1])) {
    nextIndices.set(owner, args[1] + 1);
    return true;
  }
  return isCalledByCollection(args) || (typeof Event === "function" && args[0] instanceof Event);
}

export function tooManyArguments(owner: string, most: number, got: number, advice = ""): LazygradError {
  const taken = most === 0 ? "no arguments" : `at most ${most} argument${most === 1 ? "" : "s"}`;
  return new LazygradError("argument", `${owner} takes ${taken}, but got ${got}.${advice && ` ${advice}`}`);
}

const isEmpty = (arg: unknown): boolean => arg === undefined || arg === null;

/** Refuses arguments past the first `most`, which would otherwise be dropped without a word. */
export function checkCount(owner: string, args: ArrayLike<unknown>, most: number): void {
  if (args.length <= most || Array.from(args).slice(most).every(isEmpty)) return;
  if (!isCallback(owner, args)) throw tooManyArguments(owner, most, args.length);
}

/** Returns the options, or {} for none, and refuses keys that are not `known`. */
export function checkOptions<T extends object>(
  options: T | null | undefined,
  known: readonly (keyof T & string)[],
  owner: string,
): Partial<T> {
  if (options === undefined || options === null) return {};
  if (!isRecord(options))
    throw mustBe(`The options of ${owner}`, `an object { ${known.join(", ")} }`, options);
  for (const key of Object.keys(options)) {
    if (!(known as readonly string[]).includes(key)) {
      const taken = known.length > 0 ? `{ ${known.join(", ")} }` : "none";
      throw new LazygradError("argument", `${owner} has no option ${show(key)}. It takes ${taken}.`);
    }
  }
  return options;
}

export function checkInteger(value: unknown, what: string, low = -(2 ** 31), high = 2 ** 31 - 1): number {
  const number = typeof value === "bigint" ? Number(value) : value;
  if (typeof number !== "number" || !Number.isInteger(number)) throw mustBe(what, "a whole number", value);
  if (number < low || number > high) throw mustBe(what, `from ${low} to ${high}`, value);
  return number + 0; // turns -0 into 0
}

export function checkNumber(value: unknown, what: string, low = -Infinity, high = Infinity): number {
  if (typeof value !== "number" || !Number.isFinite(value)) throw mustBe(what, "a finite number", value);
  if (value < low || value > high) {
    throw mustBe(what, high === Infinity ? `at least ${low}` : `from ${low} to ${high}`, value);
  }
  return value;
}

export function checkSeed(value: unknown, owner: string): number {
  return checkInteger(value, `The seed of ${owner}`, 0, 2 ** 53);
}

export function checkBoolean(value: unknown, what: string): boolean {
  if (typeof value !== "boolean") throw mustBe(what, "true or false", value);
  return value;
}

/** The value of a function's only option, which is true or false. */
export function soleFlag<Key extends string>(
  options: { [K in Key]?: boolean } | undefined,
  key: Key,
  fallback: boolean,
  owner: string,
): boolean {
  return checkBoolean(checkOptions(options, [key], owner)[key] ?? fallback, `The option ${key} of ${owner}`);
}

export function checkChoice<T extends string>(value: unknown, choices: readonly T[], what: string): T {
  if (!choices.includes(value as T)) throw mustBe(what, `one of ${choices.map(show).join(", ")}`, value);
  return value as T;
}

export function checkFunction<T>(value: T, what: string): T {
  if (typeof value !== "function") throw mustBe(what, "a function", value);
  return value;
}

/** Returns a copy with no holes, so that the caller's later changes and `map`'s skipping cannot matter. */
export function checkList<T>(value: readonly T[], what: string, needed = "a list"): T[] {
  if (!Array.isArray(value)) throw mustBe(what, needed, value);
  const items: T[] = [];
  for (const item of value) {
    if (item === undefined && !(items.length in value)) throw mustBe(what, `${needed} with no holes`, value);
    items.push(item);
  }
  return items;
}

export function checkName(value: unknown, what: string): string {
  // C ends a string at NUL, and UTF-8 has no form for half a surrogate pair.
  if (typeof value !== "string" || value === "" || value.includes("\0") || /\p{Cs}/u.test(value)) {
    throw mustBe(what, "well-formed text that is not empty", value);
  }
  return value;
}
