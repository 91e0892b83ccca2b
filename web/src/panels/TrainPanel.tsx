import type { JSX } from "preact";
import { LossChart } from "../charts/LossChart";
import { PictureFigure } from "../charts/PictureFigure";
import { formatCount, formatNumber, plural } from "../model/format";
import type { Progress, Score } from "../model/views";
import { doc, graph, imported, observation } from "../state/store";
import { Controls } from "./Controls";
import { Goal } from "./Goal";
import { ImportedTraining } from "./ImportedTraining";

/** Rounding never makes it all or none. */
const percent = (share: number): string =>
  `${share % 1 === 0 ? 100 * share : Math.min(99, Math.max(1, Math.round(100 * share)))}%`;

function ScoreLine({ rows, measure, value, baseline }: Score): JSX.Element {
  return measure === "accuracy" ? (
    <p class="small">
      <span data-readout="accuracy">
        {percent(value)} of {rows} rows right
      </span>
      . <span class="muted">Always guessing the commonest class gets {percent(baseline)}.</span>
    </p>
  ) : (
    <p class="small">
      It misses {rows} rows by <span data-readout="miss">{formatNumber(value, 3)}</span> (root mean square).{" "}
      <span class="muted">
        Always guessing the mean misses by <span data-readout="baseline">{formatNumber(baseline, 3)}</span>.
      </span>
    </p>
  );
}

function Losses({ progress }: { progress: Progress }): JSX.Element {
  const [{ goal }, { batch, ownSteps }] = [doc.value, progress];
  return (
    <div class="stack">
      <LossChart progress={progress} />
      {goal && !imported.value && <Goal goal={goal} progress={progress} />}
      {ownSteps > 0 && (
        <p class="muted small">The program took {plural(ownSteps, "step")} itself. The chart starts there.</p>
      )}
      {batch && (
        <p class="muted small">
          The train loss is over all {formatCount(batch.of)} training rows. The graph shows the next batch, of{" "}
          {formatCount(batch.rows)}.
        </p>
      )}
    </div>
  );
}

function Charts(): JSX.Element {
  const { pictures, progress } = observation.value ?? {};
  const shown = pictures?.pictures ?? [];
  const [first, ...others] = shown.map((picture) => (
    <PictureFigure key={picture.kind} picture={picture} compact={shown.length > 1} />
  ));
  const trains = (graph.value?.train ?? null) !== null;
  return (
    <>
      {(first || pictures?.score) && (
        <div class="stack">
          {first}
          {pictures?.score && <ScoreLine {...pictures.score} />}
        </div>
      )}
      {others}
      {trains && progress && progress.steps.length > 0 && <Losses progress={progress} />}
    </>
  );
}

export function TrainPanel(): JSX.Element {
  if (imported.value) {
    return (
      <>
        <Charts />
        <ImportedTraining training={imported.value.training} />
      </>
    );
  }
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
