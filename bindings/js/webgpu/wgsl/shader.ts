// Writes one compute shader, and notes what it must be bound to.
//
// Sizes and strides are parameters, read from the uniform `p`, so that one pipeline serves many shapes. Indices are
// u32 and wrap around, which lets a stride be negative.
import type { DType } from "../../base/dtype.ts";
import { isSamePlace, type Place, type View, wordsOfNumber } from "../views.ts";
import { FLOAT_FUNCTIONS } from "./floats.ts";
import { TYPES } from "./formulas.ts";
import { INTEGER_FUNCTIONS } from "./integers.ts";

/** The threads of a workgroup, unless a kernel has a reason. It is also the most that every adapter allows. */
export const THREADS = 256;

/** One dimension of a dispatch holds at most 65,535 workgroups, so they are laid out in rows of this many. */
export const GRID_WIDTH = 4096;

/** Gives the WGSL for something at an index, which is WGSL too. */
export type Indexed = (index: string) => string;
export type Store = (index: string, value: string) => string;

/** `main` runs in `groups` workgroups of `threads` threads each, and knows its `group` and its `thread`. */
export interface Launch {
  groups: number;
  threads: number;
  main: string;
}

export interface Binding {
  place: Place;
  type: GPUBufferBindingType;
}

interface StorageArray {
  name: string;
  place: Place;
  element: string;
  isWritten: boolean;
}

const LIBRARY = new Map(
  `${FLOAT_FUNCTIONS}\n${INTEGER_FUNCTIONS}`
    .trim()
    .split("\n\n")
    .map((text) => [/fn (\w+)/.exec(text)?.[1], text]),
);

