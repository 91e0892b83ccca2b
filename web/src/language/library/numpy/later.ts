import { part } from "../../parts.ts";

/** Arithmetic, indexing, methods and printing. */
export const operations = part(() => import("./operations.ts"));
