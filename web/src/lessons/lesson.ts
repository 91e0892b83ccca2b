import { createDocument, type DocumentDraft, type PlaygroundDocument } from "../document/types.ts";

export interface Lesson {
  id: string;
  group: string;
  document: PlaygroundDocument;
}

/** The lessons of one group, in the order given. */
export function lessonGroup(group: string, drafts: Record<string, DocumentDraft>): Lesson[] {
  return Object.entries(drafts).map(([id, draft]) => ({ id, group, document: createDocument(draft) }));
}
