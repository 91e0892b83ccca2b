// The modules of Python's standard library that are written in Python. Each is fetched when it is first imported.
import type { Statement } from "../syntax/ast.ts";
import { parse } from "../syntax/parse.ts";

export const STANDARD_MODULES =
  "_numpy abc collections contextlib copy dataclasses enum functools heapq itertools numbers operator os queue random sys time typing warnings".split(
    " ",
  );

export async function fetchStandardModule(name: string): Promise<Statement[]> {
  const response = await fetch(new URL(`./${name}.py`, import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  return parse(await response.text());
}
