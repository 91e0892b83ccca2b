// Finds ops by any word that a student may know them by.
import { catalogue, findOp, OP_ALIASES, OPERATOR_OPS, OPTIMIZERS } from "../catalogue.ts";
import type { OpEntry } from "../types.ts";

/** What ops are used for, where neither their name nor their help says it. */
const USES: [words: string, ops: string][] = [
  ["losses cost error", "softmax_cross_entropy sigmoid_cross_entropy square mean"],
  ["mse", "subtract square mean"],
  [`optimizers optimisers sgd ${OPTIMIZERS.join(" ")}`, "minimize"],
  ["weights bias parameters", "Variable"],
  ["dense linear layers", "matmul add"],
  ["inputs data features labels targets", "Placeholder"],
  ["derivatives backpropagation", "gradients"],
  ["convolution", "conv2d"],
  ["flatten", "reshape"],
  ["transformers", "attention layer_norm rms_norm"],
  ["sampling", "random_categorical top_k"],
  ["plus", "add"],
  ["minus difference", "subtract"],
  ["times", "multiply"],
];

const plain = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");

function spellingsOf({ name }: OpEntry): string[] {
  return [name, ...[...OP_ALIASES].filter(([, op]) => op === name).map(([alias]) => alias)].map(plain);
}

/** The best match comes first. */
export function searchOps(query: string): OpEntry[] {
  const operator = findOp(OPERATOR_OPS.get(query.trim()) ?? "");
  if (operator) return [operator];
  // Pasted code may have a module before the name, and brackets after it.
  const words = query
    .trim()
    .toLowerCase()
    .replace(/^[\w.]*\.|\(.*/g, "");
  const name = plain(words);
  const spelt = (test: (spelling: string) => boolean) => catalogue.filter((op) => spellingsOf(op).some(test));
  const used = USES.filter(([uses]) => ` ${uses.toLowerCase()}`.includes(` ${words}`));
  return [
    ...new Set([
      ...spelt((spelling) => spelling === name),
      ...spelt((spelling) => spelling.startsWith(name)),
      ...spelt((spelling) => spelling.includes(name)),
      ...used.flatMap(([, ops]) => ops.split(" ").flatMap((op) => findOp(op) ?? [])),
      ...catalogue.filter(({ family, help }) => `${family} ${help}`.toLowerCase().includes(words)),
    ]),
  ];
}
