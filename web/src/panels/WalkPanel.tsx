import type { JSX } from "preact";
import { TensorFigure } from "../charts/TensorFigure";
import { formatShape } from "../model/format";
import { assignmentSeen } from "../model/needs";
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
  const at = passed[passed.length - 1];
  const node = { ...nodes[at], ...seen.run.rebuilt.get(at) };
  const value = seen.inspection?.id === node.id ? seen.inspection.value : null;
  const needs = [
    ...node.inputs.map((id, place) => ({ id, title: "Input", via: assignmentSeen(nodes, node, place) })),
    ...node.controls.map((id) => ({ id, title: "After", via: undefined })),
  ];
  // In a loop, the value that an input has last may not be the one that this node read.
  const valueRead = (id: number) => {
    const { times = 1, source } = seen.run.repeats.get(id) ?? {};
    return times === 1 || source === seen.run.repeats.get(at)?.source ? seen.run.values.get(id) : undefined;
  };
  const assigns = seen.run.order.some((id) => nodes[id].kind.startsWith("assign"));
  const fate = seen.run.fates.get(at);
  return (
    <>
      <Stepper
        noun="Node"
        at={passed.length}
        count={seen.run.order.length}
        onMove={(at) => (walked.value = at)}
      />
      {assigns && <p class="muted small">This is the next run. Walking it changes no variable.</p>}
      <NodeHeading node={node} />
      {fate && (
        <p class="small">
          It is written as {nodes[at].kind}. The passes made it {node.kind}.
        </p>
      )}
      {needs.length > 0 && (
        <dl class="facts">
          {needs.map(({ id, title, via }, index) => (
            <div key={index}>
              <dt>{title}</dt>
              <dd class="mono">
                {nodes[id].name}
                {valueRead(via?.id ?? id) ? (
                  ` = ${valueRead(via?.id ?? id)}`
                ) : (
                  <span class="muted"> {nodes[id].dtype && formatShape(nodes[id].shape)}</span>
                )}
                {via && <span class="muted">, as {via.name} left it</span>}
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
