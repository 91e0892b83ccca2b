// Which line of the user's program made each node, for a graph with `recordStacks`.

/** Enough to get from the deepest composite op out to the user's own calls. */
const CAPTURED_FRAMES = 40;
const SHOWN_FRAMES = 5;

/** With source maps on, one stack names some files by URL and others by path. */
const asPath = (frame: string): string =>
  frame
    .replace(/file:\/\/(?:\/(?=\w:))?/, "")
    .replaceAll("%20", " ")
    .replaceAll("\\", "/");

/** The frames of a stack outside the package. All of them, if a bundler has mixed the package with the program. */
function framesOfUser(stack: string): string[] {
  const frames = stack.split("\n").filter((line) => /:\d+:\d+\)?$/.test(line));
  // The first frame is in this file, which is in the package's chunks folder, or by its source map in sources.
  const folder =
    /(?:^\s*at (?:.*? \()?|@)(.*\/)(?:chunks\/core-[\w-]+\.js|sources\/bindings\/js\/graph\/origins\.ts):/.exec(
      asPath(frames[0] ?? ""),
    )?.[1];
  const outside = frames.filter(
    (frame) => folder && !asPath(frame).includes(folder) && !/[ (]node:/.test(frame),
  );
  return outside.length > 0 ? outside.slice(0, SHOWN_FRAMES) : frames;
}

export class Origins {
  // By id. A host turns an Error's stack into text only when it is read.
  readonly #stacks: (Error | undefined)[] = [];

  /** Notes the calls in progress for the ids from `first` up to `end`, unless a call further in has done so. */
  record(first: number, end: number): void {
    const host = Error as { stackTraceLimit?: number };
    const limit = host.stackTraceLimit;
    Reflect.set(host, "stackTraceLimit", CAPTURED_FRAMES);
    const stack = new Error();
    Reflect.set(host, "stackTraceLimit", limit);
    for (let id = first; id < end; id++) this.#stacks[id] ??= stack;
  }

  forgetFrom(id: number): void {
    this.#stacks.splice(id);
  }

  /** The lines to add to a message about a node. */
  describe(id: number): string {
    const frames = framesOfUser(this.#stacks[id]?.stack ?? "");
    return frames.length > 0 ? ["\nThe node was made", ...frames].join("\n") : "";
  }
}
