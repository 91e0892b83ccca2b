// Weights of format version 1 number unnamed variables and their optimizer state in one row, and do not say
// which is which. In any graph but the one that wrote them, a number may stand for something else.
import { LazygradError, show } from "../base/errors.ts";
import type { Graph, Node } from "../graph/graph.ts";
import { ownershipOf } from "../training/state.ts";
import { keyByName } from "./slots.ts";

const NUMBERED = "lazygrad:variable:";
const ADAM_STEP = "float64 ";

interface Typed {
  dtype: string;
  shape: readonly number[];
}

/**
 * Variables that an import now has and version 1 did not save: each with the one it was merged with, or
 * null if it was left out and keeps its value.
 */
export const onceMerged = new WeakMap<Node, Node | null>();

/** Offers the value and the optimizer state of each merged variable for its parts too. */
export function offerMerged<T>(
  keys: Map<Node, string>,
  offers: Map<string, T>,
  asItIs: (node: Node) => T,
): void {
  for (const [node, key] of keys) {
    const owner = ownershipOf(node)?.owner ?? node;
    const origin = onceMerged.get(owner);
    if (origin === undefined || offers.has(key)) continue;
    const role = key.slice(keys.get(owner)?.length);
    const offer = origin ? offers.get(`${keys.get(origin)}${role}`) : asItIs(node);
    if (offer) offers.set(key, offer);
  }
}

export function isNumbered(key: string): boolean {
  return key.startsWith(NUMBERED);
}

export function version1Keys({ variables }: Graph): Map<Node, string> {
  return new Map(variables.map((node, place) => [node, keyByName(node) ?? `${NUMBERED}${place}`]));
}

/** Whether each of a file's numbered tensors is state, or undefined where their types cannot tell. */
function findState(types: string[]): (boolean | undefined)[] {
  const isState: (boolean | undefined)[] = [];
  // For each type met so far: how many more tensors have it than Adam has trained.
  const untrained = new Map<string, number>();
  while (isState.length < types.length) {
    const [type, next, third] = types.slice(isState.length, isState.length + 3);
    const mayBeState = untrained.has(type) && type.startsWith("float");
    const isAdam = mayBeState && next === type && third === ADAM_STEP;
    untrained.set(type, (untrained.get(type) ?? 0) + (isAdam ? -1 : 1));
    isState.push(...(isAdam ? [true, true, true] : [mayBeState ? undefined : false]));
  }
  // The state of Momentum and RMSProp looks like one more variable, unless Adam's shows that it is one.
  return isState.map((state, place) => state ?? (untrained.get(types[place]) === 0 ? false : undefined));
}

/** How many of a graph's first variables, of the types `wanted`, surely have no state before them in the file. */
function countSure(types: string[], wanted: string[]): number {
  const repeatsAt = (place: number) => types.slice(0, place).every((type, i) => type === types[place + i]);
  const differs = wanted.findIndex((type, place) => type !== types[place]);
  // The variables and then the state of each, unless an optimizer after fewer of them would look the same.
  const isDoubled = differs < 0 && types.length === 2 * wanted.length && repeatsAt(wanted.length);
  if (isDoubled && !wanted.some((type, place) => place > 0 && type === wanted[0] && repeatsAt(place)))
    return wanted.length;
  // The first tensor of a type is a variable. If it has the same place in graph and file, no state came before it.
  const seen = new Set([ADAM_STEP]);
  return wanted.slice(0, differs < 0 ? undefined : differs).reduce((sure, type, place) => {
    const isFirst = !seen.has(type);
    seen.add(type);
    return isFirst ? place + 1 : sure;
  }, 0);
}

/** Throws unless each of `targets` that the file has a number for is surely the variable that was saved there. */
export function requireSurePlaces(keys: Map<Node, string>, targets: Node[], file: Map<string, Typed>): void {
  const numberOf = (key: string) => Number(key.slice(NUMBERED.length));
  const stored = [...file].filter(([key]) => isNumbered(key)).sort(([a], [b]) => numberOf(a) - numberOf(b));
  const own = [...keys].filter(([, key]) => isNumbered(key));
  const isWholeFile = (part: typeof own) =>
    part.length === stored.length && part.every(([, key]) => file.has(key));
  if (isWholeFile(own) || isWholeFile(own.filter(([node]) => !ownershipOf(node)))) return;

  const typeOf = ({ dtype, shape }: Typed | Node) => `${dtype} ${shape}`;
  const types = stored.map(([, tensor]) => typeOf(tensor));
  const isState = findState(types);
  const plain = own.findIndex(([node, key], place) => ownershipOf(node) || stored[place]?.[0] !== key);
  const sure = countSure(
    types,
    own.slice(0, plain < 0 ? undefined : plain).map(([node]) => typeOf(node)),
  );
  const firstDoubt = own.findIndex(
    ([node, key], place) =>
      place >= sure && (stored[place]?.[0] !== key || isState[place] !== Boolean(ownershipOf(node))),
  );
  const wanted = new Set(targets);
  const [node] =
    own.find(
      ([node, key], place) => firstDoubt >= 0 && place >= firstDoubt && wanted.has(node) && file.has(key),
    ) ?? [];
  if (!node) return;
  const problem = `These weights have format version 1, which keeps unnamed variables and optimizer state by position. This graph is not the one that saved them, so ${show(node.name)} might get another's value.`;
  throw new LazygradError(
    "format",
    `${problem} Load them into the graph that saved them, and save them again.`,
    { node },
  );
}
