import type { JSX } from "preact";
import { TensorFigure } from "../charts/TensorFigure";
import { formatShape } from "../model/format";
import { runIsSecret } from "../state/fetches";
import { walkedNodes } from "../state/reveal";
import { graph, observation, walked } from "../state/store";
import { NodeHeading } from "./InspectPanel";
import { Stepper } from "./Stepper";

export function WalkPanel(): JSX.Element {
  const [passed, seen, nodes] = [walkedNodes.value, observation.value, graph.value?.nodes];
  if (runIsSecret.value)
    return <p class="empty">Answer the question first: the walk would give the count away.</p>;
  if (!passed || !seen || !nodes)
    return <p class="empty">Fetch a node, then walk through its run in the order the engine takes.</p>;
  const node = nodes[passed[passed.length - 1]];
  const value = seen.inspection?.id === node.id ? seen.inspection.value : null;
  const needs = [
    ...node.inputs.map((id) => [id, "Input"] as const),
    ...node.controls.map((id) => [id, "After"] as const),
  ];
  return (
    <>
      <Stepper
        noun="Node"
        at={passed.length}
        count={seen.run.order.length}
        onMove={(at) => (walked.value = at)}
      />
      <NodeHeading node={node} />
      {needs.length > 0 && (
        <dl class="facts">
          {needs.map(([id, title], index) => (
            <div key={index}>
              <dt>{title}</dt>
              <dd class="mono">
                {nodes[id].name}
                {seen.run.values.has(id) ? (
                  ` = ${seen.run.values.get(id)}`
                ) : (
                  <span class="muted"> {nodes[id].dtype && formatShape(nodes[id].shape)}</span>
                )}
              </dd>
            </div>
          ))}
        </dl>
      )}
      {value && <TensorFigure key={node.name} title="Value" tensor={value} />}
      {node.kind === "group" && (
        <p class="muted">A group has no value. It only needs its inputs to have run.</p>
      )}
    </>
  );
}
