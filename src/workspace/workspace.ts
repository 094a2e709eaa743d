import { resolve } from "node:path";
import type { Config } from "../config/config.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { formatRange } from "../diagnostics/source.js";
import type { FileSystem } from "../load/files/file-system.js";
import { Loader, type LoadOptions } from "../load/loader.js";
import { type Project, rootsBlocksFor } from "../load/project/project.js";
import { repositoryOf } from "../load/repository/index.js";
import type { LoadedRoot, Root } from "../load/root.js";
import { isWithin } from "../util/paths.js";
import { type Affected, type AffectedOptions, findAffected } from "./affected/index.js";
import { SharedFacts } from "./affected/shared-facts.js";
import type { Progress } from "./call-graph.js";
import { dependenciesAmong, findDependencies, mayFollowOthers } from "./order/dependencies.js";
import { RemoteStates } from "./order/remote-states.js";
import { type RootDependencies, RootOrder } from "./order/root-order.js";
import { type SearchOptions, type SearchResult, searchBelow } from "./search/search.js";
import { Survey, type WorkspaceRoot } from "./search/survey.js";
import { type VariableUse, variableUses } from "./variable-uses.js";

/** How to search and load a repository. */
export interface WorkspaceOptions extends LoadOptions, SearchOptions {
  /** For a progress display. */
  readonly onProgress?: Progress | undefined;
  /** A loader to share with other work. Its own options then decide how folders are loaded. */
  readonly loader?: Loader | undefined;
  /** @internal True for a look at folders that the user has not asked about. */
  readonly isAside?: boolean | undefined;
}

/**
 * All modules below one or more folders, each parsed once. Answers are worked out on demand, and kept until a change.
 *
 * @example
 * const { roots } = new Workspace(".").affected(["modules/net/main.tf"]);
 */
export class Workspace {
  readonly loader: Loader;
  /** The folders that are searched, as absolute paths. */
  readonly directories: readonly string[];
  /** Workspaces that search the same folders with one loader share their answers. */
  private readonly key: string;

  constructor(
    directories: string | readonly string[] = ".",
    private readonly options: WorkspaceOptions = {},
  ) {
    this.directories = [directories].flat().map((directory) => resolve(directory));
    this.loader = options.loader ?? new Loader({ sharedVariables: true, ...options });
    const { exclude = [], projectExcludes = true, isAside } = options;
    this.key = `workspace:${JSON.stringify([this.directories, exclude, projectExcludes])}`;
    for (const directory of isAside ? [] : this.directories)
      this.loader.searched.add(this.loader.files.physicalPath(directory));
  }

  /** What is wrong with the project file, and what kept a part of the folders from being searched. */
  get diagnostics(): readonly Diagnostic[] {
    const { projects, diagnostics, starts } = this.search();
    const searchedWhole = this.options.exclude?.length ? [] : starts;
    const unused = projects.flatMap((project) => unusedRootsBlocks(project, searchedWhole, this.roots()));
    return [
      ...projects.flatMap((project) => project.diagnostics),
      ...unused,
      ...diagnostics,
      ...this.survey().diagnostics,
    ];
  }

  /** False if roots may be missing. `diagnostics` then says why. */
  get complete(): boolean {
    return this.search().diagnostics.length === 0 && this.survey().diagnostics.length === 0;
  }

  /** Every folder that has configuration files: absolute, with links resolved, and sorted. */
  folders(): readonly string[] {
    return this.search().folders;
  }

  /** What is deployed, and what shows that, in path order. */
  roots(): readonly WorkspaceRoot[] {
    return this.survey().roots;
  }

  /** The modules that are no roots, whether or not anything calls them. Each can be loaded alone. */
  libraries(): Root[] {
    return this.survey()
      .libraries()
      .map((folder) => this.loader.root(folder));
  }

  /** The folders that call each other and that nothing else calls. One of them may be a root with a mistaken call. */
  uncalledCycles(): Root[] {
    return this.survey()
      .uncalledCycles()
      .map((folder) => this.loader.root(folder));
  }

  /** The roots, and enough further folders that loading them all leaves out no module and, by default, no test file. */
  entryPoints({ testFiles = true }: { readonly testFiles?: boolean } = {}): readonly string[] {
    return this.remember(`entries:${testFiles}`, () => this.survey().entryPoints(testFiles));
  }

  /** Which roots come after which: by the states that they read, the project file, and Terragrunt's dependencies. */
  order(): RootOrder {
    return this.remember("order", () => {
      const whole = this.withPredecessors();
      const own = this.dependencies();
      return new RootOrder(whole === this ? own : dependenciesAmong(own, whole.dependencies()));
    });
  }

