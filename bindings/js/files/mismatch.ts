// Says how a file's keys differ from a graph's.
import { LazygradError, show } from "../base/errors.ts";
import type { Slot } from "./slots.ts";

const KEYS_SHOWN = 10;
const MAX_TYPO_LENGTH = 2;

export function labelOf({ key, node }: Slot): string {
  return node && node.name !== key ? `${show(node.name)} (stored as ${show(key)})` : show(key);
}

/** Libraries differ in case and in separators: "fc.weight", "FC/weight". */
function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** 0 for the same letters, 1 if one only adds a scope such as "model.", more for a typo, and else Infinity. */
function distance(a: string, b: string): number {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  if (short === long) return 0;
  if (short.length <= MAX_TYPO_LENGTH) return Infinity;
  if (long.endsWith(short)) return 1;
  let [head, tail] = [0, 0];
  while (head < short.length && short[head] === long[head]) head++;
  while (head + tail < short.length && short.at(-1 - tail) === long.at(-1 - tail)) tail++;
  const typo = long.length - head - tail;
  return typo <= MAX_TYPO_LENGTH ? 1 + typo : Infinity;
}

function suggestion(missing: Slot[], unexpected: string[]): string {
  const named = (key: string) => !key.startsWith("lazygrad:");
  const candidates = unexpected.filter(named).map((key) => [key, lettersOf(key)]);
  let [best, text] = [Infinity, ""];
  for (const wanted of missing
    .slice(0, KEYS_SHOWN)
    .map(({ key }) => key)
    .filter(named)) {
    const letters = lettersOf(wanted);
    for (const [key, keyLetters] of candidates) {
      const apart = distance(letters, keyLetters);
      if (apart < best) [best, text] = [apart, `Did you mean ${show(key)} for ${show(wanted)}? `];
    }
  }
  return text;
}

function sentence(start: string, labels: string[]): string {
  const more = labels.length > KEYS_SHOWN ? ` and ${labels.length - KEYS_SHOWN} more` : "";
  return labels.length ? `${start} ${labels.slice(0, KEYS_SHOWN).join(", ")}${more}. ` : "";
}

export function mismatchError(
  missing: Slot[],
  unexpected: string[],
  target: "graph" | "list",
): LazygradError {
  const faults =
    sentence("The weights lack", missing.map(labelOf)) +
    sentence(`The ${target} has no place for`, unexpected.map(show)) +
    suggestion(missing, unexpected);
  return new LazygradError("format", `${faults}Pass { strict: false } to load only what matches.`, {
    node: missing[0]?.node,
  });
}
