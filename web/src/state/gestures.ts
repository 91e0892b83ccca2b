/** Point and click. Every gesture is an edit of the text, made through the editor so that undo works. */
import { signal } from "@preact/signals";
import { deleteNode, setSetting } from "../language/editor";
import type { Edit, OpEntry, Operand, Origin, Parameter, StatedSettings } from "../language/types";
import { messageOf } from "../model/format";
import type { NodeView } from "../model/views";
import { look } from "./documents";
import { doc, graph, imported, selectedName, tab, tell } from "./store";

export interface TextControls {
  replace(change: Edit["change"]): void;
  undo(): void;
  redo(): void;
}

/** Set by the editor while it is on the page. */
export const text = signal<TextControls | null>(null);

/** The card that floats over the graph. */
export const card = signal<{ kind: "palette" } | { kind: "add"; op: OpEntry } | { kind: "edit" } | null>(
  null,
);

/** While a form waits for an input, a click on a node goes to it and selects nothing. */
export const picker = signal<((node: NodeView) => void) | null>(null);

export function chooseNode(node: NodeView): void {
  if (picker.value) {
    picker.value(node);
    return;
  }
  selectedName.value = node.name;
  if (tab.value === "train" || tab.value === "data") look({ tab: "inspect" });
}

/** Makes an edit from the current text, or says why it cannot be made. */
export function applyEdit(make: (source: string) => Edit): Edit | null {
  try {
    if (imported.value) throw new Error("An imported model has no program to edit.");
    const made = make(doc.value.program);
    text.value?.replace(made.change);
    return made;
  } catch (error) {
    tell(messageOf(error), "error");
    return null;
  }
}

/** Places in the text are good only for the text that the graph was built from. */
export function originOf(node: NodeView): Origin {
  if (graph.value?.source !== doc.value.program) throw new Error("Fix the error in the program first.");
  if (!node.origin) throw new Error(`${node.name} is not written in the program.`);
  return node.origin;
}

/** A field holds the names of nodes on the graph, or any Python text. */
export function operandOf(parameter: Parameter, typed: string): Operand | Operand[] {
  const single = (part: string): Operand => {
    const node = graph.value?.nodes.find(({ name }) => name === part);
    return node ? originOf(node) : part;
  };
  if (parameter.takes === "value") return typed;
  if (parameter.takes === "node" || typed.startsWith("[")) return single(typed);
  return typed.split(",").map((part) => single(part.trim()));
}

export function removeNode(node: NodeView): void {
  if (applyEdit((source) => deleteNode(source, originOf(node)))) selectedName.value = null;
}

export function stateInText<Key extends keyof StatedSettings>(
  key: Key,
  value: NonNullable<StatedSettings[Key]>,
): void {
  applyEdit((source) => setSetting(source, key, value));
}
