import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { createDocument } from "../document/types";
import { LESSONS } from "../lessons";
import { openAsWork, route, workId } from "../state/documents";
import { closeImported } from "../state/files";
import { shelf, watchSaving } from "../state/saving";
import { imported } from "../state/store";
import { Button, IconButton } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";

const BLANK = createDocument({
  title: "My graph",
  notes: "Type a program, or press **Add node** and pick its inputs on the graph.",
  program: "",
  fetches: ["loss"],
  settings: { tab: "inspect" },
});

const dateOf = (time: number): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export function LessonDialog({ onClose }: { onClose(): void }): JSX.Element {
  const [work, setWork] = useState(() => shelf.list());
  const [doomed, setDoomed] = useState<string | null>(null);
  const link = (target: string) => ({
    href: `#${target}`,
    "aria-current": target === route.value ? ("page" as const) : undefined,
    onClick: () => {
      // The address does not change when the document under an imported model is chosen.
      if (imported.value) closeImported();
      onClose();
    },
  });
  const remove = (id: string) => {
    if (id === workId()) {
      watchSaving(null);
      location.replace(`#lesson=${LESSONS[0].id}`);
    }
    shelf.remove(id);
    setWork(shelf.list());
  };
  const startBlank = () => {
    openAsWork(BLANK);
    onClose();
  };
  return (
    <Dialog title="Lessons" wide onClose={onClose}>
      <div class="lesson-list">
        {[...new Set(LESSONS.map(({ group }) => group))].map((group) => (
          <div key={group}>
            <h3 class="eyebrow">{group}</h3>
            {LESSONS.map(
              (lesson, index) =>
                lesson.group === group && (
                  <a key={lesson.id} {...link(`lesson=${lesson.id}`)}>
                    <span class="number">{index + 1}</span>
                    {lesson.document.title}
                  </a>
                ),
            )}
          </div>
        ))}
      </div>
      <div class="row spread ruled">
        <h3>Your work</h3>
        <Button icon="plus" onClick={startBlank}>
          New graph
        </Button>
      </div>
      {work.length === 0 && (
        <p class="muted">Edit a lesson, and your copy is kept here. The lesson itself never changes.</p>
      )}
      <ul class="work-list">
        {work.map(({ id, title, createdAt, saved }) => (
          <li key={id} class="row">
            <a {...link(`work=${id}`)}>
              <span class="clip">{title}</span>{" "}
              <small class={saved ? "muted" : "problem"}>{saved ? dateOf(createdAt) : "Not saved"}</small>
            </a>
            {doomed === id ? (
              <Button onClick={() => remove(id)}>Delete for good</Button>
            ) : (
              <IconButton icon="trash" label={`Delete ${title}`} onClick={() => setDoomed(id)} />
            )}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
