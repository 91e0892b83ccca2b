// Helpers over Lezer's concrete syntax tree.
import type { SyntaxNode } from "@lezer/common";
import { ProgramError } from "../problem.ts";
import type { Range } from "../types.ts";

export type { SyntaxNode };

export function reject(message: string, { from, to }: Range): never {
  throw new ProgramError(message, "syntax", { from, to });
}

/** What slides and word processors put in place of Python's punctuation. */
const LOOKALIKES = new Map(
  Object.entries({
    "“": '"',
    "”": '"',
    "‘": "'",
    "’": "'",
    "−": "-",
    "–": "-",
    "×": "*",
    "。": ".",
    "、": ",",
    "【": "[",
    "】": "]",
    "《": "<",
    "》": ">",
    "「": '"',
    "」": '"',
  }),
);

export function rejectWord(word: string, range: Range): never {
  const plain = LOOKALIKES.get(word) ?? word.normalize("NFKC");
  const advice =
    plain !== word && plain.length === 1
      ? ` Type a plain ${plain === " " ? "space" : plain} in its place.`
      : "";
  if (/^[\u3000-\u301f\uff01-\uff5e]$/.test(word))
    reject(
      `"${word}" is a full-width character, as a Chinese or Japanese keyboard types them.${advice}`,
      range,
    );
  return reject(`Python does not expect "${word}" here.${advice}`, range);
}

export function partsOf(node: SyntaxNode): SyntaxNode[] {
  const parts = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name !== "Comment") parts.push(child);
  }
  return parts;
}

/** An item that the grammar promises is there. */
export function at<Item>(items: Item[], index: number): Item {
  const item = items.at(index);
  if (item === undefined) throw new ProgramError("This is not valid Python.", "syntax");
  return item;
}

/** The runs of `parts` between separators, without the empty run a trailing one leaves. */
export function splitAt(parts: SyntaxNode[], separator: string): SyntaxNode[][] {
  const runs: SyntaxNode[][] = [[]];
  for (const part of parts) {
    if (part.name === separator) runs.push([]);
    else at(runs, -1).push(part);
  }
  return runs.filter((run) => run.length > 0);
}

export function spanOf(parts: Range[]): Range {
  return { from: at(parts, 0).from, to: at(parts, -1).to };
}

/** "MatchStatement" as "match statement". */
export function unsupported(node: SyntaxNode): never {
  const what = node.name.replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
  return reject(`The playground's Python has no ${what}.`, node);
}
