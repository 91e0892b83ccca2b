import { fail } from "../problem.ts";
import {
  childrenOf,
  type Expression,
  type FunctionParameter,
  type Statement,
  type Syntax,
} from "../syntax/ast.ts";
import { raise } from "./errors.ts";
import type { Value } from "./values.ts";

export interface ScopeFacts {
  kind: "module" | "class" | "function" | "comprehension";
  /** The dotted name of the def or class, or the name of the module. */
  name: string;
  /** For a function, every name that it assigns. Those are its own even before they have a value. */
  locals?: Set<string>;
}

/** The names of a module, of one call, of a class body or of one comprehension. */
export class Scope {
  readonly names = new Map<string, Value>();
  readonly parent: Scope | null;
  readonly module: Scope;
  readonly facts: ScopeFacts;
  /** Whether this is the student's text, and not that of an imported module. */
  readonly inProgram: boolean;
  /** How many of this scope's loops are running. */
  loops = 0;
  /** What `super()` means here: in a class body the class, once it is made; in a method its first argument. */
  subject: Value | undefined;
  /** Names that `global` or `nonlocal` sent to an outer scope. */
  #outer: Map<string, Scope> | undefined;

  constructor(parent: Scope | null, facts: ScopeFacts) {
    this.parent = parent;
    this.module = parent?.module ?? this;
    this.facts = facts;
    this.inProgram = this.module.facts.name === "__main__";
  }

  /** The full name of a def or class that is written in this scope. */
  qualify(name: string): string {
    const { kind, name: own } = this.facts;
    if (kind === "module") return name;
    return kind === "class" ? `${own}.${name}` : `${own}.<locals>.${name}`;
  }

  #owner(name: string, fromInside = false): Scope | undefined {
    const shared = this.#outer?.get(name);
    if (shared) return shared;
    // Methods do not see the names of their class's body.
    const hidden = fromInside && this.facts.kind === "class";
    if (!hidden && (this.names.has(name) || this.facts.locals?.has(name))) return this;
    return this.#enclosing(name);
  }

  #enclosing(name: string): Scope | undefined {
    return this.parent ? this.parent.#owner(name, true) : undefined;
  }

  get(name: string): Value | undefined {
    const owner = this.#owner(name);
    const value = owner?.names.get(name);
    if (value !== undefined || !owner?.facts.locals) return value;
    return raise(
      "UnboundLocalError",
      `cannot access local variable '${name}' where it is not associated with a value`,
      `${name} is read before its function gives it a value. To change an outer ${name}, declare it global or nonlocal.`,
    );
  }

  /** Undefined deletes the name. Returns whether that could be done. */
  set(name: string, value: Value | undefined): boolean {
    const { names } = this.#outer?.get(name) ?? this;
    return value === undefined ? names.delete(name) : Boolean(names.set(name, value));
  }

  share(name: string, global: boolean): void {
    const scope = global ? this.module : this.#enclosing(name);
    if (!scope || (!global && scope === this.module)) fail(`No enclosing function has a name ${name}.`);
    this.#outer ??= new Map();
    if (scope !== this) this.#outer.set(name, scope);
  }

  visibleNames(): string[] {
    return [...this.names.keys(), ...(this.parent?.visibleNames() ?? [])];
  }
}

function namesIn(target: Expression | null): string[] {
  if (target?.type === "starred") return namesIn(target.value);
  if (target && "items" in target) return target.items.flatMap(namesIn);
  return target?.type === "name" ? [target.name] : [];
}

function assignedBy(syntax: Syntax): string[] {
  if ("targets" in syntax) return syntax.targets.flatMap(namesIn);
  if ("target" in syntax) return namesIn(syntax.target);
  if ("decorators" in syntax) return [syntax.name];
  if (syntax.type === "try") return syntax.handlers.flatMap(({ alias }) => alias ?? []);
  if (syntax.type === "import") return syntax.imports.map(({ alias }) => alias);
  return syntax.type === "with" ? namesIn(syntax.alias) : [];
}

export interface FunctionFacts {
  locals: Set<string>;
  isGenerator: boolean;
}

const surveys = new WeakMap<Statement[], FunctionFacts>();

/** What Python settles about a function from its text alone. */
export function survey(parameters: FunctionParameter[], body: Statement[]): FunctionFacts {
  const known = surveys.get(body);
  if (known) return known;
  const own: Syntax[] = [...body];
  for (const syntax of own) {
    if (syntax.type !== "class" && !("parameters" in syntax))
      for (const child of childrenOf(syntax)) own.push(child);
  }
  const locals = new Set([...parameters.map(({ name }) => name), ...own.flatMap(assignedBy)]);
  for (const syntax of own) if (syntax.type === "scope") for (const name of syntax.names) locals.delete(name);
  const facts = { locals, isGenerator: own.some(({ type }) => type === "yield") };
  surveys.set(body, facts);
  return facts;
}
