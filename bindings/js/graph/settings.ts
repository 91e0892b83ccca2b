// The engine takes a node's attributes as one list of numbers. Here they go by name, and only the op's signature
// knows their order.
import { DTYPES, type DType } from "../base/dtype.ts";
import { LazygradError } from "../base/errors.ts";
import { signatureOf } from "../engine/signatures.ts";
import type { Node } from "./graph.ts";

/** A number, or a node that gives it when a run is planned. */
export type Amount = number | Node;
/** An op's attributes, by the names in docs/kinds.md. */
export type Settings = Readonly<Record<string, Amount | readonly Amount[] | boolean | DType>>;

const namesByKind = new Map<string, string[]>();

function namesOf(kind: string): string[] {
  let names = namesByKind.get(kind);
  if (!names) {
    names = signatureOf(kind)?.attributes.map((name) => name.replace(/[?#*]$/, "")) ?? [];
    namesByKind.set(kind, names);
  }
  return names;
}

function noAttribute(kind: string, name: string): LazygradError {
  return new LazygradError("argument", `The attribute ${name} of ${kind} is missing.`);
}

/** The list for the engine. A node leaves a NaN in it, and is among `sizeInputs`, which follow the op's inputs. */
export function listSettings(kind: string, settings: Settings): { numbers: number[]; sizeInputs: Node[] } {
  const numbers: number[] = [];
  const sizeInputs: Node[] = [];
  const add = (item: Amount | boolean | DType): void => {
    if (typeof item === "object") {
      sizeInputs.push(item);
      numbers.push(Number.NaN);
    } else {
      numbers.push(typeof item === "string" ? DTYPES.indexOf(item) : Number(item));
    }
  };
  for (const name of namesOf(kind)) {
    const value = settings[name];
    if (value === undefined) throw noAttribute(kind, name);
    if (Array.isArray(value)) for (const item of value) add(item);
    else add(value as Amount | boolean | DType);
  }
  return { numbers, sizeInputs };
}

/** Where an attribute starts in the engine's list. */
export function placeOfAttribute(kind: string, name: string): number {
  const place = namesOf(kind).indexOf(name);
  if (place < 0) throw noAttribute(kind, name);
  return place;
}
