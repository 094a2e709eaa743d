import { dirname } from "node:path";
import type { Loader } from "../load/loader.js";
import type { Root } from "../load/root.js";
import { isWithin } from "../util/paths.js";

/** The paths that a run has written. Each loader is told once, since telling it costs a look at all that it holds. */
export class WrittenPaths {
  /** For each loader, a path that holds all that has changed. */
  private readonly tops = new Map<Loader, string>();

  add({ loader }: Root, path: string): void {
    let top = this.tops.get(loader) ?? path;
    while (!isWithin(path, top) && dirname(top) !== top) top = dirname(top);
    this.tops.set(loader, top);
  }

  tellLoaders(): void {
    for (const [loader, top] of this.tops) loader.invalidate(top);
  }
}
