// The rule for each standard op that can be imported.
import { ACTIVATIONS } from "./activations.ts";
import { ATTENTION } from "./attention.ts";
import { CONTROL } from "./control.ts";
import { ELEMENTWISE } from "./elementwise.ts";
import { INDEXING } from "./indexing.ts";
import { LAYOUT } from "./layout.ts";
import { LOSSES } from "./losses.ts";
import { NETWORK } from "./network.ts";
import { NORMS } from "./norms.ts";
import { RECURRENT } from "./recurrent.ts";
import { REDUCTIONS } from "./reductions.ts";
import { RESIZE } from "./resize.ts";
import { SOURCES } from "./sources.ts";
import { WINDOWS } from "./windows.ts";

const FAMILIES = [
  ACTIVATIONS,
  ATTENTION,
  CONTROL,
  ELEMENTWISE,
  INDEXING,
  LAYOUT,
  LOSSES,
  NETWORK,
  NORMS,
  RECURRENT,
  REDUCTIONS,
  RESIZE,
  SOURCES,
  WINDOWS,
];

export const RULES = new Map(FAMILIES.flatMap((rules) => Object.entries(rules)));
