import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { encodeLink } from "../document/link";
import type { PlaygroundDocument } from "../document/types";
import { saveDocument } from "../state/exports";
import { doc, imported } from "../state/store";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";

function Copyable({ label, text }: { label: string; text: string }): JSX.Element {
  const [outcome, setOutcome] = useState("Copy");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      setOutcome("Select it to copy");
    }
  };
  return (
    <div class="row bottom">
      <label class="field grow">
        <span>{label}</span>
        <input readOnly value={text} onFocus={(event) => event.currentTarget.select()} />
      </label>
      <Button onClick={copy}>{outcome}</Button>
    </div>
  );
}

export function ShareDialog({ onClose }: { onClose(): void }): JSX.Element {
  const [packed, setPacked] = useState<{ document: PlaygroundDocument; fragment: string | null }>();
  // Back can change the document beneath the dialog, and so can a rename that is still being followed.
  const document = doc.value;
  useEffect(() => {
    encodeLink(document).then((fragment) => document === doc.peek() && setPacked({ document, fragment }));
  }, [document]);
  const fragment = packed?.document === document ? packed.fragment : undefined;
  const page = location.origin + location.pathname;
  return (
    <Dialog title="Share" onClose={onClose}>
      {imported.value && (
        <p class="callout">This shares your program. To share {imported.value.name}, send that file.</p>
      )}
      {fragment && (
        <>
          <p class="muted">
            The link holds the program, notes, fetches, typed values, settings, seed and data, so it gives the
            same run on any computer, from step 0. Trained or loaded weights are not in it. Nothing is
            uploaded.
          </p>
          <Copyable label="Link" text={`${page}#${fragment}`} />
          <Copyable
            label="Embed in a page"
            text={`<iframe src="${page}?embed#${fragment}" title="lazygrad" width="100%" height="640"></iframe>`}
          />
        </>
      )}
      {fragment === null && (
        <>
          <p>This is too large for a link. Save it as a file; dropping that on the playground opens it.</p>
          <div class="row">
            <Button tone="primary" onClick={saveDocument}>
              Save as a file
            </Button>
          </div>
        </>
      )}
    </Dialog>
  );
}
