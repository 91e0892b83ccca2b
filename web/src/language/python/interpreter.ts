// Executes statements.
import { fail, ProgramError } from "../problem.ts";
import type { Expression, Import, Of, Statement } from "../syntax/ast.ts";
import type { Range } from "../types.ts";
import { exceed, LIMITS, spend } from "./budget.ts";
import { Instance, PyClass } from "./classes.ts";
import { Evaluator, placed } from "./evaluator.ts";
import { str } from "./format.ts";
import { apply, Builtin, bind, builtin } from "./functions.ts";
import { extend, getAttribute, setAttribute } from "./methods.ts";
import { binary, deleteItem, getItem, setItem } from "./operators.ts";
import { Scope } from "./scope.ts";
import { described, isTrue, iterate, listOf, Namespace, PyObject, type Value } from "./values.ts";

/** How a block ended, if not by running to its end. */
type Jump = { statement: Statement; value: Value } | undefined;

/** What to mark when a statement fails in itself: not the whole of its block. */
function headOf(statement: Statement): Range {
  if ("test" in statement) return statement.test;
  return statement.type === "for"
    ? statement.source
    : statement.type === "with"
      ? statement.context
      : statement;
}

function stray(jump: Jump): void {
  if (!jump) return;
  const home = jump.statement.type === "return" ? "a def" : "a loop";
  throw placed(new ProgramError(`${jump.statement.type} belongs inside ${home}.`, "syntax"), jump.statement);
}

export class Interpreter extends Evaluator {
  readonly module = new Scope(null);
  #callDepth = 0;
  /** The scopes of class bodies, whose names methods cannot see, and the classes they become. */
  readonly #classes = new WeakMap<Scope, PyClass>();

  run(statements: Statement[]): void {
    stray(this.#block(statements, this.module));
  }

  protected makeFunction(name: string, { parameters, body }: Of<"def" | "lambda">, scope: Scope): Value {
    const defaults = parameters.map(({ fallback }) => fallback && this.evaluate(fallback, scope));
    const slots = parameters.map((each) => ({
      ...each,
      required: !each.fallback && !each.role.startsWith("*"),
    }));
    const owner = this.#classes.get(scope);
    return new Builtin(name, (args) => {
      const local = new Scope(owner ? scope.parent : scope);
      bind(name, slots, args, false).forEach((value, i) => {
        local.set(slots[i]?.name ?? "", value === undefined ? (defaults[i] ?? null) : value);
      });
      const [self] = args.positional;
      if (owner && self instanceof Instance) {
        local.set(
          "super",
          builtin("super(class?, self?)", () => new Instance(owner, { self, methods: owner.base })),
        );
      }
      return this.#call(body, local);
    });
  }

  #call(body: Statement[], scope: Scope): Value {
    if (this.#callDepth >= LIMITS.callDepth) {
      exceed(`Calls are nested more than ${LIMITS.callDepth} deep. Does a function call itself without end?`);
    }
    const { site, calls } = this.host;
    if (!calls.includes(site)) this.host.calls = [site, ...calls];
    this.#callDepth++;
    try {
      const jump = this.repeatedly(() => this.#block(body, scope));
      if (jump?.statement.type !== "return") stray(jump);
      return jump?.value ?? null;
    } catch (error) {
      if (error instanceof ProgramError) error.calls ??= this.host.calls;
      throw error;
    } finally {
      this.host.calls = calls;
      this.#callDepth--;
    }
  }

  #block(statements: Statement[], scope: Scope): Jump {
    for (const statement of statements) {
      // A statement can make nodes by itself, when it unpacks one or loops over it.
      const outer = this.host.site;
      this.host.site = headOf(statement);
      try {
        spend(1);
        const jump = this.#execute(statement, scope);
        if (jump) return jump;
      } catch (error) {
        throw placed(error, headOf(statement));
      } finally {
        this.host.site = outer;
      }
    }
    return undefined;
  }

  #execute(statement: Statement, scope: Scope): Jump {
    const value = (expression: Expression | null) => expression && this.evaluate(expression, scope);
    switch (statement.type) {
      case "break":
      case "continue":
        return { statement, value: null };
      case "return":
        return { statement, value: value(statement.value) };
      case "if":
        return this.#block(isTrue(value(statement.test)) ? statement.body : statement.otherwise, scope);
      case "for":
      case "while":
        return this.#loop(statement, scope);
      case "with":
        return this.#with(statement, scope);
      case "try":
        return this.#try(statement, scope);
      case "raise": {
        const raised = value(statement.value) ?? "The program raised an error.";
        return fail(str(raised instanceof Builtin ? apply(raised) : raised));
      }
      case "assert":
        if (!isTrue(value(statement.test))) fail(str(value(statement.message) ?? "This assertion is false."));
        break;
      case "expression":
        value(statement.value);
        break;
      case "assign": {
        const name = this.host.beginAssignment();
        const result = value(statement.value);
        statement.targets.forEach((target, i) => {
          this.assign(target, result, scope, i === 0 ? name : undefined);
        });
        break;
      }
      case "update":
        this.#update(statement, scope);
        break;
      case "delete":
        for (const target of statement.targets) this.#delete(target, scope);
        break;
      case "scope":
        for (const name of statement.names) scope.share(name, statement.global);
        break;
      case "import":
        for (const each of statement.imports) this.#import(each, scope);
        break;
      case "def":
        scope.set(statement.name, this.makeFunction(statement.name, statement, scope));
        break;
      case "class":
        scope.set(statement.name, this.#class(statement, value(statement.base), scope));
        break;
    }
    return undefined;
  }

