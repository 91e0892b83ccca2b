// Makes functions, generators and classes from their definitions, and keeps count of the calls under way.
import { ProgramError } from "../problem.ts";
import type { Of, Statement } from "../syntax/ast.ts";
import { exceed, LIMITS, spend } from "./budget.ts";
import { announce, defineClass } from "./classes.ts";
import { raise } from "./errors.ts";
import { Evaluator } from "./evaluator.ts";
import { bind, calling, raiseMisfit } from "./functions.ts";
import { PyGenerator } from "./generators.ts";
import { PyFunction } from "./py-function.ts";
import { Scope, survey } from "./scope.ts";
import type { Task } from "./tasks.ts";
import type { Arguments, Value } from "./values.ts";

/** How a block ended, if not by running to its end. */
export type Jump = { statement: Statement; value: Value } | undefined;

export function stray(jump: Jump): void {
  if (!jump) return;
  const { type, from, to } = jump.statement;
  throw new ProgramError(`${type} belongs inside ${type === "return" ? "a def" : "a loop"}.`, "syntax", {
    from,
    to,
  });
}

function docstringOf([first]: Statement[]): Value {
  const text = first?.type === "expression" && first.value.type === "literal" && first.value.value;
  return typeof text === "string" ? text : null;
}

export abstract class Definer extends Evaluator {
  recursionLimit: number = LIMITS.callDepth;
  #depth = 0;

  protected abstract block(statements: Statement[], scope: Scope): Task<Jump>;

  /** Notes that a call of code in `scope` begins. The returned function notes its end. */
  #enter(scope: Scope): () => void {
    const { host } = this;
    const { site, calls } = host;
    if (this.#depth >= LIMITS.deepestCalls)
      exceed(`Calls may be nested at most ${LIMITS.deepestCalls} deep here.`);
    if (this.#depth >= this.recursionLimit) {
      const shown = `Calls are nested more than ${this.recursionLimit} deep. Does a function call itself without end?`;
      raise("RecursionError", "maximum recursion depth exceeded", shown);
    }
    if (scope.inProgram && !calls.includes(site)) host.calls = [site, ...calls];
    this.#depth++;
    return () => {
      [host.site, host.calls] = [site, calls];
      this.#depth--;
    };
  }

  *#body(body: Statement[], scope: Scope): Task {
    const jump = yield* this.block(body, scope);
    if (jump?.statement.type !== "return") stray(jump);
    return jump?.value ?? null;
  }

  *#call(body: Statement[], scope: Scope, isGenerator: boolean): Task {
    if (isGenerator) return this.makeGenerator(this.#body(body, scope), scope);
    const leave = this.#enter(scope);
    try {
      return yield* this.#body(body, scope);
    } finally {
      leave();
    }
  }

  protected makeGenerator(task: Task, scope: Scope): Value {
    spend(10);
    return new PyGenerator(task, (stretch) => {
      const leave = this.#enter(scope);
      try {
        return stretch();
      } finally {
        leave();
      }
    });
  }

  protected *makeFunction(name: string, { parameters, body }: Of<"def" | "lambda">, scope: Scope): Task {
    spend(4);
    const defaults: Value[] = [];
    for (const { fallback } of parameters) defaults.push(fallback && (yield* this.evaluate(fallback, scope)));
    const slots = parameters.map(({ name, role, fallback }) => ({
      name,
      role,
      required: !fallback && !role.startsWith("*"),
    }));
    const { locals, isGenerator } = survey(parameters, body);
    const facts = { kind: "function" as const, name: scope.qualify(name), locals };
    const about = {
      __name__: name,
      __qualname__: facts.name,
      __doc__: docstringOf(body),
      __module__: scope.module.facts.name,
    };
    const made = new PyFunction(about, (args: Arguments) => {
      const local = new Scope(scope, facts);
      const values = bind(facts.name, slots, args, undefined, scope.inProgram ? raiseMisfit : undefined);
      for (const [i, value] of values.entries())
        local.names.set(slots[i].name, value === undefined ? defaults[i] : value);
      local.subject = args.positional[0];
      return this.#call(body, local, isGenerator);
    });
    made.parameters = slots.map((slot) => slot.name);
    return made;
  }

  *#makeClass({ name, args, body }: Of<"class">, scope: Scope): Task {
    spend(50);
    const given = yield* this.argumentsOf(args, scope);
    const inside = new Scope(scope, { kind: "class", name: scope.qualify(name) });
    inside.names
      .set("__module__", scope.module.facts.name)
      .set("__qualname__", inside.facts.name)
      .set("__doc__", docstringOf(body));
    stray(yield* this.block(body, inside));
    const made = defineClass(name, given, inside.names);
    inside.subject = made;
    announce(made, given);
    return made;
  }

  protected *define(statement: Of<"def" | "class">, scope: Scope): Task<void> {
    const decorators = [];
    for (const decorator of statement.decorators) decorators.unshift(yield* this.evaluate(decorator, scope));
    let made = yield* statement.type === "def"
      ? this.makeFunction(statement.name, statement, scope)
      : this.#makeClass(statement, scope);
    for (const decorator of decorators)
      made = yield* calling(decorator, { positional: [made], keywords: new Map() });
    scope.set(statement.name, made);
  }
}
