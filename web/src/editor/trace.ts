/** The edits made since the graph on show was built, through which its nodes' places can be followed. */
import type { ChangeDesc } from "@codemirror/state";
import type { Range } from "../language/types";

export class EditTrace {
  private steps: { before: string; changes: ChangeDesc }[] = [];

  /** Forgets the edits that came before the text `built`. */
  record(before: string, changes: ChangeDesc, built: string | null): void {
    const steps = [...this.steps, { before, changes }];
    this.steps = steps.slice(
      Math.max(
        0,
        steps.findLastIndex((step) => step.before === built),
      ),
    );
  }

  /** Null if the range was deleted, or `source` is not a text that this one came from. */
  follow({ from, to }: Range, source: string): Range | null {
    const first = this.steps.findLastIndex((step) => step.before === source);
    if (first < 0) return null;
    const range = this.steps
      .slice(first)
      .reduce((at, { changes }) => ({ from: changes.mapPos(at.from, 1), to: changes.mapPos(at.to, -1) }), {
        from,
        to,
      });
    return range.from < range.to ? range : null;
  }
}
