/** Marks on the text: the selected node's expression and the calls it was made in, and the place of an error. */
import { type Extension, type Range as Ranged, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Range } from "../language/types";

export interface Mark {
  extension: Extension;
  set(ranges: Range[]): StateEffect<Range[]>;
}

function decorate(text: Text, name: string, range: Range): Ranged<Decoration>[] {
  const [from, to] = [range.from, range.to].map((offset) => Math.max(0, Math.min(offset, text.length)));
  const line = Decoration.line({ class: `${name}-line` }).range(text.lineAt(from).from);
  return to > from ? [line, Decoration.mark({ class: `${name}-text` }).range(from, to)] : [line];
}

function defineMark(name: string): Mark {
  const effect = StateEffect.define<Range[]>();
  const extension = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(marks, { effects, changes, newDoc }) {
      const update = effects.findLast((candidate) => candidate.is(effect));
      if (!update) return marks.map(changes);
      return Decoration.set(
        update.value.flatMap((range: Range) => decorate(newDoc, name, range)),
        true,
      );
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  return { extension, set: (ranges) => effect.of(ranges) };
}

export const selectionMark = defineMark("selected");
export const errorMark = defineMark("error");
