import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { lastSegment } from "../diagram/groups";
import { gradientRule } from "../language/editor";
import { formatNumber, plural } from "../model/format";
import type { NodeView } from "../model/views";
import { connected, engine, enqueue } from "../state/engine";
import { currentStage, gradientStages, revealedCount } from "../state/reveal";
import { graph, observation, revealed } from "../state/store";
import { Button } from "../widgets/Button";
import { Stepper } from "./Stepper";

function ruleFor(forward: NodeView): string {
  if (forward.inputs.length === 0)
    return "It is used more than once, so the gradients that reach it are added up.";
  return gradientRule(forward.kind) ?? "The rule is the gradient function given to define_op.";
}

function GradientCheck(): JSX.Element {
  const [verdict, setVerdict] = useState("");
  useLayoutEffect(() => setVerdict(""), [graph.value]);
  const check = async () => {
    const found = await enqueue(() => engine.call("checkGradients"), "The gradients could not be checked.");
    if (!found) return;
    const worst = formatNumber(found.worst, 3);
    setVerdict(
      found.ok
        ? `They agree. The largest difference is ${worst}.`
        : `They disagree at ${found.node}, by ${worst}. A rule is wrong.`,
    );
  };
  return (
    <div class="stack ruled">
      <Button disabled={!connected.value} onClick={check}>
        Check against finite differences
      </Button>
      <p aria-live="polite">{verdict}</p>
    </div>
  );
}

export function GradientsPanel(): JSX.Element {
  const [stage, nodes] = [currentStage.value, graph.value?.nodes];
  if (!stage || !nodes) {
    return (
      <p class="empty">
        No gradient nodes yet. <code>gradients(loss, [w])</code> or an optimizer adds them to the graph.
      </p>
    );
  }
  const { forward, added } = stage;
  const callOf = ({ id, kind, inputs }: NodeView) =>
    inputs.length === 0
      ? (observation.value?.run.values.get(id) ?? kind)
      : `${kind}(${inputs.map((input) => lastSegment(nodes[input].name)).join(", ")})`;
  return (
    <>
      <Stepper
        noun="Rule"
        at={revealedCount.value}
        count={gradientStages.value.length}
        onMove={(at) => (revealed.value = at)}
      />
      <div>
        <h2 class="node-name">∇ {forward.name}</h2>
        <p class="muted small">
          {lastSegment(forward.name)} = {callOf(forward)}
        </p>
      </div>
      <div>
        <p class="rule">{ruleFor(forward)}</p>
        <p class="muted small">
          {revealedCount.value === 1 && "The way back starts from a gradient of 1. "}g is the gradient that
          arrives at the node, and y is its output.
        </p>
      </div>
      <div>
        <h3 class="eyebrow">It adds {plural(added.length, "node")}</h3>
        <ul class="equations">
          {added.map((node) => (
            <li key={node.id}>
              <b>{lastSegment(node.name)}</b> = {callOf(node)}
            </li>
          ))}
        </ul>
      </div>
      <GradientCheck />
    </>
  );
}
