// The modules of Python's standard library that are written in Python. Each is fetched when it is first imported.
import type { Statement } from "../syntax/ast.ts";
import { parse } from "../syntax/parse.ts";

export const STANDARD_MODULES =
  "_numpy abc collections contextlib copy dataclasses enum functools heapq itertools numbers operator os queue random string sys time types typing warnings".split(
    " ",
  );

export async function fetchStandardModule(name: string): Promise<Statement[]> {
  const response = await fetch(new URL(`./${name}.py`, import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  return parse(await response.text());
}

/** Programs often import these and never use them, so only a use is refused. */
export const EMPTY_MODULES =
  "argparse bisect csv datetime gc glob gzip inspect io json logging pathlib pdb pickle pprint re shutil statistics struct tarfile tempfile timeit traceback unittest urllib uuid weakref zipfile".split(
    " ",
  );
