// Writes the steps as JavaScript, nesting a call inside the next wherever that keeps their order.
import * as lg from "lazygrad";
import { camelCase } from "../library/engine.ts";
import { positional, shortest } from "../python/numbers.ts";
import { type Block, type Definition, type Line, referencesIn, type Term } from "./flow.ts";
import { outputNames, type Step } from "./journal.ts";

const WIDTH = 100;
const SMALL_ARRAY = 12;
const RESERVED = (
  "arguments await break case catch class const continue debugger default delete do else enum eval export extends " +
  "false finally for function if implements import in instanceof interface let new null package private protected " +
  "public return static super switch this throw true try typeof var void while with yield undefined NaN Infinity " +
  "lg batches data loadData report console feeds pageSession batch epoch taken repeat shapes deal dealer parts typeIn Buffer"
).split(" ");

const isIdentifier = (text: string) => /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(text);

export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value === "bigint") return `${value}n`;
  return typeof value === "string" ? JSON.stringify(value) : Object.is(value, -0) ? "-0" : String(value);
}

export function key(name: string): string {
  return isIdentifier(name) && name !== "__proto__" ? name : `[${literal(name)}]`;
}

/** Not the `m` flag, whose `^` also matches after the Unicode line separators that a name may hold. */
export const indented = (text: string): string => text.replace(/(?<=^|\n)(?=.)/g, "  ");

function numberText(value: number | bigint, single: boolean): string {
  if (!single || typeof value === "bigint" || !Number.isFinite(value) || value === 0) return literal(value);
  return literal(Math.sign(value) * Number(positional(shortest(value, true))));
}

function tensorText(tensor: lg.Tensor): string {
  const { dtype, shape, size } = tensor;
  const numbers = Array.from(tensor.data as Float64Array, (value) =>
    numberText(value, dtype === "float32"),
  ).join(", ");
  const rows = numbers.match(/\S.{0,92}(?:,|$)/g) ?? [];
  const values = size > SMALL_ARRAY ? `[\n${indented(rows.join("\n"))}\n]` : `[${numbers}]`;
  return `lg.tensor(${values}, { shape: ${literal(shape)}, dtype: "${dtype}" })`;
}

function sparseText({ rows, cols, values, shape, dtype }: lg.SparseTensor): string {
  const fields = Object.entries({ rows, cols, values, shape }).map(
    ([name, numbers]) => `${name}: ${literal([...numbers])}`,
  );
  return `lg.sparseTensor({ ${fields.join(", ")}, dtype: "${dtype}" })`;
}

interface Written {
  line: Line;
  code: string;
  hoisted: string[];
}

export class Writer {
  readonly #labels: Map<unknown, string>;
  readonly #reported: Set<Step>;
  readonly #taken = new Set(RESERVED);
  readonly #counts = new Map<string, number>();
  readonly #names = new Map<unknown, string>();
  /** Names set inside a scope and read after it, which are declared before it. */
  readonly #hoisted: string[] = [];
  /** The fields of the file's `data` object: arrays too large to write in place. */
  readonly data: string[] = [];

