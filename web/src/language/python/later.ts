import { part } from "../parts.ts";

/** The methods of strings and containers, and `math`. */
export const library = part(() => import("./library.ts"));
