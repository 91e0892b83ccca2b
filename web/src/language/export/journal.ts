// A record of every call that a program made to the package. Written out, it is the same program in JavaScript.
import * as lg from "lazygrad";
import type { Range } from "../types.ts";
import { signatureOf, snakeCase } from "../wrappers.ts";

export interface Step {
  form: "call" | "new" | "method" | "get" | "set";
  receiver?: object;
  name: string;
  args: unknown[];
  result: unknown;
  site: Range;
}

type Outcome = Pick<Step, "name" | "result">;

/** The keys of the object that an op with several outputs gives. Other steps have none. */
export function outputNames({ name, result }: Outcome): string[] {
  return result?.constructor === Object ? (signatureOf(snakeCase(name))?.outputs ?? []) : [];
}

/** The items of a list, the outputs of an op that has several, or else the one result. */
export function resultsOf(step: Outcome): unknown[] {
  return outputNames(step).length > 0 ? Object.values(step.result as object) : [step.result].flat();
}

/** What a function of the program did the first time the package called it. */
export interface Trace {
  parameters: unknown[];
  /** For a gradient rule, the inputs of the node that it was asked about. */
  inputs: lg.Node[];
  steps: Step[];
  result: unknown;
  /** It computed with an array's numbers in Python, so its steps hold for that one call only. */
  readsValues: boolean;
  /** It ran once, where it is written, as a loop's body does. An op's functions run at other times. */
  builds: boolean;
}

type Shape = readonly (number | null)[];

/** Sizes that no program is likely to produce by itself. */
const MARKED_SIZES = [11, 13, 17, 19, 23, 29, 31, 37];

export class Journal {
  readonly steps: Step[] = [];
  readonly traces = new Map<unknown, Trace | null>();
  /** Source text for functions that are not written from a trace. Null where none could be found. */
  readonly shapeRules = new Map<unknown, string | null>();
  readonly labels = new Map<unknown, string>();
  readonly #open: Trace[] = [];

  record(step: Step): void {
    // Names are read now, because a gradient check removes its nodes when it ends.
    for (const node of resultsOf(step)) if (node instanceof lg.Node) this.labels.set(node, node.name);
    (this.#open.at(-1)?.steps ?? this.steps).push(step);
  }

  label(value: unknown, name: string): void {
    if (!this.labels.has(value)) this.labels.set(value, name);
  }

  /** The program took numbers or sizes out of `source`, or with none, drew random ones. */
  noteReading(source?: unknown): void {
    const trace = this.#open.at(-1);
    if (trace && !trace.builds && trace.parameters.length > 0 && !(source instanceof lg.Node))
      trace.readsValues = true;
  }

  traced<Args extends unknown[], Result>(
    body: (...args: Args) => Result,
    builds = false,
  ): (...args: Args) => Result {
    const wrapper = (...parameters: Args): Result => {
      const inputs = !builds && parameters[1] instanceof lg.Node ? parameters[1].inputs : [];
      const trace: Trace = { parameters, inputs, steps: [], result: undefined, readsValues: false, builds };
      this.#open.push(trace);
      try {
        const result = body(...parameters);
        if (!this.traces.get(wrapper)) this.traces.set(wrapper, { ...trace, result });
        return result;
      } finally {
        this.#open.pop();
      }
    };
    this.traces.set(wrapper, null);
    return wrapper;
  }

  /** Calls a function that the program has not needed yet, only to see what it does. */
  rehearse(callback: unknown, call: () => unknown): void {
    try {
      if (!this.traces.get(callback)) call();
    } catch {
      // It stays untraced, and the export says so.
    }
  }

  /** Finds where each size of a shape function's result comes from, by calling it with marked sizes. */
  learnShapeRule(infer: (...shapes: Shape[]) => unknown, shapes: Shape[]): void {
    const sources = new Map<unknown, string>();
    const marks = new Map<number | null, number>();
    // Equal sizes get equal marks, because the function may rely on their being equal.
    const marked = shapes.map((shape, input) =>
      shape.map((size, axis) => {
        const mark = size === 1 ? 1 : (marks.get(size) ?? MARKED_SIZES[marks.size] ?? size ?? 1);
        if (mark > 1) marks.set(size, mark);
        if (mark > 1 && !sources.has(mark)) sources.set(mark, `shapes[${input}][${axis}]`);
        return mark;
      }),
    );
    this.shapeRules.set(infer, null);
    try {
      const [sizes, real] = [infer(...marked), infer(...shapes)] as number[][];
      const parts = sizes?.map(
        (size, axis) => sources.get(size) ?? (size === real?.[axis] ? String(size) : null),
      );
      if (parts && !parts.includes(null)) this.shapeRules.set(infer, `(...shapes) => [${parts.join(", ")}]`);
    } catch {
      // There is no rule, and the export says so.
    }
  }
}
