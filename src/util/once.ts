/** Does each piece of work once, however many callers ask for it. */
export class Once<T> {
  private readonly results = new Map<string, T>();

  get(key: string, compute: () => T): T {
    if (!this.results.has(key)) this.results.set(key, compute());
    return this.results.get(key) as T;
  }
}
