// How nodes behave once tensorflow is imported: their attributes, operators and printed form.

import { OPERATOR_OPS } from "../catalogue.ts";
import { nodeOf, tensorOf } from "../library/convert.ts";
import { indexInto } from "../library/indexing.ts";
import { type Dialect, isOperand, type NodeValue } from "../library/node-value.ts";
import { fail } from "../problem.ts";
import { raise } from "../python/errors.ts";
import { BoundMethod, builtin } from "../python/functions.ts";
import { Namespace, type PyObject, sequenceOf, Tuple, type Value } from "../python/values.ts";
import { trueDivide } from "./math.ts";
import type { Sessions } from "./session.ts";
import { plainSizes, TensorShape, TF_DTYPES, VARIABLE_DTYPES } from "./types.ts";

/** TensorFlow's names for the nodes that operators make. */
const OPERATOR_NAMES = new Map(
  Object.entries({
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "//": "floordiv",
    "%": "mod",
    "**": "pow",
    "@": "matmul",
    "&": "and",
    "|": "or",
    "<": "Less",
    "<=": "LessEqual",
    ">": "Greater",
    ">=": "GreaterEqual",
  }),
);
const UNARY_NAMES = new Map(
  Object.entries({ "-": ["negative", "Neg"], "~": ["logical_not", "LogicalNot"], abs: ["abs", "Abs"] }),
);

const ARRAY_ATTRIBUTES = ["T", "ndim", "size", "astype", "flatten", "ravel", "var", "std", "any", "all"];

export function dialectOf(sessions: Sessions, members: Map<string, Value>): Dialect {
  const { tf, variables } = sessions;
  const { world } = tf;
  const nameOf = ({ handle }: NodeValue) => tf.names.get(handle) ?? handle.name;
  const fullName = (node: NodeValue) => nameOf(node) + (node.handle.dtype ? ":0" : "");
  const ofVariable = (node: NodeValue, name: string): Value | undefined => {
    if (node.handle.kind !== "variable") return undefined;
    if (name === "initializer") return variables.initializerOf(node.handle);
    if (name.startsWith("assign"))
      return members.has(name) ? new BoundMethod(node, members.get(name) ?? null) : undefined;
    if (name === "read_value" || name === "value")
      return builtin(`${name}()`, () => tf.op("identity", [node]));
    if (name === "load")
      return builtin(
        "load(value, session?)",
        (value, session) =>
          void sessions.evaluate(tf.op("assign", tf.sameShaped([node, value], "Assign")), null, session),
      );
    const { node: start, value } = variables.starts.get(node.handle) ?? {};
    if (name === "initial_value") return tf.tensor(world.wrap(start ?? value));
    return name === "initialized_value"
      ? builtin("initialized_value()", () => (start ? node : tf.tensor(world.wrap(value))))
      : undefined;
  };
  return {
    attribute(node, name) {
      const { handle } = node;
      switch (name) {
        case "name":
          return fullName(node);
        case "op":
          return new Namespace("An operation", [["name", nameOf(node)]]);
        case "graph":
          return tf.graphValue(handle.graph);
        case "dtype":
          return handle.dtype
            ? (handle.kind === "variable" ? VARIABLE_DTYPES : TF_DTYPES).get(handle.dtype)
            : undefined;
        case "shape":
          return new TensorShape(handle.shape);
        case "get_shape":
          return builtin("get_shape()", () => new TensorShape(handle.shape));
        case "eval":
        case "run":
          return builtin(
            `${name}(${handle.kind === "variable" ? "session?, feed_dict?" : "feed_dict?, session?"})`,
            (first, second) =>
              handle.kind === "variable"
                ? sessions.evaluate(node, second, first)
                : sessions.evaluate(node, first, second),
          );
        default:
          // The page's nodes have NumPy's methods, and TensorFlow's have none.
          if (ARRAY_ATTRIBUTES.includes(name) || (world.methods.has(name) && !ofVariable(node, name)))
            raise(
              "AttributeError",
              `'Tensor' object has no attribute '${name}'. Use a function of tf, or run the tensor first.`,
            );
          return ofVariable(node, name);
      }
    },
    index(node, given) {
      const key = Array.isArray(given) ? new Tuple(given) : given;
      const picks = (part: Value) => sequenceOf(part) ?? (tensorOf(part) ?? nodeOf(part))?.shape?.length;
      if ((sequenceOf(key) ?? [key]).some((part) => picks(part) && nodeOf(part)?.dtype !== "bool"))
        raise(
          "TypeError",
          "Only integers, slices, ellipsis, tf.newaxis and scalar tensors are valid indices. Use tf.gather.",
        );
      const part = indexInto(world, node, node.handle.shape, key);
      return tf.christen(part === node ? tf.op("identity", [node]) : part, "strided_slice");
    },
    refuseAsSequence: () =>
      raise(
        "TypeError",
        "A Tensor has no len() and cannot be iterated. Use its shape, tf.unstack or tf.map_fn.",
      ),
    operate(operator, operands) {
      const [a, b] = operands.map(plainSizes);
      if (operator === "==" || operator === "!=") return (a === b) === (operator === "==");
      if (operator === "^") return tf.christen(tf.op("not_equal", [a, b]), "xor");
      const [op, usual] =
        b === undefined
          ? (UNARY_NAMES.get(operator) ?? [])
          : [OPERATOR_OPS.get(operator), OPERATOR_NAMES.get(operator)];
      if (!op || !usual || (b !== undefined && !(isOperand(a) && isOperand(b)))) return undefined;
      if (b === undefined) return tf.christen(tf.op(op, [a]), usual);
      const [x, y] = tf.alike([a, b]);
      // As everywhere on the page, a - b is add(a, negative(b)).
      const result =
        operator === "/"
          ? trueDivide(tf, x, y)
          : operator === "-"
            ? tf.op("add", [x, tf.op("negative", [y])])
            : tf.op(op, [x, y]);
      return tf.christen(result, usual);
    },
    truth: () =>
      raise(
        "TypeError",
        "Using a `tf.Tensor` as a Python `bool` is not allowed. Use `if t is not None:` to test whether it is there, or tf.cond to choose.",
      ),
    typeOf: (node) =>
      members.get(
        nodeOf(node)?.kind === "variable" ? "Variable" : node.handle.dtype ? "Tensor" : "Operation",
      ) as PyObject,
    text(node, style) {
      const { kind, dtype, shape: sizes } = node.handle;
      const [name, shape] = [fullName(node), new TensorShape(sizes).str()];
      if (!dtype && style === "str")
        fail("An operation cannot be printed as TensorFlow's NodeDef here. Print its .name.");
      if (!dtype) return `<tf.Operation '${name}' type=NoOp>`;
      if (kind === "variable") return `<tf.Variable '${name}' shape=${shape} dtype=${dtype}_ref>`;
      const type = kind.startsWith("assign") ? `${dtype}_ref` : dtype;
      return style === "repr"
        ? `<tf.Tensor '${name}' shape=${shape} dtype=${type}>`
        : `Tensor("${name}", ${sizes ? `shape=${shape}, ` : ""}dtype=${type})`;
    },
    fetchedForm: () => "scalar",
  };
}
