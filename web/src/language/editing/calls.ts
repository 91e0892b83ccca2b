// Reads an expression as an op of the catalogue applied to arguments.
import { findOp, OPERATOR_OPS, type OpDefinition, resolveKeyword } from "../catalogue.ts";
import { calleeName, type Expression, type Of, type Statement } from "../syntax/ast.ts";
import type { Range } from "../types.ts";
import { MODULE_NAMES } from "../vocabulary.ts";

export interface GivenArgument {
  value: Expression;
  /** The argument with its keyword, or null for an operand or a method's receiver. */
  whole: Range | null;
}

export interface OpUse {
  op: OpDefinition;
  given: Map<string, GivenArgument>;
}

function isModule(expression: Expression, statements: Statement[]): boolean {
  if (expression.type === "attribute") return isModule(expression.object, statements);
  if (expression.type !== "name") return false;
  const imports = statements.flatMap((statement) => (statement.type === "import" ? statement.imports : []));
  return MODULE_NAMES.includes(expression.name) || imports.some(({ alias }) => alias === expression.name);
}

function operands(name: string | undefined, values: Expression[]): OpUse | null {
  const op = findOp(name ?? "");
  if (!op) return null;
  return {
    op,
    given: new Map(values.map((value, i) => [op.parameters[i]?.name ?? "", { value, whole: null }])),
  };
}

/** `tf.float32`, `"float32"` and the like, which TensorFlow's placeholder takes before the shape. */
function looksLikeDtype(value: Expression | undefined): boolean {
  const word = value?.type === "literal" ? value.value : value && "name" in value ? value.name : "";
  return typeof word === "string" && /^(float|int|bool)(32|64)?$/.test(word);
}

function readCall(call: Of<"call">, statements: Statement[]): OpUse | null {
  const name = calleeName(call) ?? "";
  const redefined = statements.some((statement) => statement.type === "def" && statement.name === name);
  const found = findOp(name);
  if (!found || redefined || call.args.some(({ value }) => value.type === "starred")) return null;
  // The rate belongs to the optimizer, not to its `minimize`.
  const op = name === "minimize" ? { ...found, parameters: found.parameters.slice(0, 1) } : found;
  const names = op.parameters.map((parameter) => parameter.name);
  const open =
    op.name === "Placeholder" && looksLikeDtype(call.args[0]?.value) ? ["dtype", "shape"] : [...names];
  const given = new Map<string, GivenArgument>();
  if (call.callee.type === "attribute" && name !== "minimize" && !isModule(call.callee.object, statements)) {
    given.set(open.shift() ?? "", { value: call.callee.object, whole: null });
  }
  for (const argument of call.args) {
    const parameter = argument.keyword ? resolveKeyword(argument.keyword, [...names, "name"]) : open.shift();
    if (!parameter) return null;
    given.set(parameter, { value: argument.value, whole: argument });
  }
  return { op, given };
}

export function readOpUse(expression: Expression, statements: Statement[]): OpUse | null {
  switch (expression.type) {
    case "call":
      return readCall(expression, statements);
    case "binary":
      return operands(OPERATOR_OPS.get(expression.operator), [expression.left, expression.right]);
    case "compare": {
      const [link, another] = expression.rest;
      return link && !another
        ? operands(OPERATOR_OPS.get(link.operator), [expression.first, link.operand])
        : null;
    }
    case "unary":
      return operands({ "-": "negative", "~": "logical_not" }[expression.operator], [expression.operand]);
    default:
      return null;
  }
}
