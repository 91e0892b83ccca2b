import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { PlaygroundDocument } from "../document/types";
import { edit, route } from "../state/documents";
import { namesOf } from "../state/fetches";
import { doc, guesses, observation } from "../state/store";
import { Button, IconButton } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";

/** Drafts whose document was left by Back or Forward, by route. They must not be saved into the next one. */
const interrupted = new Map<string, Pick<PlaygroundDocument, "title" | "notes" | "task" | "quiz">>();

/** Where an instructor turns a program into a lesson. */
export function NotesDialog({ onClose }: { onClose(): void }): JSX.Element {
  const { title, notes, task, quiz } = doc.value;
  const [owner] = useState(route.value);
  const [draft, setDraft] = useState(interrupted.get(owner) ?? { title, notes, task, quiz });
  const unsaved = JSON.stringify(draft) !== JSON.stringify({ title, notes, task, quiz });
  useLayoutEffect(() => {
    interrupted.delete(owner);
    if (route.value === owner) return;
    interrupted.set(owner, draft);
    onClose();
  }, [route.value]);
  const bind = (field: "title" | "notes" | "task") => ({
    value: draft[field],
    onInput: (event: Event) => setDraft({ ...draft, [field]: (event.target as HTMLInputElement).value }),
  });
  const fetches = namesOf(observation.value?.run.fetches ?? []);
  const ask = () => {
    const prompt = `How many nodes does fetching ${fetches.map((name) => `\`${name}\``).join(" and ")} evaluate?`;
    setDraft({ ...draft, quiz: [...draft.quiz, { prompt, fetches }] });
  };
  const save = (event: Event) => {
    event.preventDefault();
    if (draft.quiz !== quiz) guesses.value = [];
    if (unsaved) edit(draft);
    onClose();
  };
  return (
    <Dialog title="Notes" unsaved={unsaved} onClose={onClose}>
      <form class="stack" onSubmit={save}>
        <label class="field">
          <span>Title</span>
          <input {...bind("title")} />
        </label>
        <label class="field">
          <span>Notes, with `code` and **bold**</span>
          <textarea rows={6} {...bind("notes")} />
        </label>
        <label class="field">
          <span>Something to try</span>
          <textarea rows={2} {...bind("task")} />
        </label>
        {draft.quiz.map((question, index) => (
          <div key={index} class="row spread">
            <span>{question.prompt}</span>
            <IconButton
              icon="trash"
              label={`Remove question ${index + 1}`}
              onClick={() => setDraft({ ...draft, quiz: draft.quiz.toSpliced(index, 1) })}
            />
          </div>
        ))}
        <div class="row spread wrap">
          <Button icon="plus" disabled={fetches.length === 0} onClick={ask}>
            Ask for the count of the current fetches
          </Button>
          <Button tone="primary" submit>
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
