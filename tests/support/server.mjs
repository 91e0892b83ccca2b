export { serve } from "../../bin/static-server.mjs";

/** The headers under which a page may use shared memory, and so threads. */
export const CROSS_ORIGIN_ISOLATED = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
