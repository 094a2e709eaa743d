import { dirname } from "node:path";
import { addToSet } from "../../util/collections.js";
import { upwards } from "../../util/paths.js";

/** For a result that reads the file system itself: which changes can outdate it. */
export interface Watch<T> {
  /** Only a change at, above or below this path can. Undefined if any change can, as for a link. */
  readonly path: string | undefined;
  isOutdatedBy(changedPath: string, value: T): boolean;
}

interface MemoEntry {
  readonly key: string;
  value: unknown;
  uses: MemoEntry[];
  readonly watch: Watch<never> | undefined;
}

/** Finds the entries that a change may outdate, so that its cost does not grow with all that is remembered. */
class ChangeIndex {
  private readonly users = new Map<MemoEntry, Set<MemoEntry>>();
  private readonly watchers = new Map<string | undefined, Set<MemoEntry>>();
  /** By folder: the paths directly in it at or below which something is watched. */
  private readonly children = new Map<string, Set<string>>();

  add(entry: MemoEntry): void {
    for (const used of entry.uses) addToSet(this.users, used, entry);
    if (!entry.watch) return;
    const watched = entry.watch.path;
    addToSet(this.watchers, watched, entry);
    for (const path of watched === undefined ? [] : upwards(watched)) {
      if (dirname(path) === path || this.children.get(dirname(path))?.has(path)) break;
      addToSet(this.children, dirname(path), path);
    }
  }

  /** Gives the entries that were made from this one. */
  remove(entry: MemoEntry): Iterable<MemoEntry> {
    for (const used of entry.uses) this.users.get(used)?.delete(entry);
    if (entry.watch) this.watchers.get(entry.watch.path)?.delete(entry);
    const users = this.users.get(entry) ?? [];
    this.users.delete(entry);
    return users;
  }

  watchersOf(changedPath: string): MemoEntry[] {
    const below = new Set([changedPath]);
    for (const path of below) for (const child of this.children.get(path) ?? []) below.add(child);
    const paths = new Set([undefined, ...upwards(changedPath), ...below]);
    return [...paths].flatMap((path) => [...(this.watchers.get(path) ?? [])]);
  }
}

/** Remembers results and which other results each was made from, so that a change drops only what depends on it. */
export class Memo {
  private readonly entries = new Map<string, MemoEntry>();
  private current: MemoEntry | undefined;
  /** Made at the first change. Most runs see none. */
  private index: ChangeIndex | undefined;

  get<T>(key: string, compute: () => T, watch?: Watch<T>): T {
    const user = this.current;
    let entry = this.entries.get(key);
    if (!entry) {
      entry = { key, value: undefined, uses: [], watch };
      this.current = entry;
      try {
        entry.value = compute();
      } finally {
        this.current = user;
      }
      // An array that has grown keeps spare room, which adds up over many folders.
      entry.uses = entry.uses.slice();
      this.entries.set(key, entry);
      this.index?.add(entry);
    }
    user?.uses.push(entry);
    return entry.value as T;
  }

  invalidate(changedPath: string): void {
    const watchers = this.changeIndex().watchersOf(changedPath);
    this.drop(watchers.filter(({ watch, value }) => watch?.isOutdatedBy(changedPath, value as never)));
  }

  /** Drops one result, and all that were made from it. */
  forget(key: string): void {
    const entry = this.entries.get(key);
    if (entry) this.drop([entry]);
  }

  private drop(entries: readonly MemoEntry[]): void {
    const index = this.changeIndex();
    const outdated = new Set(entries);
    for (const entry of outdated) {
      this.entries.delete(entry.key);
      for (const user of index.remove(entry)) outdated.add(user);
    }
  }

  private changeIndex(): ChangeIndex {
    if (!this.index) {
      this.index = new ChangeIndex();
      for (const entry of this.entries.values()) this.index.add(entry);
    }
    return this.index;
  }
}
