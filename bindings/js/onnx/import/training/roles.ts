// What the ops that read a float initializer allow it to become when a model is imported for training.
import type { Step } from "../steps.ts";

/** From weakest to strongest: of an initializer's uses, the strongest decides. */
export const Role = { statistic: 1, setting: 2, weight: 3, size: 4 };

/** The inputs of each op that are not plain operands. */
const INPUT_ROLES = new Map<string, number[]>([
  ["BatchNormalization", [0, 0, 0, Role.statistic, Role.statistic]],
  ["Clip", [0, Role.setting, Role.setting]],
  ["ConstantOfShape", [Role.size]],
  ["Dropout", [0, Role.size, Role.size]],
  ["Expand", [0, Role.size]],
  ["NegativeLogLikelihoodLoss", [0, 0, Role.setting]],
  ["OneHot", [0, Role.size, Role.setting]],
  ["Pad", [0, Role.size, Role.setting, Role.size]],
  ["Pow", [0, Role.setting]],
  ["Range", [Role.size, Role.size, Role.size]],
  ["Reshape", [0, Role.size]],
  ["Resize", [0, Role.size, Role.size, Role.size]],
  ["RotaryEmbedding", [0, Role.setting, Role.setting]],
  ["Slice", [0, Role.size, Role.size, Role.size, Role.size]],
  ["SoftmaxCrossEntropyLoss", [0, 0, Role.setting]],
  ["Split", [0, Role.size]],
  ["Tile", [0, Role.size]],
  ["Upsample", [0, Role.size]],
]);

/** The role of each value that some node reads. */
export function rolesOf(steps: Step[]): Map<string, number> {
  const roles = new Map<string, number>();
  for (const { opType, inputs, outputs } of steps.toReversed()) {
    const role = outputs.reduce((strongest, name) => Math.max(strongest, roles.get(name) ?? 0), 0);
    const passesOn = opType === "Identity" || opType === "Cast" || role === Role.size;
    inputs.forEach((name, i) => {
      const readsValue = opType !== "Shape" && opType !== "Size" && !(opType === "CastLike" && i === 1);
      const use = INPUT_ROLES.get(opType)?.[i] || (readsValue && passesOn && role) || Role.weight;
      if (name) roles.set(name, Math.max(roles.get(name) ?? 0, use));
    });
  }
  return roles;
}