/** The library's functions that some code calls, directly or not. */
function functionsCalledBy(code: string): string[] {
  const found = new Set([code]);
  for (const text of found) {
    for (const [, name] of text.matchAll(/(\w+)\(/g)) found.add(LIBRARY.get(name) ?? code);
  }
  return [...found].slice(1);
}

/** People read this code in explain(), and it was put together from pieces at all depths. */
function indented(code: string): string {
  let depth = 0;
  const lines = code.split("\n").flatMap((raw) => {
    const line = raw.trim();
    if (line.startsWith("}")) depth--;
    const text = "  ".repeat(depth) + line;
    if (line.endsWith("{")) depth++;
    return line ? [text] : [];
  });
  return lines.join("\n");
}

/** Adds up offsets, without those that are always 0. */
export const sumOfOffsets = (...offsets: string[]): string =>
  offsets.filter((offset) => offset !== "0u").join(" + ") || "0u";

/** A launch with a thread for each `i` below `count`. */
export function forEach(shader: Shader, count: number, body: string): Launch {
  const main = `let i = group * ${THREADS} + thread;
    if (i >= ${shader.uint("count", count)}) { return; }
    ${body}`;
  return { groups: Math.ceil(count / THREADS), threads: THREADS, main };
}

export class Shader {
  /** The words of `p`. */
  readonly parameters: number[] = [];
  readonly #fields: string[] = [];
  readonly #arrays: StorageArray[] = [];
  readonly #declarations = new Set<string>();
  readonly #uses = new Map<string, number>();

  /** Adds a function or a variable outside of `main`, unless it is there already. */
  declare(text: string): void {
    this.#declarations.add(text);
  }

  uint(name: string, value: number): string {
    return this.#parameter(name, "u32", value);
  }

  /** A parameter that is an element of `dtype`. */
  element(name: string, dtype: DType, value: number | Uint32Array): string {
    const [low, high] = typeof value === "number" ? wordsOfNumber(dtype, value) : value;
    if (dtype === "bool") return `bool(${this.uint(name, low)})`;
    if (high === undefined) return this.#parameter(name, TYPES[dtype], low);
    return `vec2u(${this.uint(name, low)}, ${this.uint(`${name}_high`, high)})`;
  }

  /** Binds a place as an array, and gives its name. WebGPU forbids two bindings of a range that is written. */
  array(name: string, place: Place, element: string, isWritten = false): string {
    let array = this.#arrays.find((other) => isSamePlace(other.place, place) && other.element === element);
    if (!array) {
      array = { name: this.#unique(name), place, element, isWritten };
      this.#arrays.push(array);
    }
    array.isWritten ||= isWritten;
    return array.name;
  }

  /** Reads a view's storage, counting from its first element and ignoring its strides. */
  load(name: string, view: View): Indexed {
    if (view.literal) {
      const value = this.element(name, view.dtype, view.literal);
      return () => value;
    }
    const at = this.#elementOf(name, view, false);
    return view.dtype === "bool" ? (index) => `bool(${at(index)})` : at;
  }

  /** The counterpart of load(). */
  store(name: string, view: View): Store {
    const at = this.#elementOf(name, view, true);
    return (index, value) => `${at(index)} = ${view.dtype === "bool" ? `u32(${value})` : value};`;
  }

  /** Reads a view's elements in row-major order. */
  read(name: string, view: View): Indexed {
    const [load, offset] = [this.load(name, view), this.offsets(name, view)];
    return (index) => load(offset(index));
  }

  /** The counterpart of read(). */
  write(name: string, view: View): Store {
    const [store, offset] = [this.store(name, view), this.offsets(name, view)];
    return (index, value) => store(offset(index), value);
  }

  /** How far each element is from the first. Axes that follow on in memory count as one, to save divisions. */
  offsets(name: string, { shape, strides }: Pick<View, "shape" | "strides">): Indexed {
    const runs: { length: number; stride: number }[] = [];
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      const inner = runs.at(-1);
      if (inner && strides[axis] === inner.length * inner.stride) inner.length *= shape[axis];
      else if (shape[axis] !== 1) runs.push({ length: shape[axis], stride: strides[axis] });
    }
    const terms: string[] = [];
    let within = 1;
    for (const [place, { length, stride }] of runs.entries()) {
      if (stride !== 0) {
        const divide = place > 0 ? ` / ${this.uint(`${name}_block`, within)}` : "";
        const wrap = place < runs.length - 1 ? ` % ${this.uint(`${name}_length`, length)}` : "";
        terms.push(divide + wrap + (stride === 1 ? "" : ` * ${this.uint(`${name}_stride`, stride)}`));
      }
      within *= length;
    }
    return (index) =>
      terms.map((term) => (/\W/.test(index) ? `(${index})` : index) + term).join(" + ") || "0u";
  }

  /** The whole shader. Its bindings are `p`, the status unless it is an array, and the arrays. */
  finish({ groups, threads, main }: Launch): { wgsl: string; arrays: Binding[]; isGuarded: boolean } {
    // A buffer cannot be both read-only and writable in one dispatch, even in different ranges.
    const written = new Set(this.#arrays.filter(({ isWritten }) => isWritten).map(({ place }) => place.home));
    const isGuarded = !written.has("status");
    const arrays = this.#arrays.map(({ name, place, element }, index) => {
      const access = written.has(place.home) ? "read_write" : "read";
      return `@group(0) @binding(${index + 1 + Number(isGuarded)}) var<storage, ${access}> ${name}: array<${element}>;`;
    });
    const entry = `@compute @workgroup_size(${threads})
      fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
        let group = id.y * ${GRID_WIDTH} + id.x;
        if (group >= ${this.uint("groups", groups)}${isGuarded ? " || failed != 0" : ""}) { return; }
        ${main}
      }`;
    const bindings = `struct Parameters {
        ${this.#fields.join("\n")}
      }
      @group(0) @binding(0) var<uniform> p: Parameters;
      ${isGuarded ? "@group(0) @binding(1) var<uniform> failed: u32; // set by a check that failed" : ""}
      ${arrays.join("\n")}`;
    const own = [bindings, entry, ...this.#declarations].map(indented).join("\n\n");
    return {
      wgsl: `${[own, ...functionsCalledBy(own)].join("\n\n")}\n`,
      arrays: this.#arrays.map(({ place }) => ({
        place,
        type: written.has(place.home) ? "storage" : "read-only-storage",
      })),
      isGuarded,
    };
  }

  #unique(name: string): string {
    const uses = this.#uses.get(name) ?? 0;
    this.#uses.set(name, uses + 1);
    return uses ? `${name}_${uses}` : name;
  }

  #parameter(name: string, type: string, word: number): string {
    const field = this.#unique(name);
    this.#fields.push(`${field}: ${type},`);
    this.parameters.push(word);
    return `p.${field}`;
  }

  #elementOf(name: string, { place, dtype, offset }: View, isWritten: boolean): Indexed {
    const array = this.array(name, place, dtype === "bool" ? "u32" : TYPES[dtype], isWritten);
    const first = offset ? `${this.uint(`${name}_first`, offset)} + ` : "";
    return (index) => `${array}[${first}${index}]`;
  }
}