  /** The tree of each root. One that no change has reached is the same object as before. */
  loadRoots(): LoadedRoot[] {
    return this.roots().map(({ directory }) => this.loader.loadConfig(directory));
  }

  /** The tree of each entry point, so that every module is in one. As with `loadRoots`, unchanged trees stay the same. */
  loadAll(): LoadedRoot[] {
    return this.entryPoints().map((folder) => this.loader.loadConfig(folder));
  }

  /** The `module` blocks that call a folder, also those of test runs: for each, one node that it leads to. */
  callersOf(directory: string): Config[] {
    const folder = this.loader.root(directory).directory;
    const nodes = this.loadAll().flatMap(({ config }) => config.withTests());
    const called = nodes.filter(({ call, module }) => call && module.directory === folder);
    return [...new Map(called.map((node) => [node.callRange && formatRange(node.callRange), node])).values()];
  }

  /** Every place that names a variable of the module in a folder, besides its declaration. */
  usesOfVariable(directory: string, name: string): VariableUse[] {
    return variableUses(this.loadAll(), this.loader.root(directory).directory, name);
  }

  /** The roots that need a new plan after these paths were changed, added or removed. A root that may read any path is listed, with a warning. What a script reads without being told its name is not seen: declare that with `reads`. */
  affected(changed: Iterable<string>, options: AffectedOptions = {}): Affected {
    const whole = options.dependents ? this.withPredecessors() : this;
    const affected = findAffected(whole, changed, options, this.options.onProgress);
    if (whole === this) return affected;
    const isOwn = (folder: string): boolean => this.search().starts.some((start) => isWithin(folder, start));
    const roots = affected.roots.filter(({ directory }) => isOwn(directory));
    return { ...affected, roots, deleted: affected.deleted.filter(isOwn) };
  }

  /** The same folders with some other options, such as another file system. */
  with(options: LoadOptions): Workspace {
    return new Workspace(this.directories, { ...this.options, loader: this.loader.with(options) });
  }

  /** @internal The same folders on the old side of a change. */
  formerly(before: FileSystem): Workspace {
    return new Workspace(this.directories, { ...this.options, loader: this.loader.formerly(before) });
  }

  /** Says that a file or folder was changed, added or removed. Results that were handed out stay as they are. */
  invalidate(path: string): void {
    this.loader.invalidate(path);
  }

  /** Uses `text` in place of a file's content, as for an unsaved buffer. Undefined goes back to the file. */
  setText(path: string, text: string | undefined): void {
    this.loader.setText(path, text);
  }

  /** @internal Where the roots keep their states. */
  states(): RemoteStates {
    return this.remember("states", () => new RemoteStates(this.roots(), new SharedFacts(this)));
  }

  private dependencies(): ReadonlyMap<string, RootDependencies> {
    return this.remember("dependencies", () => findDependencies(this.survey(), () => this.states()));
  }

  /** The whole repository, if a root here may come after one outside these folders. Otherwise this workspace. */
  private withPredecessors(): Workspace {
    return this.remember("with-predecessors", () => {
      const { starts } = this.search();
      const tops = starts
        .map((start) => repositoryOf(this.loader.files, start).top)
        .filter((top) => !starts.includes(top));
      if (tops.length === 0 || !mayFollowOthers(this.survey())) return this;
      return new Workspace([...new Set(tops), ...starts], { ...this.options, loader: this.loader });
    });
  }

  private search(): SearchResult {
    return this.remember("folders", () => searchBelow(this.loader, this.directories, this.options));
  }

  private survey(): Survey {
    return this.remember("survey", () => new Survey(this.loader, this.search(), this.options.onProgress));
  }

  private remember<T>(subject: string, compute: () => T): T {
    return this.loader.files.remember(`${this.key}:${subject}`, compute);
  }
}

/** A `roots` block that fits nothing has a mistake in its label. That shows only if all its folders were searched. */
function unusedRootsBlocks(project: Project, starts: readonly string[], roots: readonly Root[]): Diagnostic[] {
  if (project.roots.length === 0 || !starts.some((start) => isWithin(project.directory, start))) return [];
  const used = new Set(roots.flatMap(({ directory }) => rootsBlocksFor(project, directory)));
  const detail = "No folder with a configuration fits this pattern. It starts at the folder of this file.";
  return project.roots
    .filter((block) => !used.has(block))
    .map(({ range }) => diagnostic("unknown-root", range, detail));
}
