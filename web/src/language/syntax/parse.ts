// Text to statements. Lezer parses; this file reports its errors and tidies its tree.
import { parser } from "@lezer/python";
import { ProgramError } from "../problem.ts";
import type { Expression, Handler, Import, Of, Statement } from "./ast.ts";
import { ExpressionReader } from "./expressions.ts";
import { at, partsOf, reject, rejectWord, type SyntaxNode, splitAt, unsupported } from "./tree.ts";

const LONGEST_PROGRAM = 500_000;
const BAD_INDENTATION = "This line's indentation does not match its block.";

export function parse(source: string): Statement[] {
  if (source.length > LONGEST_PROGRAM) {
    throw new ProgramError(`A program may have at most ${LONGEST_PROGRAM} characters.`, "limit");
  }
  const tree = parser.parse(mask(source));
  // A wrong mark upsets the grammar, often somewhere else, so it is looked for first.
  tree.iterate({
    enter({ name, from, to }) {
      if (name === "VariableName" || name === "PropertyName") checkLetters(source.slice(from, to), from);
    },
  });
  tree.iterate({
    enter(node) {
      if (node.type.isError) reportError(source, node.node);
    },
  });
  const statements = new StatementReader(source).block(tree.topNode);
  checkIndentation(source, statements, true);
  return statements;
}

/**
 * Hides, at equal length, what is Python but trips the grammar: a float that ends in its point (`1.`),
 * a `yield` of nothing, carriage returns, a byte order mark and no-break spaces.
 * Literals are read from the original text, so they are unharmed.
 */
