// `int | float`, which names a type or serves `isinstance`.
import { fail } from "../problem.ts";
import { PyObject, type Value } from "./values.ts";

export class Union extends PyObject {
  readonly typeName = "types.UnionType";
  readonly #choices: (PyObject | null)[];

  constructor(choices: (PyObject | null)[]) {
    super();
    this.#choices = choices;
  }

  /** Undefined unless each side is a class, a union or None. */
  static of(a: Value, b: Value): Union | undefined {
    const choices = [a, b].filter((each) => each === null || each instanceof PyObject);
    const fits = choices.length === 2 && choices.every((each) => each === null || each.isInstance);
    return fits && (a ?? b) !== null ? new Union(choices) : undefined;
  }

  override isInstance(value: Value): boolean {
    return this.#choices.some((choice) => (choice === null ? value === null : choice.isInstance?.(value)));
  }

  override repr(): string {
    return fail("The playground cannot print a union of types.");
  }
}
