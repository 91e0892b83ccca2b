// Which versions of each op the rules give the meaning of. A model's opset only says which version it uses.
import { formatError, Unsupported } from "../errors.ts";

/** The newest opset whose changes to our ops have been read. A later one may give any op a new meaning. */
const LAST_OPSET = 29;

/** By opset: the ops whose earlier versions broadcast another way, or have other attributes or defaults. */
const FIRST_READ = {
  2: "Pad Split",
  4: "Concat",
  5: "Reshape",
  6: "Cast Tile",
  7: "Add And BatchNormalization Div Dropout Equal Greater Less Mul Or Pow PRelu Sub Upsample Xor",
};
const FIRST_OPSETS = new Map(
  Object.entries(FIRST_READ).flatMap(([opset, ops]) =>
    ops.split(" ").map((op) => [op, Number(opset)] as const),
  ),
);

export function checkVersion(opType: string, opset: number | undefined): number {
  if (opset === undefined) throw formatError("the model names no version of the standard ops");
  if (opset < 1 || opset > LAST_OPSET)
    throw formatError(`the model has opset ${opset}; convert it to one from 1 to ${LAST_OPSET}`);
  const first = FIRST_OPSETS.get(opType) ?? 1;
  if (opset < first) throw new Unsupported(`opset ${opset}, unless converted to ${first} or later`);
  return opset;
}
