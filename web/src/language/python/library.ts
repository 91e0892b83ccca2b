// What is downloaded later of Python's own values. `later.ts` gives it.
export * from "./container-methods.ts";
export { MATH } from "./math.ts";
export { formatPercent } from "./percent.ts";
export { STRING_METHODS } from "./string-methods.ts";
