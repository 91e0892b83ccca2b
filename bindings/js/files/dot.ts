import { checkCount } from "../base/arguments.ts";
import { showShape } from "../base/errors.ts";
import type { Fetches } from "../graph/fetches.ts";
import type { Node } from "../graph/graph.ts";
import { checkFetches, neededBy } from "./walk.ts";

const SHAPES = new Map([
  ["placeholder", "ellipse"],
  ["variable", "cylinder"],
  ["constant", "plaintext"],
  ["parameter", "ellipse"],
]);

/** Graphviz gives a meaning to backslashes and to HTML entities, even in a quoted label. */
function escapeLabel(text: string): string {
  return text
    .replace(/["\\]/g, "\\$&")
    .replaceAll("&", "&amp;")
    .replace(/\r\n?|\n/g, "\\n")
    .replace(/\p{Cc}/gu, " ");
}

function statement(id: string, node: Node, fetched: boolean): string {
  const type = node.dtype ? ` ${node.dtype} ${showShape(node.shape)}` : "";
  const settings = [`label="${escapeLabel(`${node.name}\n${node.kind}${type}`)}"`];
  if (SHAPES.has(node.kind)) settings.push(`shape=${SHAPES.get(node.kind)}`);
  if (node.gradientOf) settings.push('style="rounded,filled"');
  if (fetched) settings.push("peripheries=2");
  return `${id} [${settings.join(", ")}]`;
}

/** `ids` has the DOT names of the outer nodes that `nodes` read. A node that is in several bodies is drawn in each. */
function linesOf(nodes: Node[], prefix: string, ids: Map<Node | null, string>, roots: Set<Node>): string[] {
  for (const node of nodes) if (!ids.has(node)) ids.set(node, prefix + node.id);
  return nodes.flatMap((node) => {
    const id = prefix + node.id;
    const { inputs, bodies } = node;
    const edges = (from: Node[], style = "", known = ids) =>
      from.map((other) => `${known.get(other)} -> ${id}${style};`);
    const clusters = bodies.flatMap(({ parameters, results, nodes: own }, index) => {
      const label = (node.kind === "cond" ? ["then", "else"] : ["test", "step"]).at(index - bodies.length);
      const [within, isOwn] = [`${id}_${label}_`, new Set<Node | null>(own)];
      const inner = new Map<Node | null, string>();
      const links = parameters.flatMap((parameter, i) => {
        const source = ids.get(inputs[i]) as string;
        if (isOwn.has(parameter)) return `${source} -> ${within}${parameter?.id} [style=dotted];`;
        inner.set(parameter, source);
        return [];
      });
      const lines = linesOf(own, within, inner, new Set()).map((line) => `  ${line}`);
      return [
        `subgraph cluster_${within} {`,
        `  label="${label}";`,
        ...lines,
        "}",
        ...links,
        ...edges(results, " [style=dotted]", inner),
      ];
    });
    return [
      `${statement(id, node, roots.has(node))};`,
      ...clusters,
      ...edges(inputs),
      ...edges(node.controlInputs, " [style=dashed]"),
    ];
  });
}

/**
 * The nodes that the fetches need, as Graphviz text. Control edges are dashed, gradient nodes are shaded,
 * fetches have a double outline, and each body is a box.
 */
export function toDot(fetches: Fetches): string {
  checkCount("toDot", arguments, 1);
  const roots = new Set(checkFetches(fetches, "toDot"));
  const lines = linesOf(neededBy([...roots]), "n", new Map(), roots);
  return `digraph lazygrad {\n  node [shape=box];\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
}
