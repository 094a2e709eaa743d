import { resolve } from "node:path";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import { type LoadedRoot, Loader, type LoadOptions } from "../load/loader.js";
import { compareText } from "../util/order.js";
import { type Affected, findAffected } from "./affected/affected.js";
import { CallGraph, type Progress, type WorkspaceRoot } from "./call-graph.js";
import { type Found, findModuleFolders } from "./search.js";

/** How to search and load a repository. */
export interface WorkspaceOptions extends LoadOptions {
  /** Globs for folders to skip, from the searched folder or the working directory. A bare name fits at any depth. */
  readonly exclude?: readonly string[] | undefined;
  /** For a progress display. */
  readonly onProgress?: Progress | undefined;
  /** A loader to share with other work. Its own options then decide how folders are loaded. */
  readonly loader?: Loader | undefined;
}

let workspaces = 0;

/** All modules below one or more folders, each parsed once. Answers are worked out on demand, and kept until a change. */
export class Workspace {
  readonly loader: Loader;
  /** The folders that are searched, as absolute paths. */
  readonly directories: readonly string[];
  private readonly key = `workspace:${workspaces++}`;

  constructor(
    directories: string | readonly string[] = ".",
    private readonly options: WorkspaceOptions = {},
  ) {
    this.directories = [directories].flat().map((directory) => resolve(directory));
    this.loader = options.loader ?? new Loader({ sharedVariables: true, ...options });
  }

  /** What kept a part of the folders from being searched. If there is anything, roots may be missing. */
  get diagnostics(): readonly Diagnostic[] {
    return this.search().diagnostics;
  }

  /** Every folder that has configuration files: absolute, with links resolved, and sorted. */
  folders(): readonly string[] {
    return this.search().folders;
  }

  /** The folders that are root modules, and why. */
  roots(): readonly WorkspaceRoot[] {
    return this.graph().roots;
  }

  /** The roots, and enough further folders that loading them all leaves out no folder and no test file. For linters. */
  entryPoints(): readonly string[] {
    return this.loader.memo.get(`${this.key}:entries`, () => this.graph().entryPoints());
  }

  /** The tree of each root. One that no change has reached is the same object as before. */
  loadRoots(): LoadedRoot[] {
    return this.roots().map(({ directory }) => this.loader.loadConfig(directory));
  }

  /** The roots that need a new plan after these paths were changed, added or removed. It never misses one. */
  affected(changed: Iterable<string>): Affected {
    const roots = [...this.roots().map(({ directory }) => directory), ...this.graph().uncalledCycles()].sort(
      compareText,
    );
    return findAffected(this.loader, this.directories, roots, changed, this.options.onProgress);
  }

  /** Says that a file or folder was changed, added or removed. Results that were handed out stay as they are. */
  invalidate(path: string): void {
    this.loader.invalidate(path);
  }

  /** Uses `text` in place of a file's content, as for an unsaved buffer. Undefined goes back to the file. */
  setText(path: string, text: string | undefined): void {
    this.loader.setText(path, text);
  }

  private search(): Found {
    return this.loader.memo.get(`${this.key}:folders`, () => {
      const found = this.directories.map((path) => findModuleFolders(this.loader, path, this.options.exclude ?? []));
      return {
        folders: [...new Set(found.flatMap(({ folders }) => folders))].sort(compareText),
        diagnostics: found.flatMap(({ diagnostics }) => diagnostics),
      };
    });
  }

  private graph(): CallGraph {
    const build = (): CallGraph => new CallGraph(this.loader, this.folders(), this.options.onProgress);
    return this.loader.memo.get(`${this.key}:graph`, build);
  }
}
