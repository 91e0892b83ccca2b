/** What the panels say of a node that is in a body, or that has several outputs. */
import type { JSX } from "preact";
import { plural } from "../model/format";
import type { NodeView } from "../model/views";
import { runIsSecret } from "../state/fetches";
import { graph, observation } from "../state/store";

export function BodyFacts({
  node: { id, kind, home, bodies, meaning, dtype },
}: {
  node: NodeView;
}): JSX.Element {
  const owner = home && graph.value?.nodes[home.owner];
  const titles = owner?.bodies.filter((_, body) => (home?.body ?? body) === body).map(({ title }) => title);
  const times = runIsSecret.value ? undefined : observation.value?.run.repeats.get(id)?.times;
  const words = [
    meaning && `${kind === "output" ? "It gives" : "It stands for"} ${meaning}.`,
    owner && `It is in ${titles?.join(" and ")} of ${owner.name}.`,
    times && `It ran ${plural(times, "time")}.`,
    times && times > 1 && dtype && "Its value is the last that its body gave it.",
    bodies.length > 0 && (kind === "cond" ? "It runs one branch." : "It runs its step again and again."),
    dtype === null && kind !== "group" && "It has no value of its own: each of its outputs is a node.",
  ].filter(Boolean);
  return <>{words.length > 0 && <p class="small body-facts">{words.join(" ")}</p>}</>;
}
