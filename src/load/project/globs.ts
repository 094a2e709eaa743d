import picomatch from "picomatch";
import { displayPath, upwards } from "../../util/paths.js";

/** Whether a text has a character with a meaning in globs. */
export function isPattern(text: string): boolean {
  return /[*?[{(]/.test(text);
}

/** Glob patterns that start at one folder. */
export class Globs {
  #test: ((path: string) => boolean) | undefined;

  constructor(
    readonly directory: string,
    /** Relative to `directory`, with `/`. */
    readonly patterns: readonly string[],
  ) {}

  /** Whether a pattern is just the name of this path, which is absolute. */
  names(path: string): boolean {
    return this.patterns.includes(displayPath(path, this.directory));
  }

  /** Whether a pattern fits this very path. */
  fits(path: string): boolean {
    if (this.patterns.length === 0) return false;
    const name = displayPath(path, this.directory);
    if (this.patterns.includes(name)) return true;
    if (!this.patterns.some(isPattern)) return false;
    this.#test ??= picomatch([...this.patterns], { dot: true, nonegate: true });
    return this.#test(name);
  }

  /** Whether a pattern fits the path or a folder above it. */
  covers(path: string): boolean {
    if (this.patterns.length === 0) return false;
    for (const candidate of upwards(path)) {
      if (this.fits(candidate)) return true;
      if (candidate === this.directory) break;
    }
    return false;
  }
}
