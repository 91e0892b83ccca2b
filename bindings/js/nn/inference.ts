// What only training does hangs on placeholders, so feeds can turn a call that was made for it into one for inference.
// Unlike other nodes, a placeholder survives the graph passes, and can be fed even if it is made inside a body.
import type { DType } from "../base/dtype.ts";
import { neededBy } from "../files/walk.ts";
import { type Node, placeholder } from "../index.ts";

const inInference = new WeakMap<Node, number | boolean>();

/** A scalar that is `value`, except in the validation of fit(), where it is 0 or false. */
export function onlyInTraining(name: string, value: number | true, dtype: DType): Node {
  const node = placeholder([], { name, dtype, default: value });
  inInference.set(node, value === true ? false : 0);
  return node;
}

/** The feeds that make `fetches` run as in inference. */
export function inferenceFeeds(fetches: readonly Node[]): [Node, number | boolean][] {
  return neededBy(fetches).flatMap((node) => {
    const value = inInference.get(node);
    return value === undefined ? [] : [[node, value]];
  });
}
