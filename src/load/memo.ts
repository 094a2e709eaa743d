interface Entry {
  value: unknown;
  readonly uses: Entry[];
  readonly isOutdatedBy: ((changedPath: string, value: never) => boolean) | undefined;
  dropped: boolean;
}

const isDropped = ({ dropped }: Entry): boolean => dropped;

/** Remembers results and which other results each was made from, so that a change drops only what depends on it. */
export class Memo {
  /** In the order in which they were finished, which puts each after all that it uses. */
  private readonly entries = new Map<string, Entry>();
  private current: Entry | undefined;

  /** `isOutdatedBy` is for a result that reads the file system itself. */
  get<T>(key: string, compute: () => T, isOutdatedBy?: (changedPath: string, value: T) => boolean): T {
    const user = this.current;
    let entry = this.entries.get(key);
    if (!entry) {
      entry = { value: undefined, uses: [], isOutdatedBy, dropped: false };
      this.current = entry;
      try {
        entry.value = compute();
      } finally {
        this.current = user;
      }
      this.entries.set(key, entry);
    }
    user?.uses.push(entry);
    return entry.value as T;
  }

  invalidate(changedPath: string): void {
    this.drop((entry) => entry.isOutdatedBy?.(changedPath, entry.value as never) ?? false);
  }

  /** Drops one result, and all that were made from it. */
  forget(key: string): void {
    const outdated = this.entries.get(key);
    if (outdated) this.drop((entry) => entry === outdated);
  }

  private drop(isOutdated: (entry: Entry) => boolean): void {
    let hasDropped = false;
    this.entries.forEach((entry, key) => {
      entry.dropped = (hasDropped && entry.uses.some(isDropped)) || isOutdated(entry);
      if (entry.dropped) this.entries.delete(key);
      hasDropped ||= entry.dropped;
    });
  }
}
