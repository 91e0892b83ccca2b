/** Large tables, in IndexedDB. A table is written once and never changed, so tabs cannot disagree about one. */
import { type DBSchema, type IDBPObjectStore, openDB } from "idb";

interface Schema extends DBSchema {
  /** The rows as JSON, by key. */
  tables: { key: string; value: string };
}

type Tables = IDBPObjectStore<Schema, ["tables"], "tables", "readwrite">;

/** Resolves once the change is on disk. No connection is kept, since clearing the site's data would end it. */
async function withTables<Result>(use: (tables: Tables) => Promise<Result>): Promise<Result> {
  const database = await openDB<Schema>("lazygrad", 1, {
    upgrade: (created) => created.createObjectStore("tables"),
  });
  try {
    const transaction = database.transaction("tables", "readwrite", { durability: "strict" });
    const [result] = await Promise.all([use(transaction.store), transaction.done]);
    return result;
  } finally {
    database.close();
  }
}

export const tables = {
  keys: (): Promise<string[]> => withTables((store) => store.getAllKeys()),
  get: (key: string): Promise<string | undefined> => withTables((store) => store.get(key)),
  add: (key: string, rows: string): Promise<string> => withTables((store) => store.add(rows, key)),
  delete: (key: string): Promise<void> => withTables((store) => store.delete(key)),
};
