// How threads share the lines of a tensor, for ops that work along some of its axes.
//
// A workgroup takes several lines at once, and gives each a team of threads, its lanes. Neighbouring threads should
// read neighbouring memory: so along rows the lanes of a team are neighbours, and along columns the teams are.
import { axesOf, axisIndex, sizeOf, type View } from "../views.ts";
import { type Shader, sumOfOffsets, THREADS } from "../wgsl/shader.ts";
import { powerOfTwoAbove } from "./job.ts";

/** A lane takes at least this many elements, or it would spend its time waiting for the others. */
const LANE_ELEMENTS = 4;
/** This many neighbouring elements make a full read from memory. */
const FULL_READ = 32;
/** About this many workgroups keep a large GPU busy. */
export const BUSY_GROUPS = 256;

export interface Lines {
  count: number;
  length: number;
  /** Whether the next line, and not a line's next element, is what follows in memory. */
  areColumns: boolean;
}

export type AxisSet = (axis: number) => boolean;

export function axisSet(axes: readonly number[], { shape }: View): AxisSet {
  const chosen = axes.map((axis) => axisIndex(axis, shape.length));
  return (axis) => chosen.includes(axis);
}

/** The lines that run along these axes. */
export function linesOf(view: View, along: AxisSet): Lines {
  const [across, within] = [axesOf(view, (axis) => !along(axis)), axesOf(view, along)];
  const finest = ({ shape, strides }: View) =>
    Math.abs(strides[shape.findLastIndex((size) => size > 1)] ?? Infinity);
  return {
    count: sizeOf(across.shape),
    length: sizeOf(within.shape),
    areColumns: finest(across) < finest(within),
  };
}

/** Where element `j` of a line is, for Shader.load() and Shader.store(). */
export function lineOffsets(shader: Shader, name: string, view: View, along: AxisSet) {
  const start = shader.offsets(
    `${name}_line`,
    axesOf(view, (axis) => !along(axis)),
  );
  const within = shader.offsets(name, axesOf(view, along));
  return (line: string, j: string): string => sumOfOffsets(start(line), within(j));
}

export function readLines(shader: Shader, name: string, view: View, along: AxisSet) {
  const [load, at] = [shader.load(name, view), lineOffsets(shader, name, view, along)];
  return (line: string, j: string): string => load(at(line, j));
}

export function writeLines(shader: Shader, name: string, view: View, along: AxisSet) {
  const [store, at] = [shader.store(name, view), lineOffsets(shader, name, view, along)];
  return (line: string, j: string, value: string): string => store(at(line, j), value);
}

export class Teams {
  readonly lanes: number;
  /** How many workgroups it takes to give every line a team. */
  readonly groups: number;
  /** How far apart the threads of a team are. */
  readonly spacing: number;

  constructor({ count, length, areColumns }: Lines) {
    const enoughLines = count >= BUSY_GROUPS * THREADS;
    const room = areColumns
      ? THREADS / Math.min(powerOfTwoAbove(count), enoughLines ? THREADS : FULL_READ)
      : THREADS;
    this.lanes = Math.min(powerOfTwoAbove(length / LANE_ELEMENTS / 2), room);
    this.groups = Math.ceil((count * this.lanes) / THREADS);
    this.spacing = areColumns ? THREADS / this.lanes : 1;
  }

  /** Sets a thread's `lane` and `line`. The last workgroup may have lines that do not exist. */
  enter(group: string): string {
    const team = this.spacing > 1 ? `thread % ${this.spacing}` : `thread / ${this.lanes}`;
    return `let lane = thread / ${this.spacing} % ${this.lanes};
      let line = ${group} * ${THREADS / this.lanes} + ${team};`;
  }

  /**
   * Gives WGSL that joins a value from each lane, in a tree, and hands the result to all. `join` is an expression of
   * `a` and `b`. Every thread of the workgroup must reach the call.
   */
  joiner(shader: Shader, name: string, type: string, join: string): (value: string) => string {
    if (this.lanes === 1) return (value) => value;
    shader.declare(`var<workgroup> ${name}_board: array<${type}, ${THREADS}>;
      fn ${name}(value: ${type}, thread: u32, lane: u32) -> ${type} {
        workgroupBarrier();
        ${name}_board[thread] = value;
        for (var half = ${this.lanes / 2}u; half > 0; half /= 2) {
          workgroupBarrier();
          if (lane < half) {
            let a = ${name}_board[thread];
            let b = ${name}_board[thread + half * ${this.spacing}];
            ${name}_board[thread] = ${join};
          }
        }
        workgroupBarrier();
        return ${name}_board[thread - lane * ${this.spacing}];
      }`);
    return (value) => `${name}(${value}, thread, lane)`;
  }
}
