/** The roots and all that they need, each after its needs. `open` holds the items on the path to this one. */
export function needsFirst<T>(roots: readonly T[], needsOf: (item: T, open: ReadonlySet<T>) => T[]): T[] {
  const done = new Set<T>();
  const open = new Set<T>();
  const stack = roots.toReversed();
  for (let item = stack.at(-1); item; item = stack.at(-1)) {
    if (done.has(item) || open.delete(item)) {
      done.add(item);
      stack.pop();
      continue;
    }
    open.add(item);
    for (const need of needsOf(item, open).reverse()) stack.push(need);
  }
  return [...done];
}
