import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { formatCount, formatNumber, plural } from "../model/format";
import type { GradientVerdict } from "../model/views";
import { connected, engine, enqueue } from "../state/engine";
import { doc, graph, loadedWeights, observation } from "../state/store";
import { Button } from "../widgets/Button";

const MAX_NAMED = 3;

const CAUSES = {
  custom: "A rule is wrong. Check its derivative, and that it uses g even where g happens to be 1.",
  stop: "stop_gradient hides part of the slope from the gradient, so they may differ by design.",
  none: "The rules are all the engine's own, so look for a huge loss, which drowns a nudge, or for kinks that cancel.",
};

function outcomeOf({ ok, worst, node, suspect }: GradientVerdict): string {
  if (ok) return `They agree. The largest difference is ${formatNumber(worst, 3)}.`;
  if (!Number.isFinite(worst)) return `They cannot be compared at ${node}: one of them is not finite there.`;
  return `They disagree at ${node}, by ${formatNumber(worst, 3)}. ${CAUSES[suspect ?? "none"]}`;
}

function coverageOf({ y, xs, checked, elements, kinks }: GradientVerdict): string {
  const where = xs.length > MAX_NAMED ? plural(xs.length, "tensor") : xs.join(", ");
  const share =
    checked < elements
      ? `a sample: ${formatCount(checked)} of the ${plural(elements, "number")} in ${where}`
      : `every number in ${where} (${formatCount(elements)})`;
  const kinked = `${formatCount(kinks)} of them ${kinks === 1 ? "lies" : "lie"} at a kink, where the slope jumps, so the comparison was made beside it.`;
  return `The gradient of ${y} was checked for ${share}. ${kinks > 0 ? kinked : ""}`;
}

export function GradientCheck(): JSX.Element {
  const [verdict, setVerdict] = useState<GradientVerdict>();
  // A verdict is about the numbers that the variables held then.
  const checked = [graph.value, observation.value?.progress.step, doc.value.values, loadedWeights.value];
  useLayoutEffect(() => setVerdict(undefined), checked);
  const check = async () =>
    setVerdict(await enqueue(() => engine.call("checkGradients"), "The gradients could not be checked."));
  return (
    <div class="stack ruled">
      <Button disabled={!connected.value} onClick={check}>
        Check against finite differences
      </Button>
      <div aria-live="polite">
        {verdict && <p>{outcomeOf(verdict)}</p>}
        {verdict && <p class="muted small">{coverageOf(verdict)}</p>}
      </div>
    </div>
  );
}
