// Links each recorded step to the steps whose results it reads, and drops arithmetic that nothing reads.
import * as lg from "lazygrad";
import { type Journal, resultsOf, type Step, type Trace } from "./journal.ts";

/** A function's body, or with no parent the file. */
export interface Block {
  parent: Block | null;
  parameters: Definition[];
  lines: Line[];
  result: Term | null;
  /** Whether it is a function that builds nodes, and not one of an op's. */
  builds?: boolean;
}

/** Something that can be given a JavaScript name: a step's result, or a parameter. */
export interface Definition {
  value: unknown;
  block: Block;
  readers: Block[];
}

export type Term =
  | { is: "literal"; value: unknown }
  | { is: "reference"; definition: Definition; path: string }
  | { is: "list"; items: Term[] }
  | { is: "object"; fields: [string, Term][] }
  | { is: "function"; body: Block }
  | { is: "code"; text: string };

export interface Line {
  step: Step;
  receiver: Term | null;
  args: Term[];
  /** One for each item of a list result, else one for the whole. */
  outputs: Definition[];
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

export function referencesIn(term: Term | null): Definition[] {
  if (term?.is === "reference") return [term.definition];
  if (term?.is === "object") return term.fields.flatMap(([, field]) => referencesIn(field));
  return term?.is === "list" ? term.items.flatMap(referencesIn) : [];
}

function bodiesIn(term: Term): Block[] {
  if (term.is === "object") return term.fields.flatMap(([, field]) => bodiesIn(field));
  return term.is === "function" ? [term.body] : [];
}

export class Flow {
  readonly #journal: Journal;
  readonly #known = new Map<unknown, Term>();
  readonly file: Block = { parent: null, parameters: [], lines: [], result: null };

  constructor(journal: Journal) {
    this.#journal = journal;
    this.#follow(journal.steps, this.file);
  }

  /** A value as the end of the file sees it. */
  use(value: unknown): Term {
    const term = this.#term(value, this.file);
    // Counted twice, so that it keeps a name of its own.
    for (const definition of referencesIn(term)) definition.readers.push(this.file, this.file);
    return term;
  }

  /** Counts readers, from the last line up, and drops arrays that have none. */
  prune(block = this.file): void {
    for (const definition of referencesIn(block.result)) definition.readers.push(block);
    const kept = [];
    for (const line of [...block.lines].reverse()) {
      const pure = line.step.result instanceof lg.Tensor;
      if (pure && line.outputs.every(({ readers }) => readers.length === 0)) continue;
      kept.push(line);
      for (const body of line.args.flatMap(bodiesIn)) this.prune(body);
      for (const definition of [line.receiver, ...line.args].flatMap(referencesIn))
        definition.readers.push(block);
    }
    block.lines = kept.reverse();
  }

  #follow(steps: Step[], block: Block): void {
    for (const step of steps) {
      const receiver = step.receiver ? this.#term(step.receiver, block) : null;
      const args = step.args.map((arg) => this.#term(arg, block));
      const outputs = resultsOf(step).map((value) => this.#define(value, block));
      block.lines.push({ step, receiver, args, outputs });
    }
  }

  #define(value: unknown, block: Block): Definition {
    const definition = { value, block, readers: [] };
    const register = (part: unknown, path: string): void => {
      if (!(part instanceof Object)) return;
      if (!Array.isArray(part)) this.#known.set(part, { is: "reference", definition, path });
      if (Array.isArray(part)) for (const [i, item] of part.entries()) register(item, `${path}[${i}]`);
      if (isRecord(part)) for (const key of ["fetches", "tensor"]) register(part[key], `${path}.${key}`);
    };
    register(value, "");
    return definition;
  }

  #term(value: unknown, block: Block): Term {
    const known = this.#known.get(value);
    if (known) return known;
    if (Array.isArray(value)) return { is: "list", items: value.map((item) => this.#term(item, block)) };
    if (isRecord(value)) {
      // A gradient rule that was never needed is left out.
      const fields = Object.entries(value).filter(
        ([key, field]) => key !== "gradient" || this.#journal.traces.get(field),
      );
      return { is: "object", fields: fields.map(([key, field]) => [key, this.#term(field, block)]) };
    }
    if (typeof value !== "function") return { is: "literal", value };
    const [rule, trace] = [this.#journal.shapeRules.get(value), this.#journal.traces.get(value)];
    if (rule) return { is: "code", text: rule };
    if (rule === null || !trace || trace.readsValues) {
      throw new Error(
        "An op of your own cannot be exported when it reads an array's numbers or sizes in Python. " +
          "Write it with ops alone, such as where in place of if.",
      );
    }
    return { is: "function", body: this.#body(trace, block) };
  }

  #body({ parameters, inputs, steps, result, builds }: Trace, parent: Block): Block {
    const body: Block = { parent, parameters: [], lines: [], result: null, builds };
    const outer = parameters.length > 0 && !builds ? new Map(this.#known) : null;
    // The function of recompute() is handed outer nodes, which take their own names back after it.
    const shadowed = parameters.map((parameter) => this.#known.get(parameter));
    body.parameters = parameters.map((parameter) => this.#define(parameter, body));
    const [, node] = body.parameters;
    for (const [i, input] of inputs.entries()) {
      this.#known.set(input, { is: "reference", definition: node, path: `.inputs[${i}]` });
    }
    this.#follow(steps, body);
    if (outer || builds) body.result = this.#term(result, body);
    for (const [i, term] of shadowed.entries()) if (term) this.#known.set(parameters[i], term);
    if (!outer) return body;
    // An op's function runs at another time, so what it made is not in scope after it.
    this.#known.clear();
    for (const [value, term] of outer) this.#known.set(value, term);
    return body;
  }
}
