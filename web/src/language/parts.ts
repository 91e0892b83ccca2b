// Parts of the interpreter that the first lesson does without. A run that asks for one too early is made again.
import { fail } from "./problem.ts";

const downloads: (() => Promise<void>)[] = [];
let misses = 0;

export const notDownloaded = (what: string): never =>
  fail(`${what} could not be downloaded. Check the connection, then press Reset or reload.`);

/** Returns a function that gives the part, and stops the program while it has not arrived. */
export function part<Part>(download: () => Promise<Part>): () => Part {
  let arrived: Part | undefined;
  downloads.push(async () => {
    arrived ??= await download();
  });
  return () => {
    if (arrived) return arrived;
    misses++;
    return notDownloaded("A part of the language that this line needs");
  };
}

/** How often a part was asked for before it had arrived. */
export const partsMissed = (): number => misses;

/** One that fails to arrive is reported by the line that needs it, and is tried again next time. */
export async function loadParts(): Promise<void> {
  await Promise.allSettled(downloads.map((download) => download()));
}
