import type { JSX } from "preact";
import { edit, reopen } from "../state/documents";
import { saveDocument } from "../state/exports";
import { saveStatus } from "../state/saving";
import { imported } from "../state/store";
import { Button } from "../widgets/Button";

const WARNINGS = {
  unsaved: ["Not saved", "Download it", saveDocument],
  changed: ["Changed in another tab", "Show the changes", reopen],
  deleted: ["Deleted in another tab", "Keep it", () => edit({})],
} as const;

/** Says whether what is on show would outlast a reload. A warning shows at every width, with its way out. */
export function SaveState(): JSX.Element | null {
  const status = saveStatus.value;
  if (status === "unsaved" || (!imported.value && (status === "changed" || status === "deleted"))) {
    const [warning, label, action] = WARNINGS[status];
    return (
      <div class="save-warning row small" role="status">
        <b>{warning}</b>
        <Button tone="quiet" onClick={action}>
          {label}
        </Button>
      </div>
    );
  }
  if (imported.value) return <span class="muted small roomy">An imported model is not saved</span>;
  if (status === null) return null;
  return (
    <span class="muted small roomy">
      {status === "saved" ? "Your copy, saved in this browser" : "Saving…"}
    </span>
  );
}
