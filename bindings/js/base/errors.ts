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
  "device",
] as const;

/** What kind of thing went wrong. */
export type ErrorCode = (typeof CODES)[number];

/** What an error may carry beside its message. graph/graph.ts adds `node`, to this and to the error. */
export interface ErrorDetails {
  cause?: unknown;
}

/** Every failure in lazygrad. The engine stays usable after one. */
export class LazygradError extends Error {
  /** What kind of thing went wrong. */
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, details?: ErrorDetails) {
    super(message, details);
    if (!CODES.includes(code)) {
      throw new LazygradError("argument", `A LazygradError's code must be one of ${CODES.join(", ")}.`);
    }
    this.code = code;
    const { node } = (details ?? {}) as { node?: unknown };
    if (node) Object.assign(this, { node });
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