function mask(source: string): string {
  return source
    .replace(/(?<![\w.])\d+\.(?=[eE][-+]?\d|[^\w.]|$)/g, (number) => `${number.slice(0, -1)}0`)
    .replace(/\byield(?=[ \t]*(?:[#);]|$))/gm, "yielD")
    .replace(/\\\r\n/g, " \\\n")
    .replace(/^\uFEFF/, "\n")
    .replaceAll("\u00A0", " ");
}

/** The grammar takes any character beyond ASCII for a letter. */
function checkLetters(name: string, start: number): void {
  const stray = /^[^\p{ID_Start}_]|\P{ID_Continue}/u.exec(name);
  if (stray) rejectWord(stray[0], { from: start + stray.index, to: start + stray.index + stray[0].length });
}

function reportError(source: string, error: SyntaxNode): never {
  // The grammar knows only some patterns, and would blame the others.
  const match = /\bmatch\b(?=.*:\s*\n\s*case\b)/.exec(source);
  if (match && match.index < error.from)
    reject("The playground's Python has no match statement.", { from: match.index, to: match.index + 5 });
  for (let node = error.parent; node; node = node.parent) {
    const opening = partsOf(node).find((part) => ["(", "[", "{"].includes(part.name));
    const unclosed = opening && ![")", "]", "}"].includes(node.lastChild?.name ?? "");
    if (unclosed) reject(`This ${opening.name} is never closed, or a comma is missing after it.`, opening);
  }
  const before = source.slice(0, error.from).trimEnd();
  const last = { from: Math.max(before.length - 1, 0), to: before.length };
  if (error.parent?.name.endsWith("String")) reject("This string has no closing quote.", error.parent);
  const [, gap = "", word = ""] = /^(\s*)(\w{1,20}|[^\s#]?)/u.exec(source.slice(before.length)) ?? [];
  const next = { from: last.to + gap.length, to: last.to + gap.length + word.length };
  const unexpected = () => rejectWord(word, next);
  if (word && !gap.includes("\n")) unexpected();
  const line = before
    .slice(before.lastIndexOf("\n") + 1)
    .replace(/#[^"']*$/, "")
    .trim();
  if (line === "" || line.endsWith(":")) {
    if (error.parent?.name !== "Script") reject("An indented block must follow the colon.", last);
  } else if (/^(if|elif|else|for|while|with|def|class|try)\b[^:]*$/.test(line)) {
    reject("A colon is missing at the end of this line.", last);
  } else if (/[-+*/@%=<>&|.]$/.test(line) || !word) {
    reject(`Something is missing after "${line.at(-1)}".`, last);
  }
  return /[ \t]$/.test(gap) ? reject(BAD_INDENTATION, next) : unexpected();
}

/** The grammar forgives stray indentation, which would quietly move a line into another block. */
function checkIndentation(source: string, block: Statement[], outermost: boolean): void {
  let expected = outermost ? "" : null;
  for (const statement of block) {
    const lineStart = statement.from === 0 ? 0 : source.lastIndexOf("\n", statement.from - 1) + 1;
    const indent = source.slice(lineStart, statement.from).replace("\uFEFF", "").replaceAll("\u00A0", " ");
    if (indent.trim() === "") {
      expected ??= indent;
      if (indent !== expected) reject(BAD_INDENTATION, statement);
    }
    if ("body" in statement) checkIndentation(source, statement.body, false);
    if ("handlers" in statement) {
      for (const block of [...statement.handlers.map(({ body }) => body), statement.last])
        checkIndentation(source, block, false);
    }
    if ("otherwise" in statement) checkIndentation(source, statement.otherwise, false);
  }
}

class StatementReader extends ExpressionReader {
  block(node: SyntaxNode): Statement[] {
    return partsOf(node)
      .filter((part) => part.name !== ":" && part.name !== ";")
      .flatMap((part) => (part.name === "StatementGroup" ? this.block(part) : [this.#statement(part)]));
  }

  #statement(node: SyntaxNode): Statement {
    const parts = partsOf(node).filter((part) => part.name !== "TypeDef");
    const range = { from: node.from, to: node.to };
    const rest = parts.slice(1);
    if (parts[0]?.name === "async") unsupported(parts[0]);
    switch (node.name) {
      case "ExpressionStatement":
        return { type: "expression", value: this.sequence(parts), ...range };
      case "AssignStatement": {
        const sides = splitAt(parts, "AssignOp").map((side) => this.sequence(side));
        const hint = node.getChild("TypeDef");
        const annotation = hint ? this.text(hint).slice(1).trim() : undefined;
        if (sides.length === 1)
          return { type: "declare", target: at(sides, 0), annotation: annotation ?? "", ...range };
        return {
          type: "assign",
          targets: sides.slice(0, -1).map(checkTarget),
          value: at(sides, -1),
          annotation,
          ...range,
        };
      }
      case "UpdateStatement": {
        const [target, value] = splitAt(parts, "UpdateOp").map((side) => this.sequence(side));
        const operator = this.text(node.getChild("UpdateOp") ?? node).slice(0, -1);
        if (!target || !value || "items" in target) return reject("This cannot be updated in place.", node);
        return { type: "update", target: checkTarget(target), operator, value, ...range };
      }
      case "YieldStatement":
        return { type: "expression", value: this.read(node), ...range };
      case "DecoratedStatement": {
        const decorators = parts.slice(0, -1).map((each) => this.#decorator(partsOf(each).slice(1)));
        return { ...(this.#statement(at(parts, -1)) as Of<"def" | "class">), decorators, ...range };
      }
      case "PassStatement":
        return { type: "pass", ...range };
      case "BreakStatement":
        return { type: "break", ...range };
      case "ContinueStatement":
        return { type: "continue", ...range };
      case "ReturnStatement":
        return { type: "return", value: rest.length > 0 ? this.sequence(rest) : null, ...range };
      case "RaiseStatement":
        if (rest[1]?.name === ",") reject("raise needs parentheses: raise ValueError(...).", node);
        return {
          type: "raise",
          value: rest[0] ? this.read(rest[0]) : null,
          cause: rest[2] ? this.read(rest[2]) : null,
          ...range,
        };
      case "AssertStatement":
        return {
          type: "assert",
          test: this.read(at(rest, 0)),
          message: rest[2] ? this.read(rest[2]) : null,
          ...range,
        };
      case "DeleteStatement":
        return { type: "delete", targets: splitAt(rest, ",").map((run) => this.sequence(run)), ...range };
      case "ScopeStatement": {
        const names = node.getChildren("VariableName").map((name) => this.text(name));
        return { type: "scope", global: parts[0]?.name === "global", names, ...range };
      }
      case "ImportStatement":
        return { type: "import", imports: this.#imports(parts), ...range };
      case "PrintStatement":
        return reject("print needs parentheses: print(...).", node);
      default:
        return this.#compound(node, parts);
    }
  }

  #decorator([first, ...rest]: SyntaxNode[]): Expression {
    return rest.reduce((inner: Expression, part): Expression => {
      const range = { from: inner.from, to: part.to };
      if (part.name === "ArgList") return { type: "call", callee: inner, args: this.args(part), ...range };
      return part.name === "."
        ? inner
        : { type: "attribute", object: inner, name: this.identifier(part), ...range };
    }, this.read(first));
  }

  #handler(run: SyntaxNode[]): Handler {
    const end = run.findIndex((part) => part.name === "Body");
    const [catches, word, alias] = run.slice(0, end);
    if (word?.name === ",") reject("Several kinds of error need parentheses: except (A, B).", word);
    return {
      catches: catches ? this.read(catches) : null,
      alias: alias ? this.identifier(alias) : null,
      body: this.block(at(run, end)),
    };
  }

  #compound(node: SyntaxNode, parts: SyntaxNode[]): Statement {
    const range = { from: node.from, to: node.to };
    const bodyIndex = parts.findIndex((part) => part.name === "Body");
    const header = parts.slice(1, bodyIndex);
    const body = () => this.block(at(parts, bodyIndex));
    const bodyAfter = (keyword: string) => {
      const index = parts.findIndex((part) => part.name === keyword);
      return index < 0 ? [] : this.block(at(parts, index + 1));
    };
    switch (node.name) {
      case "IfStatement": {
        const rest = parts.slice(bodyIndex + 1);
        const otherwise = rest[0]?.name === "elif" ? [this.#compound(node, rest)] : bodyAfter("else");
        return { type: "if", test: this.sequence(header), body: body(), otherwise, ...range };
      }
      case "WhileStatement":
        return {
          type: "while",
          test: this.sequence(header),
          body: body(),
          otherwise: bodyAfter("else"),
          ...range,
        };
      case "ForStatement": {
        const sides = splitAt(header, "in").map((side) => this.sequence(side));
        const [target, source] = [checkTarget(at(sides, 0)), at(sides, 1)];
        return { type: "for", target, source, body: body(), otherwise: bodyAfter("else"), ...range };
      }
      case "WithStatement": {
        const items = splitAt(header[0]?.name === "(" ? header.slice(1, -1) : header, ",");
        const nested = items.reduceRight((inner, item): Statement[] => {
          const alias = item[2] ? this.read(item[2]) : null;
          return [{ type: "with", context: this.read(at(item, 0)), alias, body: inner, ...range }];
        }, body());
        return at(nested, 0);
      }
      case "TryStatement": {
        const handlers = splitAt(parts, "except")
          .slice(1)
          .map((run) => this.#handler(run));
        return {
          type: "try",
          body: body(),
          handlers,
          otherwise: bodyAfter("else"),
          last: bodyAfter("finally"),
          ...range,
        };
      }
      case "FunctionDefinition": {
        const parameters = this.parameters(at(header, -1));
        return {
          type: "def",
          decorators: [],
          name: this.identifier(at(header, 0)),
          parameters,
          body: body(),
          ...range,
        };
      }
      case "ClassDefinition": {
        const [name, outer] = [this.text(at(header, 0)), this.className];
        const args = header[1]?.name === "ArgList" ? this.args(header[1]) : [];
        this.className = name;
        const statements = body();
        this.className = outer;
        return { type: "class", decorators: [], name, args, body: statements, ...range };
      }
      default:
        return unsupported(node);
    }
  }

  #imports(parts: SyntaxNode[]): Import[] {
    const keyword = parts.findIndex((part) => part.name === "import");
    const words = (run: SyntaxNode[]) =>
      run.filter((part) => ["VariableName", "*"].includes(part.name)).map((part) => this.text(part));
    const module = words(parts.slice(0, keyword));
    return splitAt(parts.slice(keyword + 1), ",").flatMap((run) => {
      const [names = [], alias = []] = splitAt(run, "as").map(words);
      if (names.length === 0) return [];
      // `import a.b` binds a.
      const path = alias[0] || module.length > 0 ? [...module, ...names] : names.slice(0, 1);
      return [{ path, alias: alias[0] ?? at(path, -1) }];
    });
  }
}

function checkTarget(target: Expression): Expression {
  if (target.type === "tuple" || target.type === "list") {
    for (const item of (target as Of<"tuple">).items)
      checkTarget(item.type === "starred" ? item.value : item);
  } else if (!["name", "attribute", "index"].includes(target.type)) {
    reject("Only a name, an item or an attribute can be assigned to.", target);
  }
  return target;
}
