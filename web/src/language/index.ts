// The interpreter, for the worker. The main thread imports editor.ts, which leaves the engine out.
export { type ExportOptions, exportJavaScript } from "./export/export.ts";
export type { Action } from "./export/replay.ts";
export { loadTheRest } from "./imports.ts";
export { LIMITS } from "./python/budget.ts";
export { loadAndRun, type Outcome, type Program, type RunOptions, runProgram } from "./run.ts";
export type * from "./types.ts";
