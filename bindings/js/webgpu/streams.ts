// Random streams stay on the CPU, and each run sends the states that it draws from. It takes them when it is called
// and moves the streams on at once, so that whatever the program does next comes after it. A run that fails gives
// its draws back.
import type { Graph } from "../graph/graph.ts";
import { readStreams, type Stream, writeStream } from "../graph/raw.ts";

export interface Draws {
  states: Map<number, Stream>;
  release(hasSucceeded: boolean): void;
}

/** The states of each graph's waiting runs, in the order they were called. */
const waiting = new WeakMap<Graph, Set<Map<number, Stream>>>();

function giveBack(graph: Graph, index: number, unused: Stream, later: Iterable<Map<number, Stream>>): void {
  const current = readStreams(graph)[index];
  let next = unused.counter + 1n;
  for (const state of [...Array.from(later, (states) => states.get(index) ?? []).flat(), current]) {
    // If the program has reset or loaded the stream since, the failed run no longer matters to it.
    if (state.counter !== next++ || `${state.key}` !== `${unused.key}`) return;
    state.counter--;
  }
  writeStream(graph, index, current);
}

export function takeDraws(graph: Graph, indices: readonly number[]): Draws {
  const all = indices.length > 0 ? readStreams(graph) : [];
  const states = new Map(indices.map((index) => [index, all[index]]));
  for (const [index, { counter }] of states) writeStream(graph, index, { counter: counter + 1n });
  const runs = waiting.get(graph) ?? new Set();
  waiting.set(graph, runs.add(states));
  return {
    states,
    release(hasSucceeded) {
      runs.delete(states);
      if (hasSucceeded || graph.isDeleted()) return;
      for (const [index, state] of states) giveBack(graph, index, state, runs);
    },
  };
}
