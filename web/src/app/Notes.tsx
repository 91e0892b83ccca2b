import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { closeImported } from "../state/files";
import { doc, embedded, imported } from "../state/store";
import { Button, IconButton } from "../widgets/Button";
import { deferred } from "../widgets/deferred";
import { Prose } from "../widgets/Prose";

const NotesDialog = deferred(async () => (await import("./NotesDialog")).NotesDialog);
const Quiz = deferred(async () => (await import("./Quiz")).Quiz);

export function Notes(): JSX.Element {
  const [editing, setEditing] = useState(false);
  const { title, notes, task, quiz } = doc.value;
  if (imported.value) {
    return (
      <section class="notes" aria-label="Notes">
        <h1>{imported.value.name}</h1>
        <p>
          An imported model. Fetch any node to see what it needs, select an input to give it a value, or
          choose data under Train. Your program is kept as it was.
        </p>
        <div class="row">
          <Button icon="left" onClick={closeImported}>
            Back to the program
          </Button>
        </div>
      </section>
    );
  }
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: long notes scroll, and the keyboard must reach them
    <section class="notes" aria-label="Notes" tabIndex={0}>
      <div class="row spread top">
        <h1>{title || "Untitled"}</h1>
        {!embedded && <IconButton icon="pencil" label="Edit the notes" onClick={() => setEditing(true)} />}
      </div>
      <Prose text={notes} />
      {quiz.length > 0 && <Quiz />}
      {task && (
        <div class="task">
          <h2>Try</h2>
          <div>
            <Prose text={task} />
          </div>
        </div>
      )}
      {editing && <NotesDialog onClose={() => setEditing(false)} />}
    </section>
  );
}
