// What can be done with an array. It is a part that is downloaded later, which `later.ts` gives.
import { functions } from "../../python/functions.ts";
import type { Value } from "../../python/values.ts";
import type { World } from "../world.ts";
import { elementwise } from "./elementwise.ts";
import { products } from "./products.ts";
import { reductions } from "./reductions.ts";
import { shapes } from "./shapes.ts";

export { indexInto } from "../indexing.ts";
export { operate } from "./elementwise.ts";
export { arrayMethods, Flat } from "./methods.ts";
export { transpose } from "./shapes.ts";
export { cellsAt, getItem } from "./subscripts.ts";
export { arrayText, scalarText } from "./text.ts";

export function sharedFunctions(world: World): Map<string, Value> {
  return new Map([elementwise, reductions, shapes, products].flatMap((table) => functions(table(world))));
}
