/** How the editor reads, colours and completes the program. */
import {
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  indentService,
  indentUnit,
  LRLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import type { Extension, Line } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter, tagHighlighter, tags } from "@lezer/highlight";
import { parser } from "@lezer/python";
import { completionsAt } from "../language/editor";

const INDENT = 4;
const MAX_HANG = 16;

const python = LRLanguage.define({ parser, languageData: { commentTokens: { line: "#" } } });

/** A new line keeps the indentation of the one before, and goes deeper after a colon or an open bracket. */
const indentation = indentService.of((context, position) => {
  const { text } = context.lineAt(position, -1);
  return context.lineIndent(position, -1) + (/[:([{]\s*(#.*)?$/.test(text) ? INDENT : 0);
});

/** Tells the style sheet each line's indentation, so that a wrapped line hangs beneath its own start. */
const hangingIndent = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, at) => doc.line(at + 1));
  const hang = ({ text, from }: Line) => {
    const indent = Math.min(text.length - text.trimStart().length, MAX_HANG);
    return indent > 0 ? [Decoration.line({ attributes: { style: `--indent:${indent}ch` } }).range(from)] : [];
  };
  return Decoration.set(lines.flatMap(hang));
});

function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  if (!explicit && !/[\w.]/.test(state.sliceDoc(pos - 1, pos))) return null;
  const found = completionsAt(state.doc.toString(), pos);
  // After a whole name, the arrow keys should move the cursor and not go through a list.
  const finished = found?.options.some(({ label }) => label === state.sliceDoc(found.from, pos));
  return finished && !explicit ? null : found;
}

export const programExtensions: Extension = [
  lineNumbers(),
  history(),
  python,
  indentation,
  indentUnit.of(" ".repeat(INDENT)),
  syntaxHighlighting(classHighlighter),
  syntaxHighlighting(tagHighlighter([{ tag: tags.function(tags.variableName), class: "tok-call" }])),
  bracketMatching(),
  closeBrackets(),
  // Enter takes a completion only once it is chosen, since any word may be a name that is still to be defined.
  autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
  // Tab is left to move the focus, so the keyboard is never trapped here.
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
  placeholder("x = placeholder([None, 2])"),
  EditorView.lineWrapping,
  hangingIndent,
  EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" }),
];
