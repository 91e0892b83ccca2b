import { parseDocument } from "./parse";
import type { PlaygroundDocument } from "./types";

const WORK_PREFIX = "lazygrad.work.";
const LAST_ROUTE = "lazygrad.last";

export type Store = Pick<Storage, "getItem" | "setItem" | "removeItem" | "key" | "length">;

export interface ShelfEntry {
  id: string;
  title: string;
  createdAt: number;
}

/** The student's own work, one key a document, so that nothing opened later can overwrite it. */
export class Shelf {
  /** Work the store refused (full, or switched off) lasts as long as the page. */
  private readonly unsaved = new Map<string, string>();
  /** What this page last read or wrote, to notice another tab's changes. */
  private readonly seen = new Map<string, string>();

  constructor(private readonly store: Store | null) {}

  get hasUnsavedWork(): boolean {
    return this.unsaved.size > 0;
  }

  get lastRoute(): string | null {
    return this.store?.getItem(LAST_ROUTE) ?? null;
  }

  remember(route: string): void {
    this.write(LAST_ROUTE, route);
  }

  /** Newest first. */
  list(): ShelfEntry[] {
    const ids = new Set(this.unsaved.keys());
    for (let index = 0; index < (this.store?.length ?? 0); index++) {
      const key = this.store?.key(index);
      if (key?.startsWith(WORK_PREFIX)) ids.add(key.slice(WORK_PREFIX.length));
    }
    return [...ids]
      .map((id) => ({ id, title: this.titleOf(id), createdAt: Number.parseInt(id, 36) || 0 }))
      .sort((a, b) => b.createdAt - a.createdAt);
  }

  open(id: string): PlaygroundDocument | null {
    const json = this.read(id);
    if (json === null) return null;
    const document = parseDocument(json);
    this.seen.set(id, json);
    return document;
  }

  /** Saves under `id`, or under a new id when there is none or another tab has changed that work. */
  save(id: string | null, document: PlaygroundDocument): { id: string; stored: boolean } {
    const key = id !== null && this.read(id) === this.seen.get(id) ? id : newId();
    const json = JSON.stringify(document);
    const stored = this.write(WORK_PREFIX + key, json);
    if (stored) this.unsaved.delete(key);
    else this.unsaved.set(key, json);
    this.seen.set(key, json);
    return { id: key, stored };
  }

  remove(id: string): void {
    this.unsaved.delete(id);
    this.store?.removeItem(WORK_PREFIX + id);
  }

  private read(id: string): string | null {
    return this.unsaved.get(id) ?? this.store?.getItem(WORK_PREFIX + id) ?? null;
  }

  private write(key: string, value: string): boolean {
    try {
      this.store?.setItem(key, value);
      return this.store !== null;
    } catch {
      return false;
    }
  }

  private titleOf(id: string): string {
    try {
      return parseDocument(this.read(id) ?? "").title;
    } catch {
      return "Unreadable work";
    }
  }
}

/** The time of creation, which orders the list, and a random tail. */
function newId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
}