  #update(statement: Of<"update">, scope: Scope): void {
    const { target, operator } = statement;
    const name = this.host.beginAssignment();
    const combine = (old: Value): Value => {
      const operand = this.evaluate(statement.value, scope);
      if (Array.isArray(old) && operator === "+") {
        extend(old, listOf(operand));
        return old;
      }
      const result = this.repeatedly(() => this.applying(statement, () => binary(operator, old, operand)));
      return old instanceof PyObject && old.absorb?.(result) ? old : result;
    };
    if (target.type === "index") {
      const [container, key] = [this.evaluate(target.object, scope), this.evaluate(target.key, scope)];
      setItem(container, key, combine(getItem(container, key)));
    } else if (target.type === "attribute") {
      const object = this.evaluate(target.object, scope);
      setAttribute(object, target.name, combine(getAttribute(object, target.name)));
    } else if (target.type === "name") {
      if (!scope.writesWhatItReads(target.name))
        fail(`To change ${target.name} here, declare it global or nonlocal.`);
      this.assign(target, combine(this.evaluate(target, scope)), scope, name);
    }
  }

  #delete(target: Expression, scope: Scope): void {
    if (target.type === "index")
      deleteItem(this.evaluate(target.object, scope), this.evaluate(target.key, scope));
    else if (target.type !== "name" || !scope.names.delete(target.name))
      fail("There is no such name or item to delete.");
  }

  #loop(statement: Of<"for" | "while">, scope: Scope): Jump {
    const items =
      statement.type === "for" ? iterate(this.evaluate(statement.source, scope))[Symbol.iterator]() : null;
    const advance = (): boolean => {
      if (statement.type === "while") return isTrue(this.evaluate(statement.test, scope));
      const next = items?.next();
      if (next && !next.done) this.assign(statement.target, next.value, scope);
      return !next?.done;
    };
    const exit = this.repeatedly(() => {
      while (advance()) {
        const jump = this.#block(statement.body, scope);
        if (jump && jump.statement.type !== "continue") return jump;
      }
      return undefined;
    });
    if (!exit) return this.#block(statement.otherwise, scope);
    return exit.statement.type === "break" ? undefined : exit;
  }

  #with(statement: Of<"with">, scope: Scope): Jump {
    const context = this.evaluate(statement.context, scope);
    if (!(context instanceof PyObject && context.within)) fail(`with cannot use ${described(context)}.`);
    if (statement.alias) this.assign(statement.alias, context, scope);
    let jump: Jump;
    context.within(() => {
      jump = this.#block(statement.body, scope);
    });
    return jump;
  }

  #try({ body, handlers: [handler], otherwise, last }: Of<"try">, scope: Scope): Jump {
    // A limit is never caught: an endless loop could otherwise outlive its budget.
    const attempt = (run: () => Jump): Jump | ProgramError => {
      try {
        return run();
      } catch (error) {
        if (error instanceof ProgramError && error.kind === "runtime") return error;
        throw error;
      }
    };
    let outcome = attempt(() => this.#block(body, scope));
    if (outcome instanceof ProgramError && handler) {
      if (handler.alias) scope.set(handler.alias, outcome.message);
      outcome = attempt(() => this.#block(handler.body, scope));
    } else if (!outcome) {
      outcome = attempt(() => this.#block(otherwise, scope));
    }
    outcome = this.#block(last, scope) ?? outcome;
    if (outcome instanceof ProgramError) throw outcome;
    return outcome;
  }

  #import({ path: [first = "", ...rest], alias }: Import, scope: Scope): void {
    const value = rest.filter((name) => name !== "*").reduce(getAttribute, this.host.module(first));
    if (alias !== "*") scope.set(alias, value);
    // Names that are global anyway stay as they are, so `sum` still adds up a list.
    else if (value instanceof Namespace) {
      for (const [name, member] of value.members) if (!this.host.globals.has(name)) scope.set(name, member);
    }
  }

  #class({ name, body }: Of<"class">, base: Value, scope: Scope): PyClass {
    if (base !== null && !(base instanceof PyClass))
      fail("A class can extend Operation or a class of your own.");
    const inside = new Scope(scope);
    const made = new PyClass(name, base, inside.names);
    this.#classes.set(inside, made);
    stray(this.#block(body, inside));
    return made;
  }
}
