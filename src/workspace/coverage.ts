import type { Loader } from "../load/loader.js";
import { loadRoot } from "../load/read-root.js";
import { type Outline, outlineOf } from "./outline.js";

/** Keeps count of the folders that the trees of some entry points take in. */
export class Coverage {
  readonly entries = new Set<string>();
  readonly loaded = new Set<string>();
  private readonly followed = new Set<Outline>();

  constructor(
    private readonly loader: Loader,
    /** The folders whose trees are known only by loading them. */
    private readonly computed: ReadonlySet<string>,
  ) {}

  enter(folder: string): void {
    if (this.entries.has(folder)) return;
    this.entries.add(folder);
    this.loaded.add(folder);
    if (this.computed.has(folder)) {
      const { config } = loadRoot(this.loader.root(folder));
      for (const { module } of config.withTests()) this.loaded.add(module.directory);
    } else {
      this.follow(folder);
    }
  }

  /** Counts a folder and all that it calls as loaded. */
  follow(folder: string): void {
    const root = this.loader.root(folder);
    const { testCalls = [] } = outlineOf(this.loader, folder, root.engine);
    const waiting = this.loader.options.tests === false ? [folder] : [folder, ...testCalls];
    for (const directory of waiting) {
      const outline = outlineOf(this.loader, directory, root.engine);
      if (this.followed.has(outline)) continue;
      this.followed.add(outline);
      this.loaded.add(directory);
      for (const target of outline.calls) waiting.push(target);
    }
  }
}
