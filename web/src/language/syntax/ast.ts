import type { Range } from "../types.ts";

export interface Argument extends Range {
  keyword: string | null;
  value: Expression;
}

export interface Clause {
  target: Expression;
  source: Expression;
  conditions: Expression[];
}

export interface Field {
  value: Expression;
  conversion: string;
  spec: (string | Field)[];
}

export interface FunctionParameter {
  name: string;
  role: "positionalOnly" | "plain" | "keywordOnly" | "*" | "**";
  fallback: Expression | null;
}

export type Collection = "list" | "set" | "dict" | "generator";

export type Expression = Range &
  (
    | { type: "literal"; value: bigint | number | string | boolean | null }
    | { type: "ellipsis" }
    | { type: "name"; name: string }
    | { type: "format"; parts: (string | Field)[] }
    | { type: "list" | "tuple" | "set"; items: Expression[] }
    | { type: "dict"; entries: { key: Expression | null; value: Expression }[] }
    | { type: "starred"; double: boolean; value: Expression }
    | { type: "comprehension"; makes: Collection; element: Expression; clauses: Clause[] }
    | { type: "unary"; operator: string; operand: Expression }
    | { type: "binary"; operator: string; left: Expression; right: Expression }
    | { type: "logical"; operator: string; left: Expression; right: Expression }
    | { type: "compare"; first: Expression; rest: { operator: string; operand: Expression }[] }
    | { type: "conditional"; test: Expression; yes: Expression; no: Expression }
    | { type: "lambda"; parameters: FunctionParameter[]; body: Statement[] }
    | { type: "call"; callee: Expression; args: Argument[] }
    | { type: "attribute"; object: Expression; name: string }
    | { type: "index"; object: Expression; key: Expression }
    | { type: "yield"; delegates: boolean; value: Expression | null }
    | { type: "named"; target: Expression; value: Expression }
    | { type: "slice"; bounds: (Expression | null)[] }
  );

export interface Import {
  /** The dotted path of the module, then of the member, if any; `*` takes every member. */
  path: string[];
  alias: string;
}

export type Statement = Range &
  (
    | { type: "expression"; value: Expression }
    | { type: "assign"; targets: Expression[]; value: Expression; annotation?: string }
    | { type: "declare"; target: Expression; annotation: string }
    | { type: "update"; target: Expression; operator: string; value: Expression }
    | { type: "pass" | "break" | "continue" }
    | { type: "return"; value: Expression | null }
    | { type: "raise"; value: Expression | null; cause: Expression | null }
    | { type: "assert"; test: Expression; message: Expression | null }
    | { type: "delete"; targets: Expression[] }
    | { type: "scope"; global: boolean; names: string[] }
    | { type: "import"; imports: Import[] }
    | { type: "if"; test: Expression; body: Statement[]; otherwise: Statement[] }
    | { type: "while"; test: Expression; body: Statement[]; otherwise: Statement[] }
    | { type: "for"; target: Expression; source: Expression; body: Statement[]; otherwise: Statement[] }
    | { type: "with"; context: Expression; alias: Expression | null; body: Statement[] }
    | { type: "try"; body: Statement[]; handlers: Handler[]; otherwise: Statement[]; last: Statement[] }
    | {
        type: "def";
        decorators: Expression[];
        name: string;
        parameters: FunctionParameter[];
        body: Statement[];
      }
    | { type: "class"; decorators: Expression[]; name: string; args: Argument[]; body: Statement[] }
  );

export interface Handler {
  catches: Expression | null;
  alias: string | null;
  body: Statement[];
}

export type Syntax = Expression | Statement;
export type Of<Type extends Syntax["type"]> = Syntax & { type: Type };

/** The expressions and statements directly inside `syntax`. */
export function childrenOf(syntax: Syntax): Syntax[] {
  const within = (value: unknown): Syntax[] => {
    if (typeof value !== "object" || value === null) return [];
    return "type" in value ? [value as Syntax] : Object.values(value).flatMap(within);
  };
  return Object.values(syntax).flatMap(within);
}

/** Every expression and statement in `roots`, each before its children. */
export function* walk(roots: Syntax[]): Generator<Syntax> {
  const pending = [...roots].reverse();
  for (let syntax = pending.pop(); syntax; syntax = pending.pop()) {
    yield syntax;
    for (const child of childrenOf(syntax).reverse()) pending.push(child);
  }
}

/** The last name of what a call calls: `minimize` in `optimizer.minimize(loss)`. */
export function calleeName({ callee }: Of<"call">): string | null {
  return callee.type === "name" || callee.type === "attribute" ? callee.name : null;
}

export function namesIn(target: Expression | null): Of<"name">[] {
  if (target?.type === "starred") return namesIn(target.value);
  if (target && "items" in target) return target.items.flatMap(namesIn);
  return target?.type === "name" ? [target] : [];
}

/** The names that a statement itself assigns. */
export function boundBy(syntax: Syntax): Of<"name">[] {
  if (syntax.type === "assign") return syntax.targets.flatMap(namesIn);
  if (syntax.type === "for" || syntax.type === "update") return namesIn(syntax.target);
  return syntax.type === "with" ? namesIn(syntax.alias) : [];
}
