// Generators: calls that pause at each `yield`.
import { spend } from "./budget.ts";
import { PythonError, raise, unless } from "./errors.ts";
import { errorOf } from "./exceptions.ts";
import { builtin } from "./functions.ts";
import { type Message, resume, type Task, Yielded } from "./tasks.ts";
import { iterate, PyIterator, type Value } from "./values.ts";

type Step = IteratorResult<Value, Value | undefined>;

/** A step's item, as `next` gives it. */
export function itemOf(step: Step): Value {
  if (!step.done) return step.value;
  throw new PythonError(
    "StopIteration",
    step.value == null ? [] : [step.value],
    "StopIteration: there are no more items.",
  );
}

export class PyGenerator extends PyIterator {
  readonly #task: Task;
  /** Runs a stretch of the task as a call. */
  readonly #enter: (stretch: () => Step) => Step;
  #state: "new" | "running" | "paused" | "ended" = "new";

  constructor(task: Task, enter: (stretch: () => Step) => Step) {
    super("generator", []);
    [this.#task, this.#enter] = [task, enter];
  }

  wake(message: Message): Step {
    spend(2);
    if (this.#state === "running") raise("ValueError", "generator already executing");
    if (this.#state === "new" && "value" in message && message.value !== null)
      raise("TypeError", "can't send non-None value to a just-started generator");
    this.#state = "running";
    let step: Step | undefined;
    try {
      step = this.#enter(() => resume(this.#task, message));
      return step;
    } catch (error) {
      const own = error instanceof PythonError && !("error" in message && message.error === error);
      if (own && error.lineage.includes("StopIteration"))
        raise("RuntimeError", "generator raised StopIteration");
      throw error;
    } finally {
      this.#state = step?.done === false ? "paused" : "ended";
    }
  }

  override next(): Step {
    return this.wake({ value: null });
  }

  close(): void {
    const step = unless("GeneratorExit", () =>
      this.wake({ error: new PythonError("GeneratorExit", [], "GeneratorExit") }),
    );
    if (step?.done === false) raise("RuntimeError", "generator ignored GeneratorExit");
  }

  override attribute(name: string): Value | undefined {
    if (name === "send") return builtin("send(value)", (value) => itemOf(this.wake({ value })));
    if (name === "throw")
      return builtin("throw(error)", (error) => itemOf(this.wake({ error: errorOf(error) })));
    return name === "close" ? builtin("close()", () => this.close()) : undefined;
  }
}

/** `yield from source`. */
export function* delegate(source: Value): Task {
  if (!(source instanceof PyGenerator)) {
    for (const item of iterate(source)) yield new Yielded(item);
    return null;
  }
  for (let step = source.next(); ; ) {
    if (step.done) return step.value ?? null;
    let message: Message;
    try {
      message = { value: yield new Yielded(step.value) };
    } catch (error) {
      message = { error };
    }
    step = source.wake(message);
  }
}
