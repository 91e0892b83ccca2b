/** Which nodes belong to which body of a cond, scan or while_loop, and how often a run ran them. */
import type { Node, RunReport } from "lazygrad";
import type { BodyView, Home } from "./views";

const TITLES: Record<string, BodyView["title"][]> = {
  cond: ["then", "else"],
  while_loop: ["test", "step"],
  scan: ["step"],
};

/** The nodes of each of an owner's bodies. A body ends at the outer nodes that it reads, which are left out. */
function membersOf(owner: Node): Set<Node>[] {
  return owner.bodies.map(({ parameters, results }) => {
    const { inputs } = owner;
    const outer = new Set(parameters.filter((node, i) => node === inputs[i] || node?.kind !== "parameter"));
    const members = new Set(results.filter((node) => !outer.has(node)));
    for (const node of members) {
      for (const input of [...node.inputs, ...node.controlInputs]) if (!outer.has(input)) members.add(input);
    }
    return members;
  });
}

export function bodiesOf(owner: Node, idOf: (node: Node) => number): BodyView[] {
  return owner.bodies.map(({ parameters, results }, index) => ({
    title: TITLES[owner.kind][index],
    parameters: parameters.map((node) => node && idOf(node)),
    results: results.map(idOf),
  }));
}

/** A gradient's body also holds the forward nodes that it reads. Their home is the first body that had them. */
export function homesOf(nodes: Node[]): Map<Node, Home> {
  const homes = new Map<Node, Home>();
  for (const [owner, node] of nodes.entries()) {
    const bodies = membersOf(node);
    bodies.forEach((members, body) => {
      for (const member of members) {
        if (!homes.has(member))
          homes.set(member, { owner, body: bodies[1 - body]?.has(member) ? null : body });
      }
    });
    // A parameter that nothing reads is in no body's walk.
    node.bodies[0]?.parameters.forEach((parameter, i) => {
      if (parameter?.kind === "parameter" && parameter !== node.inputs[i] && !homes.has(parameter))
        homes.set(parameter, { owner, body: node.kind === "scan" ? 0 : null });
    });
  }
  // Nor is a node that no result needs, though it was made in the body and has a value only there.
  for (const [id, node] of nodes.entries()) {
    const home = homes.has(node) ? undefined : node.inputs.map((input) => homes.get(input)).find(Boolean);
    if (home && id < home.owner) homes.set(node, home);
  }
  return homes;
}

/** Which of its owner's bodies ran these nodes, or -1 if they do not tell. */
export function whichBody({ owner, nodes }: RunReport["bodies"][number]): number {
  const bodies = membersOf(owner);
  if (bodies.length === 1) return 0;
  return bodies.findIndex((_, body) => nodes.some((node) => !bodies[1 - body].has(node)));
}
