/** Forms that add a node and edit one. Inputs are picked on the graph, or typed. */
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { addNode, describeCall, renameNode, setArgument } from "../language/editor";
import type { OpEntry, Parameter } from "../language/types";
import type { NodeView } from "../model/views";
import { applyEdit, card, operandOf, originOf, picker } from "../state/gestures";
import { graph, selected, selectedName } from "../state/store";
import { Button } from "../widgets/Button";
import { TextField } from "../widgets/fields";
import { Card } from "./Card";

const isPicked = (parameter: Parameter): boolean => parameter.takes !== "value";

/** Sends clicks on the graph to `take` for as long as there is one. */
function usePicker(take: ((node: NodeView) => void) | null): void {
  useLayoutEffect(() => {
    picker.value = take;
    return () => {
      picker.value = null;
    };
  });
}

const hintFor = (parameter: Parameter, waiting: boolean): string =>
  waiting ? "click a node, or type" : (parameter.default ?? "");

export function AddForm({ op }: { op: OpEntry }): JSX.Element {
  const parameters = op.parameters.filter(({ name }) => name !== "name");
  const [typed, setTyped] = useState<Record<string, string>>(() =>
    Object.fromEntries(parameters.map(({ name, example }) => [name, example ?? ""])),
  );
  const [name, setName] = useState("");
  const [waiting, setWaiting] = useState(parameters.find(isPicked));

  const take = (parameter: Parameter) => (node: NodeView) => {
    const before = typed[parameter.name];
    const several = parameter.takes === "nodes";
    setTyped({ ...typed, [parameter.name]: several && before ? `${before}, ${node.name}` : node.name });
    if (!several)
      setWaiting(
        parameters.find((other) => other !== parameter && isPicked(other) && !typed[other.name]) ?? parameter,
      );
  };
  usePicker(waiting ? take(waiting) : null);

  const submit = (event: Event) => {
    event.preventDefault();
    const made = applyEdit((source) => {
      const given = parameters.filter((parameter) => typed[parameter.name].trim());
      const operands = given.map((parameter) => [
        parameter.name,
        operandOf(parameter, typed[parameter.name].trim()),
      ]);
      return addNode(source, op.name, Object.fromEntries(operands), name.trim() || undefined);
    });
    if (!made) return;
    selectedName.value = made.name ?? null;
    card.value = null;
  };
  return (
    <Card title={`Add ${op.name}`}>
      <p class="muted small">{op.help}</p>
      <form class="stack" onSubmit={submit}>
        {parameters.map((parameter) => (
          <label key={parameter.name} class={parameter === waiting ? "field waiting" : "field"}>
            <span>{parameter.name}</span>
            <input
              value={typed[parameter.name]}
              placeholder={hintFor(parameter, parameter === waiting)}
              required={parameter.default === undefined}
              autocomplete="off"
              autocapitalize="off"
              onFocus={() => isPicked(parameter) && setWaiting(parameter)}
              onInput={(event) => setTyped({ ...typed, [parameter.name]: event.currentTarget.value })}
            />
          </label>
        ))}
        <label class="field">
          <span>name</span>
          <input
            value={name}
            placeholder="optional"
            autocomplete="off"
            autocapitalize="off"
            onInput={(event) => setName(event.currentTarget.value)}
          />
        </label>
        <Button tone="primary" submit>
          Add
        </Button>
      </form>
    </Card>
  );
}

export function EditForm(): JSX.Element {
  const [waitingFor, setWaitingFor] = useState<string | null>(null);
  const [node, source] = [selected.value, graph.value?.source];
  const call = node?.origin?.editable && source ? describeCall(source, node.origin) : null;
  const entries = call?.arguments.filter(({ parameter }) => parameter.name !== "name") ?? [];

  const set = (parameter: Parameter, typed: string): undefined => {
    if (node)
      applyEdit((text) =>
        setArgument(text, originOf(node), parameter.name, typed ? operandOf(parameter, typed) : null),
      );
    setWaitingFor(null);
  };
  const rename = (typed: string): undefined => {
    const made = node && applyEdit((text) => renameNode(text, originOf(node), typed));
    if (made) selectedName.value = node.name.replace(/[^/]*$/, "") + (made.name ?? typed);
  };
  const waiting = entries.find(({ parameter }) => parameter.name === waitingFor)?.parameter;
  usePicker(waiting ? (picked) => set(waiting, picked.name) : null);

  if (!node?.origin?.editable) {
    const why = `It is made inside a def, a loop or a call${node?.origin ? ` on line ${node.origin.line}` : ""}, so edit it in the text.`;
    return (
      <Card title={node ? `Edit ${node.name}` : "Edit"}>
        <p class="muted">{node ? why : "Select a node."}</p>
      </Card>
    );
  }
  return (
    <Card title={`Edit ${node.name}`}>
      <TextField label="name" value={node.origin.variable ?? ""} placeholder={node.name} onCommit={rename} />
      {entries.map(({ parameter, text }) => (
        <div
          key={`${node.name} ${parameter.name}`}
          class={parameter === waiting ? "row bottom waiting" : "row bottom"}
        >
          <TextField
            label={parameter.name}
            value={text ?? ""}
            placeholder={parameter.default}
            onCommit={(typed) => set(parameter, typed)}
          />
          {parameter.takes === "node" && (
            <Button
              title={`Pick ${parameter.name} on the graph`}
              onClick={() => setWaitingFor(parameter === waiting ? null : parameter.name)}
            >
              {parameter === waiting ? "Cancel" : "Pick"}
            </Button>
          )}
        </div>
      ))}
      <p class="muted small">{waiting ? `Click the node to use as ${waiting.name}.` : call?.op.help}</p>
    </Card>
  );
}
