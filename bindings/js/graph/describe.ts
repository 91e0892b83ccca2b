// Reading an lg_node_info.

import { DTYPES } from "../base/dtype.ts";
import { NODE_INFO, type Pointer } from "../engine/abi.ts";
import { checkStatus } from "../engine/failure.ts";
import type { Handle } from "../engine/handles.ts";
import { engine } from "../engine/instance.ts";
import { readData, readInt, readInts, readText, readUnsigned } from "../engine/memory.ts";
import { stage, staging } from "../engine/staging.ts";

/** A node's settings by name. docs/kinds.md lists those of each kind. */
export type Attributes = Record<string, number | boolean | string | number[]>;

/** Calls `read` with the address of the node's lg_node_info, which lists no control inputs. */
export function describing<T>(graph: Handle, id: number, read: (info: Pointer) => T): T {
  return staging(() => {
    const info = stage(NODE_INFO.SIZE);
    checkStatus(engine().lg_describe_briefly(graph.pointer, id, info));
    return read(info);
  });
}

export function readIdList(info: Pointer, listField: number, countField: number): number[] {
  return readInts(readUnsigned(info + listField), readInt(info + countField));
}

export function controlIds(graph: Handle, id: number): number[] {
  return staging(() => {
    const info = stage(NODE_INFO.SIZE);
    checkStatus(engine().lg_describe(graph.pointer, id, info));
    return readIdList(info, NODE_INFO.controls, NODE_INFO.controlCount);
  });
}

export function readRawAttributes(info: Pointer): number[] {
  const count = readInt(info + NODE_INFO.attributeCount);
  return Array.from(readData(readUnsigned(info + NODE_INFO.attributes), "float64", count) as Float64Array);
}

export function readAttributes(info: Pointer): Attributes {
  const numbers = readRawAttributes(info);
  const names = readText(readUnsigned(info + NODE_INFO.attributeNames)).match(/\S+/g) ?? [];
  const attributes: Attributes = {};
  names.forEach((name, index) => {
    const bare = name.slice(0, -1);
    if (bare === "equation") attributes[bare] = String.fromCharCode(...numbers.slice(index));
    else if (name.endsWith("*")) attributes[bare] = numbers.slice(index);
    else if (name.endsWith("?")) attributes[bare] = numbers[index] !== 0;
    else if (name.endsWith("#")) attributes[bare] = DTYPES[numbers[index]];
    else attributes[name] = numbers[index];
  });
  return attributes;
}
