import type { JSX } from "preact";
import { formatCount, formatNumber } from "../model/format";
import { connected } from "../state/engine";
import { runIsSecret } from "../state/fetches";
import { play, reset, runFetches, step } from "../state/running";
import { graph, observation, playing } from "../state/store";
import { Button } from "../widgets/Button";

function Evaluated(): JSX.Element | null {
  const run = observation.value?.run;
  if (!run || !graph.value) return null;
  const total = graph.value.nodes.length;
  const repeats = !runIsSecret.value && [...run.repeats.values()].some(({ times }) => times > 1);
  return (
    <p class="evaluated" role="status">
      evaluated <b>{runIsSecret.value ? "?" : run.evaluated}</b>{" "}
      {repeats ? (
        <small title="A body's nodes count each time they run.">
          from {run.order.length} of {total}
        </small>
      ) : (
        <>
          of <b class="total">{total}</b>
        </>
      )}
    </p>
  );
}

export function Transport(): JSX.Element {
  const trains = graph.value?.train !== null;
  const { progress, run } = observation.value ?? {};
  const stuck = !connected.value || Boolean(progress?.divergence);
  // A loss that cannot be worked out has no sample, and an earlier step's must not pass for it.
  const loss = progress?.steps.at(-1) === progress?.step ? progress?.trainLoss.at(-1) : undefined;
  return (
    <div class="transport">
      <div class="row">
        {trains ? (
          <>
            <Button
              tone="primary"
              icon="step"
              disabled={stuck}
              onClick={step}
              title="Run the train step once"
            >
              Step
            </Button>
            <Button
              icon={playing.value ? "pause" : "play"}
              disabled={stuck}
              onClick={playing.value ? () => (playing.value = false) : play}
            >
              {playing.value ? "Pause" : "Play"}
            </Button>
          </>
        ) : (
          <Button
            tone="primary"
            icon="play"
            disabled={stuck || !run?.fetches.length}
            onClick={runFetches}
            title="Run the fetches, assignments included"
          >
            Run
          </Button>
        )}
        <Button icon="reset" onClick={reset} title="Run the program again from its start">
          Reset
        </Button>
      </div>
      {trains && progress && (
        <dl class="readouts">
          <div>
            <dt>steps</dt>
            <dd data-readout="steps">{formatCount(progress.step)}</dd>
          </div>
          {loss !== undefined && (
            <div>
              <dt>{progress.batch ? "loss, all rows" : "loss"}</dt>
              <dd data-readout="loss">{formatNumber(loss)}</dd>
            </div>
          )}
        </dl>
      )}
      <Evaluated />
    </div>
  );
}
