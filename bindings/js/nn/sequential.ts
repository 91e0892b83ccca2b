import { checkCount, checkFunction, checkList, checkOptions } from "../base/arguments.ts";
import { checkNode } from "../graph/membership.ts";
import type { Node } from "../index.ts";
import { type Layer, type LayerOptions, Module, plainDtypes } from "./layer.ts";

/** A layer, an op such as relu, or a function of your own. Yours is given `{ training }` too. */
// A union with Layer would leave the parameter of an arrow function without a type.
export type Step = (x: Node, ...rest: never[]) => Node;

/** Applies each step to the result of the one before. */
export function sequential(steps: readonly Step[], options?: LayerOptions): Layer {
  checkCount("nn.sequential", arguments, 2);
  const list = checkList(steps, "The first argument of nn.sequential", "a list of layers or functions");
  for (const [i, step] of list.entries()) checkFunction(step, `Step ${i} of nn.sequential`);
  const given = checkOptions(options, ["name"], "nn.sequential");
  return new Module("sequential", given, [], plainDtypes.get(list[0])).layer(({ x, training }) =>
    list.reduce((input, step, i) => {
      // Ops and layers have a length of 0, and `(x, { training } = {}) => ...` has 1.
      const output = step.length > 0 ? step(input, { training } as never) : step(input);
      return checkNode(output, `The result of step ${i} of nn.sequential`);
    }, x),
  );
}
