// Lezer's concrete tree to our abstract one, for expressions.
import type { Argument, Clause, Collection, Expression, Field, FunctionParameter } from "./ast.ts";
import { readEscapes, readNumber, stringLayout } from "./literals.ts";
import { at, partsOf, reject, type SyntaxNode, spanOf, splitAt, unsupported } from "./tree.ts";

const DEEPEST_NESTING = 200;
const COMPARISONS = new Set(["CompareOp", "in", "not", "is"]);

export class ExpressionReader {
  readonly #source: string;
  #depth = 0;
  /** The class whose body is being read. */
  protected className = "";

  constructor(source: string) {
    this.#source = source;
  }

  text(node: SyntaxNode): string {
    return this.#source.slice(node.from, node.to);
  }

  /** A name, which inside `class A` is `_A__x` where it is written `__x`. */
  identifier(node: SyntaxNode): string {
    const name = this.text(node).normalize("NFKC");
    const owner = this.className.replace(/^_+/, "");
    return owner && name.startsWith("__") && !name.endsWith("__") ? `_${owner}${name}` : name;
  }

  read(node: SyntaxNode): Expression {
    if (++this.#depth > DEEPEST_NESTING) reject("This expression is nested too deeply.", node);
    const expression = this.#convert(node);
    this.#depth--;
    return expression;
  }

  /** One expression, or a tuple where `parts` has commas. */
  sequence(parts: SyntaxNode[]): Expression {
    const items = this.#items(parts);
    return parts.some((part) => part.name === ",")
      ? { type: "tuple", items, ...spanOf(parts) }
      : at(items, 0);
  }

  args(list: SyntaxNode): Argument[] {
    const parts = partsOf(list).slice(1, -1);
    if (parts.some((part) => part.name === "for")) {
      return [{ keyword: null, value: this.#comprehension("generator", parts), ...spanOf(parts) }];
    }
    let afterKeyword = false;
    return splitAt(parts, ",").map((run) => {
      const named = run[1] !== undefined && this.text(run[1]) === "=";
      const value = this.#item(named ? run.slice(2) : run);
      if (afterKeyword && !named && value.type !== "starred") {
        reject("A positional argument cannot follow a keyword argument.", value);
      }
      afterKeyword ||= named;
      return { keyword: named ? this.text(at(run, 0)) : null, value, ...spanOf(run) };
    });
  }

  parameters(list: SyntaxNode): FunctionParameter[] {
    const parts = partsOf(list).filter((part) => !["(", ")", "TypeDef"].includes(part.name));
    const parameters: FunctionParameter[] = [];
    let role: FunctionParameter["role"] = "plain";
    for (const run of splitAt(parts, ",")) {
      const first = this.text(at(run, 0));
      if (first === "*" || first === "**") {
        if (run[1]) parameters.push({ name: this.identifier(run[1]), role: first, fallback: null });
        role = "keywordOnly";
      } else if (first === "/") {
        for (const parameter of parameters) parameter.role = "positionalOnly";
      } else {
        const [name, fallback] = [this.identifier(at(run, 0)), run[2] ? this.read(run[2]) : null];
        if (!fallback && role === "plain" && parameters.some((each) => each.fallback))
          reject("A parameter without a default cannot follow one that has a default.", at(run, 0));
        parameters.push({ name, role, fallback });
      }
    }
    return parameters;
  }

  #convert(node: SyntaxNode): Expression {
    const range = { from: node.from, to: node.to };
    const parts = partsOf(node);
    const inside = parts.slice(1, -1);
    const part = (index: number) => this.read(at(parts, index));
    switch (node.name) {
      case "VariableName":
        if (this.text(node) === "yield") return { type: "yield", delegates: false, value: null, ...range };
        return { type: "name", name: this.identifier(node), ...range };
      case "Number":
        return { type: "literal", value: readNumber(this.text(node), range), ...range };
      case "Boolean":
        return { type: "literal", value: this.text(node) === "True", ...range };
      case "None":
        return { type: "literal", value: null, ...range };
      case "Ellipsis":
        return { type: "ellipsis", ...range };
      case "String":
        return { type: "literal", value: this.#stringParts(node).join(""), ...range };
      case "FormatString":
        return { type: "format", parts: this.#stringParts(node), ...range };
      case "ContinuedString":
        return { type: "format", parts: parts.flatMap((piece) => this.#stringParts(piece)), ...range };
      case "ParenthesizedExpression":
        return this.#item(inside);
      case "TupleExpression":
        return { type: "tuple", items: this.#items(inside), ...range };
      case "ArrayExpression":
        return { type: "list", items: this.#items(inside), ...range };
      case "SetExpression":
        return { type: "set", items: this.#items(inside), ...range };
      case "DictionaryExpression":
        return { type: "dict", entries: splitAt(inside, ",").map((run) => this.#entry(run)), ...range };
      case "ComprehensionExpression":
        return { ...this.#comprehension("generator", inside), ...range };
      case "ArrayComprehensionExpression":
        return { ...this.#comprehension("list", inside), ...range };
      case "SetComprehensionExpression":
        return { ...this.#comprehension("set", inside), ...range };
      case "DictionaryComprehensionExpression":
        return { ...this.#comprehension("dict", inside), ...range };
      case "UnaryExpression":
      case "BinaryExpression":
        return this.#operation(node, parts);
      case "ConditionalExpression":
        return { type: "conditional", yes: part(0), test: part(2), no: part(4), ...range };
      case "LambdaExpression": {
        const body = [{ type: "return" as const, value: part(-1), ...range }];
        return { type: "lambda", parameters: this.parameters(at(parts, 1)), body, ...range };
      }
      case "CallExpression":
        return { type: "call", callee: part(0), args: this.args(at(parts, 1)), ...range };
      case "MemberExpression": {
        const member = at(parts, -1);
        return member.name === "Subscript"
          ? { type: "index", object: part(0), key: this.sequence(partsOf(member).slice(1, -1)), ...range }
          : { type: "attribute", object: part(0), name: this.identifier(member), ...range };
      }
      case "YieldStatement":
      case "YieldExpression": {
        const delegates = parts[1]?.name === "from";
        return { type: "yield", delegates, value: this.sequence(parts.slice(delegates ? 2 : 1)), ...range };
      }
      case "NamedExpression":
        return this.#item(parts);
      case "Slice": {
        const bounds: (Expression | null)[] = [null, null, null];
        let position = 0;
        for (const piece of parts) {
          if (piece.name === ":") position++;
          else bounds[position] = this.read(piece);
        }
        return { type: "slice", bounds, ...range };
      }
      default:
        return unsupported(node);
    }
  }

  #items(parts: SyntaxNode[]): Expression[] {
    return splitAt(parts, ",").map((run) => this.#item(run));
  }

  #item(run: SyntaxNode[]): Expression {
    if (run.length === 1) return this.read(at(run, 0));
    if (run.length === 3 && run[0]?.name === "VariableName" && this.text(at(run, 1)) === ":=")
      return { type: "named", target: this.read(run[0]), value: this.read(at(run, 2)), ...spanOf(run) };
    const stars = this.text(at(run, 0));
    if (stars !== "*" && stars !== "**") reject("This is not valid Python.", spanOf(run));
    return { type: "starred", double: stars === "**", value: this.read(at(run, 1)), ...spanOf(run) };
  }

  #entry(run: SyntaxNode[]): { key: Expression | null; value: Expression } {
    return { key: run.length === 3 ? this.read(at(run, 0)) : null, value: this.read(at(run, -1)) };
  }

  #comprehension(makes: Collection, parts: SyntaxNode[]): Expression {
    const [head = [], ...loops] = splitAt(parts, "for");
    const element: Expression =
      makes === "dict"
        ? { type: "tuple", items: [this.read(at(head, 0)), this.read(at(head, -1))], ...spanOf(head) }
        : this.#item(head);
    const clauses = loops.map((loop): Clause => {
      const [header = [], ...conditions] = splitAt(loop, "if");
      const [target = [], source = []] = splitAt(header, "in");
      return {
        target: this.sequence(target),
        source: this.sequence(source),
        conditions: conditions.map((condition) => this.#item(condition)),
      };
    });
    return { type: "comprehension", makes, element, clauses, ...spanOf(parts) };
  }

  #operation(node: SyntaxNode, parts: SyntaxNode[]): Expression {
    const range = { from: node.from, to: node.to };
    if (isLogical(node)) return this.#logic(logicTokens(node), "or");
    if (parts.length === 2) {
      return { type: "unary", operator: this.text(at(parts, 0)), operand: this.read(at(parts, 1)), ...range };
    }
    const words = parts.slice(1, -1).map((word) => this.text(word));
    const operator = words.join(" ");
    const [left, right] = [this.read(at(parts, 0)), this.read(at(parts, -1))];
    if (!COMPARISONS.has(at(parts, 1).name)) return { type: "binary", operator, left, right, ...range };
    const link = { operator, operand: right };
    const chained = left.type === "compare" && at(parts, 0).name === "BinaryExpression";
    return chained
      ? { type: "compare", first: left.first, rest: [...left.rest, link], ...range }
      : { type: "compare", first: left, rest: [link], ...range };
  }

  /** The grammar lets `not` swallow a following `and`, so these three operators are regrouped here. */
  #logic(tokens: SyntaxNode[], operator: "or" | "and" | "not"): Expression {
    if (tokens.length > DEEPEST_NESTING) reject("This expression is nested too deeply.", spanOf(tokens));
    if (operator === "not") {
      if (tokens.length === 1) return this.read(at(tokens, 0));
      return { type: "unary", operator, operand: this.#logic(tokens.slice(1), "not"), ...spanOf(tokens) };
    }
    return splitAt(tokens, operator)
      .map((run) => this.#logic(run, operator === "or" ? "and" : "not"))
      .reduce((left, right) => ({ type: "logical", operator, left, right, ...spanOf(tokens) }));
  }

  #stringParts(node: SyntaxNode): (string | Field)[] {
    const { start, end, raw } = stringLayout(this.text(node), node);
    const plain = (written: string) => {
      const text = written.replaceAll("\r\n", "\n");
      const single = node.name === "FormatString" ? text.replace(/([{}])\1/g, "$1") : text;
      return raw ? single : readEscapes(single, node);
    };
    return this.#fields(node, node.from + start, node.from + end, plain);
  }

  #fields(node: SyntaxNode, from: number, to: number, plain: (text: string) => string): (string | Field)[] {
    const pieces: (string | Field)[] = [];
    let position = from;
    for (const field of node.getChildren("FormatReplacement")) {
      pieces.push(plain(this.#source.slice(position, field.from)));
      position = field.to;
      const [echo, conversion, spec] = ["FormatSelfDoc", "FormatConversion", "FormatSpec"].map((name) =>
        field.getChild(name),
      );
      const valueEnd = (echo ?? conversion ?? spec)?.from ?? field.to - 1;
      if (echo) pieces.push(this.#source.slice(field.from + 1, (conversion ?? spec)?.from ?? field.to - 1));
      pieces.push({
        value: this.sequence(partsOf(field).filter((part, index) => index > 0 && part.to <= valueEnd)),
        conversion: conversion ? this.text(conversion).slice(1) : echo && !spec ? "r" : "",
        spec: spec ? this.#fields(spec, spec.from + 1, spec.to, plain) : [],
      });
    }
    return [...pieces, plain(this.#source.slice(position, to))];
  }
}

function isLogical(node: SyntaxNode): boolean {
  if (node.name === "UnaryExpression") return node.firstChild?.name === "not";
  return node.name === "BinaryExpression" && Boolean(node.getChild("and") ?? node.getChild("or"));
}

function logicTokens(node: SyntaxNode): SyntaxNode[] {
  return isLogical(node) ? partsOf(node).flatMap(logicTokens) : [node];
}
