// A composite that has no rule of its own is written as the ops that define it.
import type { Node, Tensor } from "../../index.ts";
import { rawNode, withParts } from "../../internal.ts";
import type { AnyRule, Body, Value } from "./body.ts";
import { outputRead, outputsOf } from "./outputs.ts";

export function writeParts(body: Body, ruleFor: (kind: string) => AnyRule | undefined): Value[] {
  const write = (parts: Node[], result: Node): Value => {
    const values = new Map<Node, Value[]>(body.node.inputs.map((input, i) => [input, [body.inputs[i]]]));
    for (const part of parts) {
      const inputs = part.inputs.map((input) => (values.get(input) as Value[])[outputRead(part)]);
      const written =
        part.kind === "constant"
          ? body.tensor(part.value as Tensor)
          : (ruleFor(part.kind) as AnyRule)(body.forPart(part, rawNode(part).attributes, inputs));
      values.set(part, [written].flat());
    }
    return (values.get(result) as Value[])[0];
  };
  return [0, ...outputsOf(body.node).slice(1)].map((_, output) => withParts(body.node, output, write));
}
