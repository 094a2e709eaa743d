/** A map with known keys that asks for a value only when it is read. `compute` must give the same answer each time. */
export class LazyMap<T> implements ReadonlyMap<string, T> {
  constructor(
    private readonly names: ReadonlyMap<string, unknown>,
    private readonly compute: (key: string) => T,
  ) {}

  get size(): number {
    return this.names.size;
  }

  has(key: string): boolean {
    return this.names.has(key);
  }

  get(key: string): T | undefined {
    return this.names.has(key) ? this.compute(key) : undefined;
  }

  keys(): MapIterator<string> {
    return this.names.keys();
  }

  values(): MapIterator<T> {
    return this.whole().values();
  }

  entries(): MapIterator<[string, T]> {
    return this.whole().entries();
  }

  [Symbol.iterator](): MapIterator<[string, T]> {
    return this.entries();
  }

  forEach(visit: (value: T, key: string, map: ReadonlyMap<string, T>) => void): void {
    for (const key of this.names.keys()) visit(this.compute(key), key, this);
  }

  private whole(): Map<string, T> {
    return new Map(Array.from(this.names.keys(), (key) => [key, this.compute(key)]));
  }
}
