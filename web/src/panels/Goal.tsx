import type { JSX } from "preact";
import type { Goal as Promised } from "../document/types";
import { formatCount } from "../model/format";
import type { Progress } from "../model/views";
import { Icon } from "../widgets/Icon";

export function Goal({ goal, progress }: { goal: Promised; progress: Progress }): JSX.Element | null {
  const { step, trainLoss, reachedAt } = progress;
  // A goal met before any step was set for another program.
  if (trainLoss[0] <= goal.loss) return null;
  const aim = `a loss under ${goal.loss} within ${formatCount(goal.steps)} steps`;
  if (reachedAt !== null && reachedAt <= goal.steps) {
    return (
      <p class="goal reached">
        <Icon name="check" /> Loss under {goal.loss} by step {formatCount(reachedAt)}.
      </p>
    );
  }
  return (
    <p class="goal">
      {step < goal.steps ? "Goal" : "Goal missed"}: {aim}.
      {reachedAt !== null && ` It was there by step ${formatCount(reachedAt)}.`}
    </p>
  );
}
