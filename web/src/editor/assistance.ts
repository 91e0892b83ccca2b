/** What the editor does only while the student types: it completes names and closes brackets. */
import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { type Extension, Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { completionsAt } from "../language/editor";

function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  if (!explicit && !/[\w.]/.test(state.sliceDoc(pos - 1, pos))) return null;
  const found = completionsAt(state.doc.toString(), pos);
  // After a whole name, the arrow keys should move the cursor and not go through a list.
  const finished = found?.options.some(({ label }) => label === state.sliceDoc(found.from, pos));
  return finished && !explicit ? null : found;
}

export const assistance: Extension = [
  closeBrackets(),
  Prec.high(keymap.of(closeBracketsKeymap)),
  // Enter takes a completion only once it is chosen, since any word may be a name that is still to be defined.
  autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
];
