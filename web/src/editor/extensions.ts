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
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { classHighlighter, tagHighlighter, tags } from "@lezer/highlight";
import { parser } from "@lezer/python";
import { completionsAt } from "../language/editor";

const INDENT = 4;

const python = LRLanguage.define({ parser, languageData: { commentTokens: { line: "#" } } });

/** A new line keeps the indentation of the one before, and goes deeper after a colon or an open bracket. */
const indentation = indentService.of((context, position) => {
  const { text } = context.lineAt(position, -1);
  return context.lineIndent(position, -1) + (/[:([{]\s*(#.*)?$/.test(text) ? INDENT : 0);
});

function complete({ state, pos, explicit }: CompletionContext): CompletionResult | null {
  if (!explicit && !/[\w.]/.test(state.sliceDoc(pos - 1, pos))) return null;
  const found = completionsAt(state.doc.toString(), pos);
  return found && { ...found, validFor: /^\w*$/ };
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
  autocompletion({ override: [complete], icons: false }),
  // Tab is left to move the focus, so the keyboard is never trapped here.
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
  placeholder("x = placeholder([None, 2])"),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" }),
];
