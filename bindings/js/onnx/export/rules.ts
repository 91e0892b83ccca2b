// How each kind of node is written.
import { signatureOf } from "../../internal.ts";
import type { AnyRule } from "./body.ts";
import { EINSUM } from "./einsum.ts";
import { ELEMENTARY } from "./elementary.ts";
import { ELEMENTWISE } from "./elementwise.ts";
import { LAYOUT } from "./layout.ts";
import { LINEAR } from "./linear.ts";
import { topK } from "./order.ts";
import { writeParts } from "./parts.ts";
import { REDUCTIONS } from "./reductions.ts";
import { RUNNING } from "./running.ts";
import { SELECTIONS } from "./selections.ts";
import { convTranspose, WINDOWS } from "./windows.ts";

const RULES: ReadonlyMap<string, AnyRule> = new Map(
  Object.entries<AnyRule>({
    ...ELEMENTWISE,
    ...EINSUM,
    ...LINEAR,
    ...ELEMENTARY,
    ...LAYOUT,
    ...REDUCTIONS,
    ...RUNNING,
    ...SELECTIONS,
    ...WINDOWS,
    conv2d_transpose: (body) => convTranspose(body) ?? writeParts(body, ruleFor),
    top_k: topK,
    // Its input is the one output that it reads.
    output: (b) => b.inputs[0],
  }),
);

export function ruleFor(kind: string): AnyRule | undefined {
  const byParts: AnyRule = (body) => writeParts(body, ruleFor);
  return RULES.get(kind) ?? (signatureOf(kind)?.form === "composite" ? byParts : undefined);
}

/** ONNX has no state, so these are ops of our own domain that only we can run. */
export const STATEFUL_KINDS: ReadonlySet<string> = new Set(["assign", "assign_add", "assign_sub", "group"]);
