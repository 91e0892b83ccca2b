// A composite that has no rule of its own is written as the ops that define it.
import type { Node, Tensor } from "../../index.ts";
import { rawNode, withParts } from "../../internal.ts";
import type { Body, Rule, Value } from "./body.ts";

export function writeParts(body: Body, ruleFor: (kind: string) => Rule | undefined): Value {
  return withParts(body.node, (parts, result) => {
    const values = new Map<Node, Value>(body.node.inputs.map((input, i) => [input, body.inputs[i]]));
    for (const part of parts) {
      const inputs = part.inputs.map((input) => values.get(input) as Value);
      const value =
        part.kind === "constant"
          ? body.tensor(part.value as Tensor)
          : (ruleFor(part.kind) as Rule)(body.forPart(part, rawNode(part).attributes, inputs));
      values.set(part, value);
    }
    return values.get(result) as Value;
  });
}
