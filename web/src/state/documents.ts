/** Opens lessons, links and saved work, and saves edits. The address bar always names what is open. */
import { batch, signal } from "@preact/signals";
import { decodeLink } from "../document/link";
import { DocumentError } from "../document/parse";
import { Shelf, type Store } from "../document/shelf";
import type { PlaygroundDocument, Settings } from "../document/types";
import { FIRST_LESSON_ID, LESSONS } from "../lessons";
import { messageOf } from "../model/format";
import * as store from "./store";

const { doc, embedded, tell } = store;

function browserStore(): Store | null {
  try {
    return embedded ? null : localStorage;
  } catch {
    return null;
  }
}

export const shelf = new Shelf(browserStore());

/** What follows `#`: `lesson=ID`, `work=ID` or a link's `v1=…`. */
export const route = signal("");
export const saved = signal(true);

const idIn = (kind: string, from: string): string | null =>
  from.startsWith(`${kind}=`) ? from.slice(kind.length + 1) : null;
export const lessonId = (): string | null => idIn("lesson", route.value);
export const workId = (): string | null => idIn("work", route.value);

/** Where the student is looking. It is not work, so it rides in the browser's history and makes no copy. */
type Viewpoint = Pick<PlaygroundDocument, "fetches"> & Pick<Settings, "tab" | "passes">;

function setRoute(next: string, how: "pushState" | "replaceState", viewpoint: Viewpoint | null = null): void {
  route.value = next;
  window.history[how](viewpoint, "", `#${next}`);
  shelf.remember(next);
}

function show(document: PlaygroundDocument): void {
  batch(() => {
    doc.value = document;
    store.opening.value++;
    store.imported.value = null;
    store.playing.value = false;
    store.selectedName.value = null;
    store.history.value = [document.fetches];
    store.guesses.value = [];
    store.walked.value = 1;
    store.revealed.value = 1;
    saved.value = true;
  });
}

async function documentAt(target: string): Promise<PlaygroundDocument> {
  const [lesson, work] = [idIn("lesson", target), idIn("work", target)];
  if (lesson === null && work === null) return decodeLink(target);
  const found = work === null ? LESSONS.find(({ id }) => id === lesson)?.document : shelf.open(work);
  if (found) return found;
  throw new DocumentError(
    work === null
      ? "there is no such lesson"
      : "it names work saved in another browser. Its author can press Share for a link that travels",
  );
}

function withViewpoint(
  document: PlaygroundDocument,
  { fetches, tab, passes }: Viewpoint,
): PlaygroundDocument {
  return { ...document, fetches, settings: { ...document.settings, tab, passes } };
}

/** Opens the first of the routes that works. Only a failure of `asked` is worth a message. */
async function openFirst(asked: string, fallbacks: (string | null)[]): Promise<void> {
  for (const target of [asked, ...fallbacks]) {
    if (!target) continue;
    try {
      const document = await documentAt(target);
      const viewpoint: Viewpoint | null = target === asked ? window.history.state : null;
      show(viewpoint ? withViewpoint(document, viewpoint) : document);
      setRoute(target, "replaceState", viewpoint);
      return;
    } catch (error) {
      if (target === asked) tell(`This link could not be opened: ${messageOf(error)}.`, "error");
    }
  }
  setRoute(route.value, "replaceState");
}

export async function startDocuments(): Promise<void> {
  await openFirst(location.hash.slice(1), [shelf.lastRoute, `lesson=${FIRST_LESSON_ID}`]);
  addEventListener("hashchange", () => {
    store.notice.value = null;
    if (location.hash.slice(1) !== route.value) openFirst(location.hash.slice(1), []);
  });
  addEventListener("beforeunload", (event) => {
    if (shelf.hasUnsavedWork && !embedded) event.preventDefault();
  });
}

function save(id: string | null, document: PlaygroundDocument): void {
  const result = shelf.save(id, document);
  if (!result.stored && saved.value && !embedded) {
    tell("This browser has no room to keep your work. Use File, Save as a file, before you leave.", "error");
  }
  saved.value = result.stored;
  if (result.id !== workId() && !embedded) setRoute(`work=${result.id}`, "pushState");
}

/** Opens a document as new work. */
export function openAsWork(document: PlaygroundDocument): void {
  show(document);
  if (!embedded) save(null, document);
}

/** The first edit to a lesson or a link makes it the student's own work; the original stays as it was. */
export function edit(changes: Partial<PlaygroundDocument>): void {
  doc.value = { ...doc.value, ...changes };
  if (!embedded) save(workId(), doc.value);
}

/** An edit that brings other data. Saved work may hold the only copy of a table, so it is left as it was. */
export function replaceData(changes: Partial<PlaygroundDocument> & Pick<PlaygroundDocument, "data">): void {
  const { data } = doc.value;
  if (data.kind === "csv" && workId() !== null && !embedded) {
    tell(`Continuing in a copy. Your work with ${data.name} is kept under Lessons.`);
    doc.value = { ...doc.value, ...changes };
    save(null, doc.value);
  } else edit(changes);
}

export function editSettings(changes: Partial<Settings>): void {
  edit({ settings: { ...doc.value.settings, ...changes } });
}

export function look(changes: Partial<Viewpoint>): void {
  const { fetches, settings } = doc.value;
  const viewpoint = { fetches, tab: settings.tab, passes: settings.passes };
  const next = { ...viewpoint, ...changes };
  if (JSON.stringify(next) === JSON.stringify(viewpoint)) return;
  doc.value = withViewpoint(doc.value, next);
  if (workId() === null) window.history.replaceState(next, "");
  else save(workId(), doc.value);
}
