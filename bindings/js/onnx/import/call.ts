// One ONNX node, as a lowering rule sees it.
import type { Node } from "../../index.ts";
import { formatError, Unsupported } from "../errors.ts";
import { type AttributeProto, AttributeType } from "../proto/messages.ts";
import { type Builder, range, rankOf } from "./builder.ts";
import type { Block, Step } from "./steps.ts";

/** Gives the node for each output. A rule looks for unsupported attributes before it reads an input. */
export type Rule = (call: Call, builder: Builder) => Node | (Node | undefined)[];
export type Rules = Record<string, Rule>;

/** Thrown on reading a value that is missing because something unsupported makes it. */
export class Skipped extends Error {}

/** Counts a negative axis from the end. */
export function checkAxis(axis: number, rank: number): number {
  if (axis < -rank || axis >= rank) throw formatError(`axis ${axis} is outside a tensor of rank ${rank}`);
  return axis < 0 ? axis + rank : axis;
}

/** What a rule may ask of the model that its node is in. */
export interface Surroundings {
  /** The tool that wrote the model. */
  readonly producer: string;
  read(name: string): Node;
  /** Adds a subgraph's nodes, and gives its outputs. */
  run(block: Block, inputs: Node[]): Node[];
}

export interface Body extends Block {
  run(inputs: Node[]): Node[];
}

export class Call {
  constructor(
    readonly step: Step,
    readonly opset: number,
    readonly model: Surroundings,
  ) {}

  optional(index: number): Node | undefined {
    const name = this.step.inputs[index];
    return name ? this.model.read(name) : undefined;
  }

  input(index: number): Node {
    const node = this.optional(index);
    if (!node) throw formatError(`input ${index} is missing`);
    return node;
  }

  /** All inputs from `first` on, of which there is at least one. */
  inputs(first = 0): Node[] {
    return range(first, Math.max(first + 1, this.step.inputs.length)).map((index) => this.input(index));
  }

  body(name: string): Body {
    const block = this.step.blocks?.get(name) ?? this.missing(name);
    return { ...block, run: (inputs) => this.model.run(block, inputs) };
  }

  wants(output: number): boolean {
    return Boolean(this.step.outputs[output]);
  }

  attribute(name: string, type: keyof typeof AttributeType): AttributeProto | undefined {
    const attribute = this.step.attributes.find((candidate) => candidate.name === name);
    if (attribute?.type && attribute.type !== AttributeType[type]) {
      throw formatError(`the attribute "${name}" must have the type ${type}`);
    }
    return attribute;
  }

  /** With no fallback, the attribute is required. */
  int(name: string, fallback?: number): number {
    const attribute = this.attribute(name, "int");
    return attribute ? Number(attribute.int ?? 0) : (fallback ?? this.missing(name));
  }

  float(name: string, fallback: number): number {
    const attribute = this.attribute(name, "float");
    return attribute ? (attribute.float ?? 0) : Math.fround(fallback);
  }

  string(name: string, fallback: string): string {
    const attribute = this.attribute(name, "string");
    return attribute ? new TextDecoder().decode(attribute.string) : fallback;
  }

  /** A text that must be one of `choices`, the first by default. */
  choice<const Choice extends string>(name: string, choices: readonly Choice[]): Choice {
    const text = this.string(name, choices[0]) as Choice;
    if (!choices.includes(text)) throw new Unsupported(`the ${name} "${text}"`);
    return text;
  }

  /** A required whole number of at least 1. */
  count(name: string): number {
    const count = this.int(name);
    if (count < 1) throw formatError(`"${name}" must be at least 1, but is ${count}`);
    return count;
  }

  has(name: string): boolean {
    return this.step.attributes.some((attribute) => attribute.name === name);
  }

  ints(name: string): number[] | undefined {
    return this.attribute(name, "ints")?.ints.map(Number);
  }

  /** The attribute "axis", as an axis of `node` counted from the front. */
  axis(node: Node, fallback?: number): number {
    return checkAxis(this.int("axis", fallback), rankOf(node));
  }

  missing(name: string): never {
    throw formatError(`"${name}" is missing`);
  }
}

/** Axes, which moved from an attribute to input 1 at the opset `since`. */
export function axesOf(call: Call, builder: Builder, since: number): number[] | undefined {
  if (call.opset < since) return call.ints("axes");
  const axes = call.optional(1);
  return axes?.shape?.[0] === 0 ? [] : axes && builder.fixed(axes);
}

export function requireRank(what: string, node: Node, ...ranks: number[]): void {
  const rank = rankOf(node);
  if (!ranks.includes(rank)) throw formatError(`${what} has rank ${rank}, not ${ranks.join(" or ")}`);
}

export function requireLength(name: string, list: unknown[], length: number): void {
  if (list.length !== length) throw formatError(`"${name}" has ${list.length} items, but needs ${length}`);
}
