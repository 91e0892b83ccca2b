import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { searchOps } from "../language/editor";
import type { OpEntry } from "../language/types";
import { card } from "../state/gestures";
import { Card } from "./Card";

const CONTROL_FLOW = /\b(if|else|cond|branch|for|loop|scan|while|while_loop)\b/i;

function choose(op: OpEntry | undefined): void {
  if (op) card.value = { kind: "add", op };
}

export function Palette(): JSX.Element {
  const [search, setSearch] = useState("");
  const matches = searchOps(search);
  const families = [...new Set(matches.map((op) => op.family))];
  return (
    <Card title="Add a node" onSubmit={() => choose(matches[0])}>
      <input
        type="search"
        aria-label="Find an op"
        placeholder="Find an op"
        autocapitalize="off"
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      {CONTROL_FLOW.test(search) ? (
        <p class="muted">
          <code>cond</code>, <code>scan</code> and <code>while_loop</code> take functions, so type them in the
          program.
        </p>
      ) : (
        matches.length === 0 && <p class="muted">No op matches that.</p>
      )}
      {families.map((family) => (
        <div key={family}>
          <h3 class="eyebrow">{family}</h3>
          <div class="chips">
            {matches
              .filter((op) => op.family === family)
              .map((op) => (
                <button key={op.name} type="button" class="chip" title={op.help} onClick={() => choose(op)}>
                  {op.name}
                </button>
              ))}
          </div>
        </div>
      ))}
    </Card>
  );
}
