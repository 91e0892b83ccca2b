import type { JSX } from "preact";
import { GraphCanvas } from "../graph/GraphCanvas";
import { card } from "../state/gestures";
import { buildError, embedded, graph, imported } from "../state/store";
import { Button } from "../widgets/Button";
import { Alerts } from "./Alerts";
import { Legend } from "./Legend";
import { AddForm, EditForm } from "./NodeForm";
import { OpenOutside } from "./OpenOutside";
import { Palette } from "./Palette";
import { RunStrip } from "./RunStrip";
import { SelectionBar } from "./SelectionBar";
import { Transport } from "./Transport";

function emptyText(): string | null {
  if (graph.value)
    return graph.value.nodes.length === 0 ? "No nodes yet. Type a program, or add a node." : null;
  return buildError.value
    ? "There is no graph until the program runs without an error."
    : "Starting the engine…";
}

export function Stage(): JSX.Element {
  const [open, empty] = [card.value, emptyText()];
  return (
    <section class="stage" aria-label="Graph">
      <Transport />
      <div class="stage-body">
        <RunStrip />
        <Alerts />
        <div class="canvas">
          {open?.kind === "palette" && <Palette />}
          {open?.kind === "add" && <AddForm key={open.op.name} op={open.op} />}
          {open?.kind === "edit" && <EditForm />}
          <div class="viewport">
            <GraphCanvas />
            {empty && <p class="empty">{empty}</p>}
          </div>
        </div>
        <div class="stage-foot">
          {!imported.value && (
            <Button icon="plus" onClick={() => (card.value = open ? null : { kind: "palette" })}>
              Add node
            </Button>
          )}
          <SelectionBar fallback={<Legend />} />
          {embedded && <OpenOutside />}
        </div>
      </div>
    </section>
  );
}
