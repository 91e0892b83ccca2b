// The engine's registry of ops. Each signature is stated once, in C, and read here.

import { DTYPES, type DType } from "../base/dtype.ts";
import { INPUT, OP_FLAGS, type Pointer, SIGNATURE } from "./abi.ts";
import { engine } from "./instance.ts";
import { readInt, readText, readUnsigned } from "./memory.ts";
import { stageText, staging } from "./staging.ts";

/** In the order of lg_role. */
const ROLES = ["value", "indices", "condition", "labels", "like", "mask"] as const;
export type Role = (typeof ROLES)[number];

export interface Signature {
  kind: string;
  /** Without the size inputs. A variadic op has one, which stands for all. */
  inputs: { name: string; role: Role }[];
  variadic: boolean;
  /** In their order. A suffix says "?" boolean, "#" dtype, "*" the rest of the list. */
  attributes: string[];
  /** Empty unless it has several. */
  outputs: string[];
  /** What its values may be. */
  dtypes: DType[];
  flags: (keyof typeof OP_FLAGS)[];
  form: "primitive" | "view" | "composite" | "recipe";
}

function readSignature(at: Pointer): Signature {
  const text = (address: Pointer): string => readText(readUnsigned(address));
  const arity = readInt(at + SIGNATURE.arity);
  const inputs = readUnsigned(at + SIGNATURE.inputs);
  const flags = readUnsigned(at + SIGNATURE.flags);
  const forms = { view: SIGNATURE.isView, composite: SIGNATURE.isComposite, recipe: SIGNATURE.isRecipe };
  return {
    kind: text(at + SIGNATURE.name),
    inputs: Array.from({ length: Math.abs(arity) }, (_, index) => ({
      name: text(inputs + INPUT.SIZE * index + INPUT.name),
      role: ROLES[readInt(inputs + INPUT.SIZE * index + INPUT.role)],
    })),
    variadic: arity < 0,
    attributes: text(at + SIGNATURE.attributes).match(/\S+/g) ?? [],
    outputs: Array.from({ length: readInt(at + SIGNATURE.outputCount) }, (_, index) =>
      text(readUnsigned(at + SIGNATURE.outputs) + 4 * index),
    ),
    dtypes: DTYPES.filter((_, index) => (readInt(at + SIGNATURE.dtypes) >> index) & 1),
    flags: (Object.keys(OP_FLAGS) as Signature["flags"]).filter((name) => flags & OP_FLAGS[name]),
    form:
      (Object.keys(forms) as (keyof typeof forms)[]).find((form) => readInt(at + forms[form])) ?? "primitive",
  };
}

const byKind = new Map<string, Signature>();
let all: Signature[] | undefined;

/** Read on first use, so that a program pays only for the kinds that it applies. */
export function signatureOf(kind: string): Signature | undefined {
  const known = byKind.get(kind);
  if (known) return known;
  const at = staging(() => engine().lg_signature_named(stageText(kind)) >>> 0);
  if (!at) return undefined;
  const signature = readSignature(at);
  byKind.set(signature.kind, signature);
  return byKind.get(kind);
}

/** Every signature, at the place of its kind's number. */
export function signatures(): readonly Signature[] {
  if (all) return all;
  const read: Signature[] = [];
  for (let at = engine().lg_signature_of(0); at; at = engine().lg_signature_of(read.length)) {
    read.push(readSignature(at >>> 0));
  }
  all = read;
  return all;
}
