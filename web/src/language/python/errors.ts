// The errors that Python itself would raise. Only these can be caught: a refusal made with `fail` says what the
// playground lacks, and a program that caught it would take a path that it does not take in Python.
import { ProgramError } from "../problem.ts";
import type { Value } from "./values.ts";

/** Each built-in exception class with its base, bases first. */
export const EXCEPTION_BASES = {
  Exception: "BaseException",
  GeneratorExit: "BaseException",
  KeyboardInterrupt: "BaseException",
  SystemExit: "BaseException",
  ArithmeticError: "Exception",
  AssertionError: "Exception",
  AttributeError: "Exception",
  ImportError: "Exception",
  LookupError: "Exception",
  MemoryError: "Exception",
  NameError: "Exception",
  OSError: "Exception",
  RuntimeError: "Exception",
  StopIteration: "Exception",
  TypeError: "Exception",
  ValueError: "Exception",
  Warning: "Exception",
  DeprecationWarning: "Warning",
  FutureWarning: "Warning",
  RuntimeWarning: "Warning",
  UserWarning: "Warning",
  FileNotFoundError: "OSError",
  FloatingPointError: "ArithmeticError",
  OverflowError: "ArithmeticError",
  ZeroDivisionError: "ArithmeticError",
  ModuleNotFoundError: "ImportError",
  IndexError: "LookupError",
  KeyError: "LookupError",
  UnboundLocalError: "NameError",
  NotImplementedError: "RuntimeError",
  RecursionError: "RuntimeError",
} as const;

export type ErrorName = keyof typeof EXCEPTION_BASES;

export class PythonError extends ProgramError {
  /** The names of its class and of that class's bases. */
  readonly lineage: string[];
  readonly args: Value[];
  /** The exception as the program sees it. For a built-in error it is made when it is first caught. */
  exception: Value | undefined;

  constructor(type: string | string[], args: Value[], message: string) {
    super(message, type === "RecursionError" ? "limit" : "runtime");
    this.lineage = [type].flat();
    this.args = args;
  }
}

/** `wording` is Python's own, which a program can print. `shown` is for a student, if nothing catches it. */
export function raise(type: ErrorName, wording: string, shown = `${type}: ${wording}`): never {
  throw new PythonError(type, [wording], shown);
}

/** The result of `body`, or undefined if it raises `type`. */
export function unless<Result>(type: ErrorName, body: () => Result): Result | undefined {
  try {
    return body();
  } catch (error) {
    if (error instanceof PythonError && error.lineage.includes(type)) return undefined;
    throw error;
  }
}
