/** From the names that a document holds to the nodes of the graph on show. */
import { computed } from "@preact/signals";
import type { GraphView } from "../model/views";
import { doc, graph, guesses, history, imported, observation } from "./store";

const MAX_RECENT = 3;

export const sameSet = (a: readonly number[], b: readonly number[]): boolean =>
  a.length === b.length && a.every((id) => b.includes(id));

/** Documents from before these kinds had their own names call such a node `add_61`, not `add_flushing_61`. */
const formerName = (name: string): string =>
  name.replace(/(?<=\badd)_flushing(?=_\d+$)|(?<=\bmatmul)_to_shape(?=_\d+$)/, "");

/** A name is a node's own, or the program's name for it. Names that an edit has removed are left out. */
export function resolveNames({ nodes, bindings }: GraphView, names: readonly string[]): number[] {
  const idOf = (name: string) =>
    nodes.find((node) => node.name === name)?.id ??
    bindings.find(([bound]) => bound === name)?.[1] ??
    nodes.find((node) => formerName(node.name) === name)?.id;
  return [...new Set(names.flatMap((name) => idOf(name) ?? []))];
}

export function chosenFetches(view: GraphView): number[] {
  const names = imported.value?.fetches ?? doc.value.fetches;
  const ids = resolveNames(view, names);
  if (ids.length > 0 || names.length === 0 || view.nodes.length === 0) return ids;
  // The program was replaced by another, so follow what that one runs or ends with.
  const lastRun = resolveNames(view, view.runs.at(-1)?.fetches ?? []);
  return lastRun.length > 0 ? lastRun : [view.loss ?? view.nodes.length - 1];
}

/** The runs that are set side by side: prediction, loss and train step, then the latest others. */
export function comparedRuns(view: GraphView): number[][] {
  const usual = [view.prediction, view.loss, view.train].flatMap((id) => (id === null ? [] : [[id]]));
  const asked = imported.value ? [] : doc.value.quiz.slice(0, guesses.value.length + 1);
  const named = [
    ...view.runs.map((run) => run.fetches),
    ...asked.map((question) => question.fetches),
    ...history.value,
  ];
  const current = chosenFetches(view);
  const all = [...usual, ...named.map((names) => resolveNames(view, names)), current];
  const distinct = all.filter(
    (ids, at) => ids.length > 0 && all.findIndex((other) => sameSet(other, ids)) === at,
  );
  const firstRecent = distinct.length - Math.max(MAX_RECENT, 5 - usual.length);
  return distinct.filter((ids, at) => at < usual.length || at >= firstRecent || sameSet(ids, current));
}

/** The counts that questions have yet to ask for stay hidden. */
export function isSecret(fetches: readonly number[]): boolean {
  const view = graph.value;
  if (!view || imported.value || fetches.length === 0) return false;
  return doc.value.quiz
    .slice(guesses.value.length)
    .some((question) => sameSet(resolveNames(view, question.fetches), fetches));
}

export const runIsSecret = computed(() => isSecret(observation.value?.run.fetches ?? []));

export const namesOf = (ids: readonly number[]): string[] =>
  ids.flatMap((id) => graph.value?.nodes[id]?.name ?? []);
