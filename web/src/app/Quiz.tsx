import { batch } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../model/format";
import { compared } from "../state/engine";
import { resolveNames, sameSet } from "../state/fetches";
import { fetchNames } from "../state/running";
import { doc, graph, guesses, observation } from "../state/store";
import { Button } from "../widgets/Button";
import { Inline } from "../widgets/Prose";

/** The answer is the engine's count for the program as it now stands. */
function Verdict({ fetches, guess }: { fetches: string[]; guess: number | null }): JSX.Element | null {
  const ids = graph.value ? resolveNames(graph.value, fetches) : [];
  const count = observation.value?.counts[compared.value.findIndex((other) => sameSet(other, ids))];
  if (typeof count !== "number") return null;
  const opening = guess === null ? "" : guess === count ? "Right. " : `Not ${guess}. `;
  return (
    <p class={guess === count ? "verdict right" : "verdict"}>
      <b>{opening}</b>Fetching <code>{fetches.join(", ")}</code> evaluates {plural(count, "node")}.
    </p>
  );
}

/** Asks for a count before the page shows it. */
export function Quiz(): JSX.Element {
  const [typed, setTyped] = useState("");
  const { quiz } = doc.value;
  const asked = guesses.value.length;
  const [previous, question] = [quiz[asked - 1], quiz[asked]];
  const answer = (guess: number | null) =>
    batch(() => {
      guesses.value = [...guesses.value, guess];
      fetchNames(question.fetches);
      setTyped("");
    });
  const submit = (event: Event) => {
    event.preventDefault();
    answer(Number(typed));
  };
  return (
    <div class="quiz">
      <div aria-live="polite">
        {previous && <Verdict fetches={previous.fetches} guess={guesses.value[asked - 1]} />}
      </div>
      {question && (
        <form onSubmit={submit}>
          <p>
            <Inline text={question.prompt} />
          </p>
          <div class="row">
            <input
              type="number"
              min={0}
              required
              aria-label="Your count"
              value={typed}
              onInput={(event) => setTyped(event.currentTarget.value)}
            />
            <Button submit>Check</Button>
            <Button tone="quiet" onClick={() => answer(null)}>
              Show me
            </Button>
          </div>
        </form>
      )}
    </div>
  );
}
