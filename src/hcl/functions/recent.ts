const MAX_ENTRIES = 256;
const MAX_CHARACTERS = 2_000_000;

/** What was made of the last few texts. Loops, and the instances of a module, parse the same ones again and again. */
export class Recent<T> {
  private readonly results = new Map<string, T>();
  private characters = 0;

  get(text: string, make: () => T): T {
    const known = this.results.get(text);
    if (known !== undefined) return known;
    const result = make();
    if (this.results.size >= MAX_ENTRIES || this.characters + text.length > MAX_CHARACTERS) {
      this.results.clear();
      this.characters = 0;
    }
    this.results.set(text, result);
    this.characters += text.length;
    return result;
  }
}
