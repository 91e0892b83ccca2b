// Python's calls are JavaScript generators on a stack of their own. So recursion is not bounded by the browser's
// stack, and a Python generator is a call that is put aside at each `yield`.
import { fail } from "../problem.ts";
import type { Value } from "./values.ts";

/** Work in progress. It yields a task to call it, and a `Yielded` to pause. */
export interface Task<Result = Value> extends Generator<Task | Yielded, Result, Value> {}

export class Yielded {
  readonly value: Value;

  constructor(value: Value) {
    this.value = value;
  }
}

/** What a paused task is woken with. */
export type Message = { value: Value } | { error: unknown };

/** Runs `root`, and the calls it makes, until it pauses or ends. */
export function resume<Result>(root: Task<Result>, first: Message): IteratorResult<Value, Result> {
  const stack: Task<unknown>[] = [root];
  for (let message = first; ; ) {
    const task = stack[stack.length - 1];
    let step: IteratorResult<Task | Yielded, unknown>;
    try {
      step = "error" in message ? task.throw(message.error) : task.next(message.value);
    } catch (error) {
      if (stack.pop() === root) throw error;
      message = { error };
      continue;
    }
    if (step.done) {
      if (stack.pop() === root) return step as IteratorReturnResult<Result>;
      message = { value: step.value as Value };
    } else if (step.value instanceof Yielded) {
      return { done: false, value: step.value.value };
    } else {
      stack.push(step.value);
      message = { value: null };
    }
  }
}

export function finish<Result>(task: Task<Result>): Result {
  const step = resume(task, { value: null });
  return step.done
    ? step.value
    : fail("A yield needs a def around it, and cannot pause a with block of the graph.");
}
