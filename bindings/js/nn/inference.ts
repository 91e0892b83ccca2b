// Any node can be fed, so feeds can turn a call that was made for training into one for inference.
import { neededBy } from "../files/walk.ts";
import type { Node } from "../index.ts";

const standIns = new WeakMap<Node, Node | number>();

/** Notes what takes a node's place outside training, and returns the node. */
export function onlyInTraining(node: Node, standIn: Node | number): Node {
  standIns.set(node, standIn);
  return node;
}

/** The nodes to feed so that `fetches` run as in inference, each with a number or the variable that has its value. */
export function standInsFor(fetches: readonly Node[]): [Node, Node | number][] {
  return neededBy(fetches).flatMap((node) => {
    const standIn = standIns.get(node);
    return standIn === undefined ? [] : [[node, standIn]];
  });
}
