import { relative, sep } from "node:path";
import picomatch from "picomatch";
import { upwards } from "../../util/paths.js";

/** Glob patterns that start at one folder. */
export class Globs {
  #test: ((path: string) => boolean) | undefined;

  constructor(
    readonly directory: string,
    /** Relative to `directory`, with `/`. */
    readonly patterns: readonly string[],
  ) {}

  /** Whether a pattern fits this very path, which is absolute. */
  fits(path: string): boolean {
    if (this.patterns.length === 0) return false;
    const name = relative(this.directory, path).replaceAll(sep, "/") || ".";
    if (this.patterns.includes(name)) return true;
    this.#test ??= picomatch([...this.patterns], { dot: true, nonegate: true });
    return name !== "." && this.#test(name);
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
