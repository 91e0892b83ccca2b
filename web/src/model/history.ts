/** Every one of this many first steps is kept, and later ones no further apart than this share of their count. */
const DETAIL = 200;

/**
 * What happened step by step, in room that grows only with the logarithm of the steps. Training moves most at its
 * start, so that is kept whole, and nothing that was kept is ever dropped.
 */
export class History<Item extends { step: number }> {
  readonly items: Item[] = [];

  /** The latest item is always there. It gives way to the next if it is too close to the one before. */
  add(item: Item): void {
    const [before, latest] = [this.items.at(-2), this.items.at(-1)];
    const crowded = before && latest && latest.step - before.step < latest.step / DETAIL;
    if (crowded || latest?.step === item.step) this.items.pop();
    this.items.push(item);
  }

  dropAfter(step: number): void {
    this.items.length = this.items.findLastIndex((item) => item.step <= step) + 1;
  }
}
