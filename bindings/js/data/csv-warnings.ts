/** Something in a CSV file that a person should look at. */
export interface CsvWarning {
  /**
   * `missing`: a cell with no value. `text`: text among numbers. `ambiguous`: one of two readings was
   * chosen. `skipped`: a row that is not data. `renamed`: an empty or repeated column name. `more`: how
   * many warnings were left out.
   */
  kind: "missing" | "text" | "ambiguous" | "skipped" | "renamed" | "more";
  /** The row of the file, from 1, as a spreadsheet numbers it. */
  row: number | null;
  /** Where that row is in `rows`, if it is there. */
  index: number | null;
  /** The name of the column. */
  column: string | null;
  /** A whole sentence, with the row and the column. */
  message: string;
}

type Place = { row: number; index?: number; column?: string };

const MAX_WARNINGS_OF_A_KIND = 100;
const MAX_QUOTED_LENGTH = 40;

/** A user's text as a message shows it. */
export function quote(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text);
}

/** Collects warnings, with a cap for each kind so that many empty cells cannot hide one ambiguity. */
export class Warnings {
  private readonly kept: CsvWarning[] = [];
  private readonly counts = new Map<CsvWarning["kind"], number>();

  add(kind: CsvWarning["kind"], { row, index, column }: Place, text: string): void {
    const count = (this.counts.get(kind) ?? 0) + 1;
    this.counts.set(kind, count);
    if (count > MAX_WARNINGS_OF_A_KIND) return;
    const place = column === undefined ? `Row ${row}` : `Row ${row}, column ${quote(column)}`;
    this.kept.push({
      kind,
      row,
      index: index ?? null,
      column: column ?? null,
      message: `${place}: ${text}.`,
    });
  }

  /** The warnings in the file's order. */
  list(): CsvWarning[] {
    const warnings = [...this.kept].sort((a, b) => (a.row ?? 0) - (b.row ?? 0));
    for (const [kind, count] of this.counts) {
      if (count <= MAX_WARNINGS_OF_A_KIND) continue;
      const message = `${count - MAX_WARNINGS_OF_A_KIND} more warnings of the kind "${kind}" are not listed.`;
      warnings.push({ kind: "more", row: null, index: null, column: null, message });
    }
    return warnings;
  }
}
