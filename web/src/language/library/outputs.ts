import { repr } from "../python/format.ts";
import { Tuple, type Value } from "../python/values.ts";

/** What an op with several outputs gives: a tuple whose items have names too. */
export class Outputs extends Tuple {
  readonly names: string[];
  /** With a title, it prints as a named tuple of that class. */
  readonly title: string | undefined;

  constructor(values: Value[], names: string[], title?: string) {
    super(values);
    [this.names, this.title] = [names, title];
  }

  override repr(): string {
    if (!this.title) return repr(new Tuple(this.values));
    return `${this.title}(${this.names.map((name, i) => `${name}=${repr(this.values[i])}`).join(", ")})`;
  }

  override attribute(name: string): Value | undefined {
    return this.values[this.names.indexOf(name)];
  }
}
