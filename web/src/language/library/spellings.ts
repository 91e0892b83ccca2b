// The page's own functions take the keywords of NumPy and TensorFlow too, as `learning_rate` for `rate`.
import { resolveKeyword } from "../catalogue.ts";
import { type Body, type Builtin, builtin as exactly } from "../python/functions.ts";

export function builtin(signature: string, body: Body): Builtin {
  return exactly(signature, body, resolveKeyword);
}
