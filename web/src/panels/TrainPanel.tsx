import type { JSX } from "preact";
import { LossChart } from "../charts/LossChart";
import { PictureFigure } from "../charts/PictureFigure";
import { formatCount } from "../model/format";
import { doc, graph, imported, observation } from "../state/store";
import { Icon } from "../widgets/Icon";
import { Controls } from "./Controls";

function Goal(): JSX.Element | null {
  const [{ goal }, progress] = [doc.value, observation.value?.progress];
  if (!goal || !progress) return null;
  const reachedAt = progress.steps[progress.trainLoss.findIndex((loss) => loss <= goal.loss)];
  // A goal met before any step was set for another program.
  if (reachedAt === 0) return null;
  return reachedAt === undefined ? (
    <p class="goal">
      Goal: a loss under {goal.loss} within {formatCount(goal.steps)} steps.
    </p>
  ) : (
    <p class="goal reached">
      <Icon name="check" /> Loss under {goal.loss} by step {formatCount(reachedAt)}.
    </p>
  );
}

function Charts(): JSX.Element {
  const { pictures, progress } = observation.value ?? {};
  const shown = pictures?.pictures ?? [];
  const trains = (graph.value?.train ?? null) !== null;
  return (
    <>
      {shown.map((picture) => (
        <PictureFigure
          key={picture.kind}
          picture={picture}
          compact={shown.length > 1}
          accuracy={picture === shown[0] ? (pictures?.accuracy ?? null) : null}
        />
      ))}
      {trains && progress && progress.steps.length > 0 && (
        <div>
          <LossChart progress={progress} />
          <Goal />
        </div>
      )}
    </>
  );
}

export function TrainPanel(): JSX.Element {
  if (imported.value)
    return <p class="empty">An imported model has no loss to train. Fetch, inspect and walk its nodes.</p>;
  return (
    <>
      <Charts />
      {graph.value?.train === null && (
        <p class="callout">
          Nothing trains yet. Give the program a loss, and end it with{" "}
          <code>GradientDescentOptimizer(0.1).minimize(loss)</code>.
        </p>
      )}
      <Controls />
    </>
  );
}
