import type { Range } from "../types.ts";
import type { Value } from "./values.ts";

/** What the interpreter needs from the world of graphs. It knows nothing else about them. */
export interface Host {
  readonly globals: Map<string, Value>;
  module(name: string): Value;
  /** The expression being applied. Nodes made meanwhile are its work. */
  site: Range;
  /** The calls of the program's own functions that are under way, innermost first. */
  calls: readonly Range[];
  /** `value` is the result of the expression at `range`, which runs just once. */
  produced(value: Value, range: Range): void;
  /** Marks the start of an assignment's right side. The returned function names what was made since. */
  beginAssignment(): (name: string, value: Value) => void;
}
