/** Marks on the text: the selected node's expression, and the place of an error. */
import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Range } from "../language/types";

export interface Mark {
  extension: Extension;
  set(range: Range | null): StateEffect<Range | null>;
}

function decorate(text: Text, name: string, range: Range): DecorationSet {
  const [from, to] = [range.from, range.to].map((offset) => Math.max(0, Math.min(offset, text.length)));
  const line = Decoration.line({ class: `${name}-line` }).range(text.lineAt(from).from);
  return Decoration.set(
    to > from ? [line, Decoration.mark({ class: `${name}-text` }).range(from, to)] : [line],
    true,
  );
}

function defineMark(name: string): Mark {
  const effect = StateEffect.define<Range | null>();
  const extension = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { effects, changes, newDoc }) {
      const update = effects.findLast((candidate) => candidate.is(effect));
      if (!update) return marks.map(changes);
      return update.value ? decorate(newDoc, name, update.value) : Decoration.none;
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  return { extension, set: (range) => effect.of(range) };
}

export const selectionMark = defineMark("selected");
export const errorMark = defineMark("error");
