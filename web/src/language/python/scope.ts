import { fail } from "../problem.ts";
import type { Value } from "./values.ts";

/** The names of the module, of one call or of one comprehension. */
export class Scope {
  readonly names = new Map<string, Value>();
  readonly parent: Scope | null;
  /** Names that `global` or `nonlocal` sent to an outer scope. */
  readonly #outer = new Map<string, Scope>();

  constructor(parent: Scope | null) {
    this.parent = parent;
  }

  owner(name: string): Scope | undefined {
    return this.#outer.get(name) ?? (this.names.has(name) ? this : this.parent?.owner(name));
  }

  get(name: string): Value | undefined {
    return this.owner(name)?.names.get(name);
  }

  set(name: string, value: Value): void {
    (this.#outer.get(name) ?? this).names.set(name, value);
  }

  /** Whether assigning `name` here changes the binding that reading it sees. */
  writesWhatItReads(name: string): boolean {
    return this.names.has(name) || this.#outer.has(name) || !this.parent?.owner(name);
  }

  share(name: string, global: boolean): void {
    let scope = global
      ? this
      : (this.parent?.owner(name) ?? fail(`No enclosing function has a name ${name}.`));
    while (global && scope.parent) scope = scope.parent;
    if (scope !== this) this.#outer.set(name, scope);
  }

  visibleNames(): string[] {
    return [...this.names.keys(), ...(this.parent?.visibleNames() ?? [])];
  }
}
