import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { DataSetName } from "../document/types";
import { formatCount, plural } from "../model/format";
import { replaceData } from "../state/documents";
import { chooseFile, openCsv } from "../state/files";
import { buildError, doc, graph, imported, notice, opening } from "../state/store";
import { Button } from "../widgets/Button";
import { Dialog } from "../widgets/Dialog";
import { Select } from "../widgets/fields";
import { CsvColumns } from "./CsvColumns";
import { DATA_SET_OPTIONS } from "./data-sets";
import { NodeLinks } from "./NodeLinks";

/** It outlasts the dialog, which Back or Forward takes away with the tab that holds it. */
const pasted = signal("");

function PasteDialog({ onClose }: { onClose(): void }): JSX.Element {
  const text = pasted.value;
  const close = () => {
    pasted.value = "";
    onClose();
  };
  const [problem, setProblem] = useState<string>();
  const submit = async (event: Event) => {
    event.preventDefault();
    if (await openCsv("Pasted table", text)) return close();
    // The page's notice would lie behind the dialog.
    setProblem(notice.value?.text);
    notice.value = null;
  };
  return (
    <Dialog title="Paste a table" unsaved={text.trim() !== ""} onClose={close}>
      <form class="stack" onSubmit={submit}>
        <label class="field">
          <span>Cells from a spreadsheet, or CSV text</span>
          <textarea
            class="mono"
            rows={10}
            required
            autofocus
            value={text}
            onInput={(event) => (pasted.value = event.currentTarget.value)}
          />
        </label>
        {problem && (
          <p class="problem" role="alert">
            {problem}
          </p>
        )}
        <Button tone="primary" submit>
          Read the table
        </Button>
      </form>
    </Dialog>
  );
}

function Feeds(): JSX.Element | null {
  const placeholders = graph.value?.nodes.filter((node) => node.kind === "placeholder") ?? [];
  if (placeholders.length === 0) return null;
  return (
    <div>
      <h3 class="eyebrow">What feeds each placeholder</h3>
      <dl class="facts feeds">
        {placeholders.map(({ id, feed }) => (
          <div key={id}>
            <dt>
              <NodeLinks ids={[id]} />
            </dt>
            <dd>← {feed ?? "nothing yet"}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

function Summary(): JSX.Element | null {
  const data = buildError.value ? null : graph.value?.data;
  if (!data) return null;
  return (
    <p class="muted small">
      {plural(data.trainCount, "row")} to train on and {formatCount(data.testCount)} to test
      {data.classes && `, in ${data.classes.length} classes`}.{" "}
      {Boolean(data.leftOut) && (
        <b>{plural(data.leftOut ?? 0, "row")} left out, for lack of a value in a chosen column. </b>
      )}
      {data.credit}
    </p>
  );
}

/** Why the chosen data is not what a run would get. */
function Unused(): JSX.Element | null {
  const view = buildError.value ? null : graph.value;
  if (!view?.data) return null;
  // A table's panel gives a misfit beside the columns.
  if (view.misfit) return doc.value.data.kind === "csv" ? null : <p class="callout">{view.misfit}</p>;
  if (view.data.used) return null;
  const fed = view.nodes.some(({ feed }) => feed !== null);
  return (
    <p class="callout">
      The program does not use this data:{" "}
      {fed ? "its placeholders get other values, listed below." : "it has no placeholder for rows."}
    </p>
  );
}

/** The student's table stays in the list while a built-in set is tried. */
let setAside: { opening: number; table: typeof doc.value.data } | null = null;

export function DataPanel(): JSX.Element {
  const [pasting, setPasting] = useState(pasted.peek() !== "");
  if (imported.value)
    return (
      <>
        <Summary />
        <Feeds />
      </>
    );
  const { data } = doc.value;
  if (data.kind === "csv") setAside = { opening: opening.value, table: data };
  const table = setAside?.opening === opening.value && setAside.table.kind === "csv" ? setAside.table : null;
  const options = [...DATA_SET_OPTIONS];
  if (table) options.push(["csv", table.name]);
  const choose = (name: string) => {
    if (name === "csv" && table) replaceData({ data: table });
    else
      replaceData({
        data: name === "none" ? { kind: "none" } : { kind: "builtin", name: name as DataSetName },
        goal: null,
      });
  };
  return (
    <>
      <div class="stack">
        <Select
          label="Data set"
          value={data.kind === "builtin" ? data.name : data.kind}
          options={options}
          onChange={choose}
        />
        <Summary />
        <Unused />
      </div>
      {data.kind === "csv" && <CsvColumns source={data} />}
      <Feeds />
      <div class="own-data">
        <p>
          <b>Your own data.</b> Drop a CSV file anywhere on the page. It never leaves your computer.
        </p>
        <div class="row">
          <Button onClick={() => chooseFile(".csv,.tsv,.txt")}>Choose a file…</Button>
          <Button onClick={() => setPasting(true)}>Paste…</Button>
        </div>
      </div>
      {pasting && <PasteDialog onClose={() => setPasting(false)} />}
    </>
  );
}
