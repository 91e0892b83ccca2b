// The places where a model reads its float initializers.
import type { Tensor } from "../../../index.ts";
import type { Step } from "../steps.ts";

export interface Initializer {
  name: string;
  value: Tensor;
  /** All its elements are equal, as in a fresh bias or norm. Such values often meet by chance. */
  isUniform: boolean;
  uses: Use[];
}

export interface Use {
  initializer: Initializer;
  step: Step;
  input: number;
  /** Tells apart the weights that were merged into the initializer. Null for what is not trained at all. */
  weight: string | null;
  /** The parameter of the module that it reads, where the model says so. */
  parameter?: string;
  /** Whether it has that parameter's very values, and not a transpose or a part, and so may take its name. */
  isAsDeclared?: boolean;
}

/** At first, each initializer is one weight. The uses come in running order. */
export function findUses(values: ReadonlyMap<string, Tensor>, steps: Step[]) {
  const initializers = new Map<string, Initializer>();
  for (const [name, value] of values) {
    const data = value.data as Float32Array;
    initializers.set(name, { name, value, isUniform: data.every((item) => item === data[0]), uses: [] });
  }
  const uses = steps.flatMap((step) =>
    step.inputs.flatMap((name, input): Use[] => {
      const initializer = initializers.get(name);
      return initializer ? [{ initializer, step, input, weight: name }] : [];
    }),
  );
  for (const use of uses) use.initializer.uses.push(use);
  return { initializers, uses };
}

/** Makes the use a weight that no other shares. */
export function setApart(use: Use): void {
  use.weight = `${use.step.outputs[0]} ${use.input}`;
}