  constructor(labels: Map<unknown, string>, reported: Set<Step>) {
    [this.#labels, this.#reported] = [labels, reported];
  }

  block(block: Block): string[] {
    const written: Written[] = [];
    for (const line of block.lines) {
      const inlined = this.#takeOperands([line.receiver, ...line.args], written, line.step.name);
      const code = this.#expression(line, inlined);
      // Renaming a node that has a JavaScript name already needs no second one.
      const renames = line.step.name === "named" && inlined.size === 0 && !line.outputs.some(escapes);
      if (renames && line.receiver) this.#names.set(line.outputs[0], this.term(line.receiver));
      const plain = renames ? { ...line, outputs: [] } : line;
      written.push({ line: plain, code, hoisted: block.parent ? [] : this.#hoisted.splice(0) });
    }
    const returned = block.result && this.term(block.result, this.#takeOperands([block.result], written));
    const statements = written.flatMap((each) => {
      return [...(each.hoisted.length > 0 ? [`let ${each.hoisted.join(", ")};`] : []), this.#statement(each)];
    });
    return returned ? [...statements, `return ${returned};`] : statements;
  }

  term(term: Term, inlined = new Map<Definition, string>()): string {
    const inner = (each: Term) => this.term(each, inlined);
    switch (term.is) {
      case "code":
        return term.text;
      case "reference":
        return (inlined.get(term.definition) ?? this.#nameOf(term.definition)) + term.path;
      case "list":
        return `[${term.items.map(inner).join(", ")}]`;
      case "object": {
        const fields = term.fields.map(([name, field]) => `${key(name)}: ${inner(field)}`);
        const flat = fields.join(", ");
        return flat.includes("\n") ? `{\n${indented(fields.join(",\n"))},\n}` : `{ ${flat} }`;
      }
      case "function": {
        const parameters = term.body.parameters.map((parameter, i) => {
          if (term.body.builds)
            return this.#nameOf(parameter, Array.isArray(parameter.value) ? "nodes" : "node");
          return this.#nameOf(
            parameter,
            parameter.value instanceof lg.Node ? (i === 0 ? "g" : "node") : "input",
          );
        });
        return `(${parameters.join(", ")}) => {\n${indented(rolled(this.block(term.body)).join("\n"))}\n}`;
      }
      case "literal":
        return this.#literal(term.value);
    }
  }

  #literal(value: unknown): string {
    if (value instanceof lg.Node) return `lg.defaultGraph().node(${literal(value.name)})`;
    if (value instanceof lg.SparseTensor) return sparseText(value);
    if (!(value instanceof lg.Tensor)) return literal(value);
    if (value.size <= SMALL_ARRAY && !this.#labels.has(value)) return tensorText(value);
    if (!this.#names.has(value)) {
      const name = this.#fresh(this.#labels.get(value) ?? "array", "data.");
      this.#names.set(value, name);
      this.data.push(`${name.slice("data.".length)}: ${tensorText(value)},`);
    }
    return this.#names.get(value) ?? "";
  }

  /** Takes back the lines just written that only these operands of `reader` read, last operand first. */
  #takeOperands(operands: (Term | null)[], written: Written[], reader = ""): Map<Definition, string> {
    const inlined = new Map<Definition, string>();
    const renames = reader === "named";
    let length = 0;
    for (const definition of operands.flatMap(referencesIn).reverse()) {
      const last = written.at(-1);
      if (last?.line.outputs[0] !== definition || !last || definition.readers.length !== 1) continue;
      const { step } = last.line;
      const hasName =
        step.name === "named" ||
        (!(step.result instanceof lg.Node) && this.#labels.has(step.result) && reader !== "run");
      length += last.code.length;
      const isOneOfSeveral = Array.isArray(step.result) || last.line.outputs.length > 1;
      if (isOneOfSeveral || (!renames && (hasName || length > WIDTH - 40))) break;
      inlined.set(definition, last.code);
      written.pop();
    }
    return inlined;
  }

  #expression({ step, receiver, args }: Line, inlined: Map<Definition, string>): string {
    const object = receiver ? this.term(receiver, inlined) : "lg";
    const listed = args.map((arg) => this.term(arg, inlined)).join(", ");
    if (this.#reported.has(step)) return `report(${object}, ${listed})`;
    if (step.form === "get") return `${object}.${step.name}`;
    if (step.form === "set") return `${object}.${step.name} = ${listed}`;
    return `${step.form === "new" ? "new " : ""}${object}${step.name && `.${step.name}`}(${listed})`;
  }

  #statement({ line: { step, outputs }, code }: Written): string {
    const read = outputs.filter(({ readers }) => readers.length > 0);
    if (read.length === 0 && !(step.name === "named" && outputs.length > 0)) return `${code};`;
    const names = outputs.map((output) =>
      read.includes(output) || step.name === "named" ? this.#nameOf(output) : "",
    );
    const members = outputNames(step).flatMap((key, i) => (names[i] ? `${key}: ${names[i]}` : []));
    const unkeyed = Array.isArray(step.result) ? `[${names.join(", ")}]` : names[0];
    const pattern = members.length > 0 ? `{ ${members.join(", ")} }` : unkeyed;
    if (!read.some(escapes)) return `const ${pattern} = ${code};`;
    this.#hoisted.push(...names.filter(Boolean));
    return members.length > 0 ? `(${pattern} = ${code});` : `${pattern} = ${code};`;
  }

  #nameOf(definition: Definition, stem?: string): string {
    const { value } = definition;
    const own = value instanceof lg.Session ? "session" : "value";
    if (!this.#names.has(definition))
      this.#names.set(definition, this.#fresh(stem ?? this.#labels.get(value) ?? own));
    return this.#names.get(definition) ?? "";
  }

  #fresh(wanted: string, prefix = ""): string {
    const plain = camelCase(wanted.replace(/[\P{ID_Continue}_]+/gu, "_").replace(/^_|_$/g, ""));
    const stem = prefix + (isIdentifier(plain) ? plain : `node${plain}`);
    let name = stem;
    while (this.#taken.has(name)) {
      this.#counts.set(stem, (this.#counts.get(stem) ?? 1) + 1);
      name = `${stem}_${this.#counts.get(stem)}`;
    }
    this.#taken.add(name);
    return name;
  }
}

function escapes({ block, readers }: Definition): boolean {
  const within = (reader: Block | null): boolean =>
    reader !== null && (reader === block || within(reader.parent));
  return !readers.every(within);
}

const LONGEST_PERIOD = 300;

/** Rolls statements that repeat back into loops. */
export function rolled(statements: string[]): string[] {
  const result: string[] = [];
  for (let start = 0; start < statements.length; ) {
    let best = { period: 1, times: 1 };
    for (let period = 1; period <= LONGEST_PERIOD && start + 2 * period <= statements.length; period++) {
      let end = start + period;
      while (end < statements.length && statements[end] === statements[end - period]) end++;
      const times = Math.floor((end - start) / period);
      if (times > 2 && times * period > best.times * best.period) best = { period, times };
    }
    const body = statements.slice(start, start + best.period);
    const loop = () =>
      `for (let repeat = 0; repeat < ${best.times}; repeat++) {\n${indented(rolled(body).join("\n"))}\n}`;
    result.push(best.times === 1 ? (body[0] ?? "") : loop());
    start += best.period * best.times;
  }
  return result;
}
