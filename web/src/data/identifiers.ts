import type { Cell } from "../document/types";

/** How the name of a column of identifiers ends, in the languages that tables most often come in. */
const IDENTIFIER =
  /(^| )(id|uuid|key|no|num|number|n°|nº|№|#|numero|número|numéro|serial|lp)$|(nr|nummer|номер|编号|序号|番号|번호)$/;
/** Names that a measurement may have too, and those that a column without a name is given. */
const COUNTER = /^(column 1|unnamed 0|index|idx|row|rownames|n|obs|observation|case|record|sample|zeile)$/;

const wordsOf = (name: string): string =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[\s_.:-]+/g, " ")
    .trim();

/** Whether a column only tells the rows apart, in whatever order they are. `cells` are those that are filled. */
export function isIdentifier(name: string, cells: Cell[]): boolean {
  const distinct = new Set(cells);
  if (distinct.size < 0.95 * cells.length) return false;
  if (cells.some((cell) => typeof cell === "number" && !Number.isInteger(cell))) return false;
  // Numbers with no gap among them: all but the last have a successor.
  const counts = [...distinct].filter((cell) => !distinct.has(Number(cell) + 1)).length === 1;
  return IDENTIFIER.test(wordsOf(name)) || (counts && COUNTER.test(wordsOf(name)));
}
