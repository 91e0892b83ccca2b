// How each kind of node is written.
import { signatureOf } from "../../internal.ts";
import type { Rule } from "./body.ts";
import { ELEMENTWISE } from "./elementwise.ts";
import { LAYOUT } from "./layout.ts";
import { writeParts } from "./parts.ts";
import { REDUCTIONS } from "./reductions.ts";
import { SELECTIONS } from "./selections.ts";
import { WINDOWS } from "./windows.ts";

const RULES: ReadonlyMap<string, Rule> = new Map(
  Object.entries({ ...ELEMENTWISE, ...LAYOUT, ...REDUCTIONS, ...SELECTIONS, ...WINDOWS }),
);

export function ruleFor(kind: string): Rule | undefined {
  const byParts: Rule = (body) => writeParts(body, ruleFor);
  return RULES.get(kind) ?? (signatureOf(kind)?.form === "composite" ? byParts : undefined);
}

/** ONNX has no state, so these are ops of our own domain that only we can run. */
export const STATEFUL_KINDS: ReadonlySet<string> = new Set(["assign", "assign_add", "assign_sub", "group"]);
