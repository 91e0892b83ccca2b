// Reads which weight each use stands for in a model that has no record of it. PyTorch's TorchScript exporter
// leaves an Identity for each initializer that it merges away. Of other tools, only the values tell.
import type { Step } from "../steps.ts";
import { type Initializer, setApart, type Use } from "./uses.ts";

/** TorchScript's names for what it computed while exporting, such as the transpose of a layer's weight. */
const FOLDED = /^onnx::|^\/|^\d+$/;

/**
 * Each call of a layer gets its own folded weight, so there an Identity may stand for the same layer again. Its
 * reader's name shows that: "/fc/MatMul", and then "/fc_1/MatMul".
 */
function layerOf({ name }: Step, { isUniform }: Initializer): string {
  return name.replace(isUniform ? /_\d+(?=\/)/g : /_\d+(?=\/|$)/g, "");
}

export function attributeTorchScript(uses: Use[], steps: Step[]): void {
  const readers = new Map(steps.flatMap((step) => step.inputs.map((name) => [name, step] as const)));
  const tables = new Set(steps.flatMap(({ opType, inputs }) => (opType === "Gather" ? inputs[0] : [])));
  for (const use of uses) {
    const { initializer, step } = use;
    const alias = step.opType === "Identity" ? step.outputs[0] : "";
    const reader = readers.get(alias || initializer.name) ?? step;
    // A table that also serves as a layer's weight is tied to it, not equal by chance.
    const isTied = tables.has(initializer.name) && !initializer.isUniform && reader.opType !== "Gather";
    const name = alias && !isTied ? alias : initializer.name;
    if (!FOLDED.test(name)) use.weight = name;
    else if (initializer.value.rank === 0 || /\/Constant(_\d+)?_output/.test(name)) use.weight = null;
    else use.weight = reader.name ? layerOf(reader, initializer) : name;
  }
}

export function attributeByValue(uses: Use[]): void {
  for (const use of uses) {
    const { value, isUniform } = use.initializer;
    if (value.rank === 0) use.weight = null;
    else if (isUniform && /^Identity$|Normalization$/.test(use.step.opType)) setApart(use);
  }
}
