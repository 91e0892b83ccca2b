import { checkCount } from "../base/arguments.ts";
import { showShape } from "../base/errors.ts";
import type { Fetches } from "../graph/fetches.ts";
import type { Node } from "../graph/graph.ts";
import { checkFetches, neededBy } from "./walk.ts";

const SHAPES = new Map([
  ["placeholder", "ellipse"],
  ["variable", "cylinder"],
  ["constant", "plaintext"],
]);

/** Graphviz gives a meaning to backslashes and to HTML entities, even in a quoted label. */
function escapeLabel(text: string): string {
  return text
    .replace(/["\\]/g, "\\$&")
    .replaceAll("&", "&amp;")
    .replace(/\r\n?|\n/g, "\\n")
    .replace(/\p{Cc}/gu, " ");
}

function statement(node: Node, fetched: boolean): string {
  const type = node.dtype ? ` ${node.dtype} ${showShape(node.shape)}` : "";
  const settings = [`label="${escapeLabel(`${node.name}\n${node.kind}${type}`)}"`];
  if (SHAPES.has(node.kind)) settings.push(`shape=${SHAPES.get(node.kind)}`);
  if (node.gradientOf) settings.push('style="rounded,filled"');
  if (fetched) settings.push("peripheries=2");
  return `n${node.id} [${settings.join(", ")}]`;
}

/**
 * The nodes that the fetches need, as Graphviz text. Control edges are dashed, gradient nodes are shaded,
 * and fetches have a double outline.
 */
export function toDot(fetches: Fetches): string {
  checkCount("toDot", arguments, 1);
  const roots = new Set(checkFetches(fetches, "toDot"));
  const lines = neededBy([...roots]).flatMap((node) => [
    statement(node, roots.has(node)),
    ...node.inputs.map((input) => `n${input.id} -> n${node.id}`),
    ...node.controlInputs.map((control) => `n${control.id} -> n${node.id} [style=dashed]`),
  ]);
  return `digraph lazygrad {\n  node [shape=box];\n${lines.map((line) => `  ${line};\n`).join("")}}\n`;
}
