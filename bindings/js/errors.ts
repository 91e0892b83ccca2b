import type { Node } from "./graph/node.ts";

const CODES = [
  "shape",
  "dtype",
  "feed",
  "graph",
  "argument",
  "format",
  "limit",
  "memory",
  "deleted",
] as const;

/** What kind of thing went wrong. */
export type ErrorCode = (typeof CODES)[number];

/** Every failure in lazygrad. The engine stays usable after one. */
export class LazygradError extends Error {
  /** What kind of thing went wrong. */
  readonly code: ErrorCode;
  /** The node at fault, where there is one. */
  declare node?: Node;

  constructor(code: ErrorCode, message: string, details?: { node?: Node; cause?: unknown }) {
    super(message, details);
    if (!CODES.includes(code)) {
      throw new LazygradError("argument", `A LazygradError's code must be one of ${CODES.join(", ")}.`);
    }
    this.code = code;
    if (details?.node) this.node = details.node;
  }

  static {
    LazygradError.prototype.name = "LazygradError";
  }
}

export function showShape(shape: readonly (number | null)[] | null): string {
  return shape ? `[${shape.map(String).join(", ")}]` : "[...]";
}

/** A short description of anything, for a message. It never throws on a strange value. */
export function show(value: unknown): string {
  if (typeof value === "string")
    return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `a list of ${value.length}`;
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  return tag === "Object" ? "an object" : `${/^[AEIO]/.test(tag) ? "an" : "a"} ${tag}`;
}

/** The error for an argument that is not what it must be. */
export function mustBe(what: string, needed: string, got: unknown, code: ErrorCode = "argument") {
  return new LazygradError(code, `${what} must be ${needed}, but got ${show(got)}.`);
}
