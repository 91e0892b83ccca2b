import type { JSX } from "preact";
import { Button } from "../widgets/Button";

interface Props {
  noun: string;
  /** From 1 to `count`. */
  at: number;
  count: number;
  onMove(at: number): void;
}

export function Stepper({ noun, at, count, onMove }: Props): JSX.Element {
  return (
    <div class="stepper">
      <div class="row spread">
        <Button icon="left" disabled={at <= 1} onClick={() => onMove(at - 1)}>
          Back
        </Button>
        <span class="place" aria-live="polite">
          {noun} {at} of {count}
        </span>
        <Button tone="primary" icon="right" disabled={at >= count} onClick={() => onMove(at + 1)}>
          Next
        </Button>
      </div>
      <input
        type="range"
        aria-label={noun}
        min={1}
        max={count}
        value={at}
        onInput={(event) => onMove(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
