/** The page remembers nodes by name. After an edit of the program, this keeps each name on its node. */
import { batch, computed } from "@preact/signals";
import type { PlaygroundDocument, Question, TypedValues } from "../document/types";
import { successors, wordingsOf } from "../model/successors";
import type { GraphView } from "../model/views";
import { edit } from "./documents";
import { resolveNames } from "./fetches";
import { doc, history, opening, selectedName, valuesAtStart } from "./store";

/** Gives a name's new form, or null where its node is gone and another has the name. */
type Rename = (name: string) => string | null;

function renamer(before: GraphView, after: GraphView): Rename {
  const next = successors(before, after);
  return (name) => {
    const [[old], [holder]] = [before, after].map((view) => resolveNames(view, [name]));
    const successor = next.get(old);
    // A name that finds nothing is kept, since undo may bring its node back.
    if (old === undefined || holder === successor) return name;
    const isBinding = before.nodes[old].name !== name;
    if (isBinding && holder !== undefined) return name;
    return successor === undefined ? null : after.nodes[successor].name;
  };
}

const renameAll = (names: string[], rename: Rename): string[] => names.flatMap((name) => rename(name) ?? []);

function renameKeys<Value>(record: Record<string, Value>, rename: Rename): Record<string, Value> {
  const entries = Object.entries(record).map(([old, value]) => ({ old, name: rename(old), value }));
  // A value that moves wins over one left behind under its new name.
  entries.sort((a, b) => Number(a.name !== a.old) - Number(b.name !== b.old));
  return Object.fromEntries(entries.flatMap(({ name, value }) => (name === null ? [] : [[name, value]])));
}

function renameQuestion({ prompt, fetches }: Question, rename: Rename): Question {
  return {
    prompt: prompt.replace(/`([^`]+)`/g, (_, name: string) => `\`${rename(name) ?? name}\``),
    fetches: fetches.map((name) => rename(name) ?? name),
  };
}

/** Numbers typed into a variable give way once the text states another start for it. */
function renameValues(
  values: TypedValues | undefined,
  rename: Rename,
  views: GraphView[],
): TypedValues | undefined {
  if (!values) return values;
  const [before, after] = views.map((view) => {
    const wordings = wordingsOf(view);
    return new Map(view.nodes.map(({ id, name, shape }) => [name, `${shape} ${wordings[id].form}`]));
  });
  const kept = renameKeys(values, (old) => {
    const name = rename(old);
    const [was, is] = [before.get(old), after.get(name ?? "")];
    return was && is && was !== is ? null : name;
  });
  return Object.keys(kept).length > 0 ? kept : undefined;
}

/** The typed numbers that edits did away with, by the text that had them, so that undo brings them back. */
const leftBehind = computed(() => ({ opened: opening.value, byText: new Map<string | null, TypedValues>() }));

function followValues(
  values: TypedValues | undefined,
  rename: Rename,
  views: GraphView[],
): TypedValues | undefined {
  const [{ byText }, [before, after]] = [leftBehind.value, views];
  const kept = renameValues(values, rename, views);
  const lost = Object.entries(values ?? {}).filter(([, cells]) => !Object.values(kept ?? {}).includes(cells));
  if (lost.length > 0) byText.set(before.source, Object.fromEntries(lost));
  const found = byText.get(after.source);
  byText.delete(after.source);
  return found ? { ...found, ...kept } : kept;
}

export function followEdit(before: GraphView, after: GraphView): void {
  const rename = renamer(before, after);
  const { fetches, feeds, quiz, values } = doc.value;
  const followed: Partial<PlaygroundDocument> = {
    fetches: renameAll(fetches, rename),
    feeds: renameKeys(feeds, rename),
    quiz: quiz.map((question) => ({ ...question, ...renameQuestion(question, rename) })),
    values: followValues(values, rename, [before, after]),
  };
  const changes = Object.entries(followed).filter(
    ([field, value]) =>
      JSON.stringify(value) !== JSON.stringify(doc.value[field as keyof PlaygroundDocument]),
  );
  batch(() => {
    if (changes.length > 0) edit(Object.fromEntries(changes));
    valuesAtStart.value = renameValues(valuesAtStart.value, rename, [before, after]);
    history.value = history.value.map((names) => renameAll(names, rename));
    selectedName.value &&= rename(selectedName.value);
  });
}
