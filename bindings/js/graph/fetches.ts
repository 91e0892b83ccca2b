// Fetches come as a node, or lists and objects of them, and results go back in the same form.
import { isRecord } from "../base/arguments.ts";
import { LazygradError, mustBe } from "../base/errors.ts";
import type { Tensor } from "../values/tensor.ts";
import { type Group, Node } from "./graph.ts";

const MAX_DEPTH = 32;

/** A node, or a list or object of fetches. */
export type Fetches = Node | readonly Fetches[] | { readonly [key: string]: Fetches };

/** `F` with a tensor in place of each node, and null in place of each group. */
export type Fetched<F> = Fetches extends F
  ? unknown
  : F extends Group
    ? null
    : F extends Node
      ? Tensor
      : { -readonly [K in keyof F]: Fetched<F[K]> };

/** `F` with another node in place of each. */
export type Rewritten<F> = Fetches extends F
  ? Fetches
  : F extends Node
    ? F
    : { -readonly [K in keyof F]: Rewritten<F[K]> };

/** Where the nodes were: null for a node, and the forms of the items for a list or an object. */
type Form = null | Form[] | Map<string, Form>;

export interface FlatFetches {
  nodes: Node[];
  form: Form;
}

function collect(fetches: unknown, nodes: Node[], depth: number): Form {
  if (fetches instanceof Node) {
    nodes.push(fetches);
    return null;
  }
  if (depth === MAX_DEPTH) throw new LazygradError("limit", `Fetches may nest at most ${MAX_DEPTH} deep.`);
  if (Array.isArray(fetches)) {
    const items: Form[] = [];
    for (let index = 0; index < fetches.length; index++)
      items.push(collect(fetches[index], nodes, depth + 1));
    return items;
  }
  if (!isRecord(fetches)) throw mustBe("A fetch", "a node, or a list or object of nodes", fetches);
  return new Map(Object.entries(fetches).map(([key, item]) => [key, collect(item, nodes, depth + 1)]));
}

export function flattenFetches(fetches: unknown): FlatFetches {
  const nodes: Node[] = [];
  return { nodes, form: collect(fetches, nodes, 0) };
}

/** Puts `results`, one for each node, in the form that the fetches had. */
export function inFormOf<T>({ form }: FlatFetches, results: unknown[]): T {
  if (form === null) return results[0] as T;
  if (Array.isArray(form) && form.every((item) => item === null)) return results as T;
  let next = 0;
  const fill = (part: Form): unknown => {
    if (part === null) return results[next++];
    if (Array.isArray(part)) return part.map(fill);
    return Object.fromEntries(Array.from(part, ([key, item]) => [key, fill(item)]));
  };
  return fill(form) as T;
}
