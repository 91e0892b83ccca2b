// Exception classes, and the passage between their instances and the errors that JavaScript throws.
import { spend } from "./budget.ts";
import { isInstance, OBJECT, PyClass } from "./classes.ts";
import { EXCEPTION_BASES, PythonError, raise } from "./errors.ts";
import { repr, str } from "./format.ts";
import { apply, builtin, methods } from "./functions.ts";
import { Instance } from "./instances.ts";
import { listOf, sequenceOf, Tuple, type Value } from "./values.ts";

const argsOf = (exception: Instance) => listOf(exception.fields.get("args") ?? []);

function create(made: PyClass, args: Value[]): Instance {
  const exception = new Instance(made);
  exception.fields.setItem("args", new Tuple(args));
  if (made.name === "StopIteration") exception.fields.setItem("value", args[0] ?? null);
  return exception;
}

function textOf(exception: Instance): string {
  const args = argsOf(exception);
  if (args.length !== 1) return args.length === 0 ? "" : repr(new Tuple(args));
  return EXCEPTIONS.get("KeyError")?.isInstance(exception) ? repr(args[0]) : str(args[0]);
}

const BASE = new PyClass(
  "BaseException",
  [OBJECT],
  [
    [
      "__new__",
      builtin("__new__(cls, *args, **named)", (made, args) => create(made as PyClass, listOf(args))),
    ],
    ["__cause__", null],
    ["__context__", null],
    ...methods(isInstance, {
      "__init__(*args)": (self, args) => void self.fields.setItem("args", args),
      "__str__()": textOf,
      "__repr__()": (self) =>
        `${self.typeName}(${argsOf(self)
          .map((arg) => repr(arg))
          .join(", ")})`,
    }),
  ],
);

export const EXCEPTIONS = new Map([[BASE.name, BASE]]);
for (const [name, base] of Object.entries(EXCEPTION_BASES))
  EXCEPTIONS.set(name, exceptionClass(name, EXCEPTIONS.get(base) ?? BASE));

export function exceptionClass(name: string, base: PyClass): PyClass {
  return new PyClass(name, [base], [["__new__", BASE.members.get("__new__") ?? null]]);
}

/** The error that each exception was first thrown as, which keeps its place when it is raised again. */
const thrown = new WeakMap<Instance, PythonError>();

export function exceptionOf(error: PythonError): Instance {
  if (error.exception instanceof Instance) return error.exception;
  const exception = create(EXCEPTIONS.get(error.lineage[0]) ?? BASE, error.args);
  thrown.set(exception, error);
  error.exception = exception;
  return exception;
}

/** What `raise value` throws. */
export function errorOf(value: Value): PythonError {
  spend(20);
  const exception = value instanceof PyClass && value.mro.includes(BASE) ? apply(value) : value;
  if (!(exception instanceof Instance && BASE.isInstance(exception)))
    return raise("TypeError", "exceptions must derive from BaseException");
  const known = thrown.get(exception);
  if (known) return known;
  const lineage = exception.madeBy.mro.map(({ name }) => name);
  const error = new PythonError(lineage, argsOf(exception), headline(exception, textOf(exception)));
  thrown.set(exception, error);
  error.exception = exception;
  return error;
}

/** The last line of Python's traceback. */
export function headline(exception: Instance, text = str(exception)): string {
  return text ? `${exception.typeName}: ${text}` : exception.typeName;
}

/** Whether `except kinds:` catches the error. */
export function catches(kinds: Value, error: PythonError): boolean {
  return (sequenceOf(kinds) ?? [kinds]).some((kind) =>
    kind instanceof PyClass && kind.mro.includes(BASE)
      ? kind.isInstance(exceptionOf(error))
      : raise("TypeError", "catching classes that do not inherit from BaseException is not allowed"),
  );
}
