import type { EngineName } from "../addresses/host.js";
import type { Loader } from "../load/loader.js";
import { addToGroup } from "../util/groups.js";
import { type Outline, outlineOf, type RootMark, sourcePath } from "./outline.js";

/** A folder that is planned by itself. */
export interface WorkspaceRoot {
  /** Absolute, with links resolved. */
  readonly directory: string;
  /** What it has that only a root has, or else that no other module calls it. */
  readonly reason: RootMark | "not-called";
}

/** Says how many of the folders have been read, or of the roots have been traced. */
export type Progress = (done: number, total: number, unit: "folders" | "roots") => void;

/** Some folders, and all that the edges lead to from them. */
function reach(start: readonly string[], edges: ReadonlyMap<string, ReadonlySet<string>>): Set<string> {
  const all = new Set(start);
  for (const folder of all) for (const next of edges.get(folder) ?? []) all.add(next);
  return all;
}

/** Who calls whom among some folders. It builds a tree only where a source is computed. */
export class CallGraph {
  readonly roots: readonly WorkspaceRoot[];
  /** By folder: one for each engine that reads it. */
  private readonly outlines = new Map<string, Outline[]>();
  /** By folder: the other folders that call it or load it in a test. */
  private readonly callers = new Map<string, Set<string>>();

  /** The folders that have a computed call. */
  private readonly computing: string[] = [];

  constructor(
    private readonly loader: Loader,
    private readonly folders: readonly string[],
    onProgress?: Progress,
  ) {
    // A module is read for the engine of its caller, so starting with OpenTofu's folders spares a second reading.
    const own = folders.map((folder) => ({ folder, engine: loader.engineOf(folder) }));
    for (const { folder, engine } of [...own.filter((item) => item.engine === "opentofu"), ...own]) {
      if (this.outlines.has(folder)) continue;
      this.add(folder, engine);
      onProgress?.(Math.min(this.outlines.size, folders.length), folders.length, "folders");
    }
    for (const { folder, engine } of own) if (this.markOf(folder)) this.add(folder, engine);
    this.addComputedCalls();
    this.roots = folders.flatMap((directory) => {
      const reason = this.markOf(directory) ?? (this.isCalled(directory) ? undefined : "not-called");
      return reason ? [{ directory, reason }] : [];
    });
  }

  /** The roots, and enough further folders that each folder and test file is in one of their trees. */
  entryPoints(): string[] {
    const withTests = this.loader.options.tests !== false;
    const computed = this.withComputedCalls();
    const entries = new Set<string>();
    const loaded = new Set<string>();
    const followed = new Set<Outline>();
    const enter = (folder: string): void => {
      if (entries.has(folder)) return;
      entries.add(folder);
      loaded.add(folder);
      if (computed.has(folder)) {
        for (const { module } of this.loader.readConfig(folder).config.withTests()) loaded.add(module.directory);
        return;
      }
      const { engine, testCalls } = outlineOf(this.loader, folder, this.loader.engineOf(folder));
      const waiting = [folder, ...((withTests && testCalls) || [])];
      for (const directory of waiting) {
        const outline = outlineOf(this.loader, directory, engine);
        if (followed.has(outline)) continue;
        followed.add(outline);
        loaded.add(directory);
        for (const target of outline.calls) waiting.push(target);
      }
    };
    for (const { directory } of this.roots) enter(directory);
    for (const folder of this.folders) if (withTests && this.hasTests(folder)) enter(folder);
    const rest = this.folders.filter((folder) => !loaded.has(folder));
    const called = new Set(rest.flatMap((folder) => this.outlines.get(folder)?.flatMap(({ calls }) => calls) ?? []));
    for (const folder of [...rest.filter((item) => !called.has(item)), ...rest]) if (!loaded.has(folder)) enter(folder);
    return this.folders.filter((folder) => entries.has(folder));
  }

  /** The folders that call each other and that nothing else calls. One of them may be a root with a mistaken call. */
  uncalledCycles(): string[] {
    const callees = new Map<string, Set<string>>();
    for (const [target, callers] of this.callers) {
      for (const caller of callers) callees.set(caller, (callees.get(caller) ?? new Set()).add(target));
    }
    const settled = reach(
      this.roots.map(({ directory }) => directory),
      callees,
    );
    const cycles = new Set<string>();
    for (const folder of this.folders) {
      if (settled.has(folder)) continue;
      const below = reach([folder], callees);
      const above = [...reach([folder], this.callers)];
      if (above.every((caller) => below.has(caller))) for (const member of above) cycles.add(member);
      for (const target of below) settled.add(target);
    }
    return this.folders.filter((folder) => cycles.has(folder));
  }

  /** Reads a folder and all that it leads to. */
  private add(folder: string, engine: EngineName): void {
    const waiting = [folder];
    for (const directory of waiting) {
      if (this.outlines.get(directory)?.some((outline) => outline.engine === engine)) continue;
      const outline = outlineOf(this.loader, directory, engine);
      addToGroup(this.outlines, directory, outline);
      if (outline.hasComputedCall) this.computing.push(directory);
      for (const target of outline.targets) {
        this.addCall(directory, target);
        waiting.push(target);
      }
    }
  }

  private addCall(caller: string, target: string): void {
    if (caller !== target) this.callers.set(target, (this.callers.get(target) ?? new Set()).add(caller));
  }

  private addComputedCalls(): void {
    const computed = this.withComputedCalls();
    const tops = this.folders.filter(
      (folder) => computed.has(folder) && (this.markOf(folder) || this.hasTests(folder) || !this.isCalled(folder)),
    );
    for (const folder of tops) {
      const { config, engine } = this.loader.readConfig(folder);
      for (const { parent, source } of config.withTests()) {
        const caller = parent?.module.directory ?? folder;
        const path = source && sourcePath(source, caller);
        const target = path && this.loader.files.realPath(path);
        if (typeof target !== "string") continue;
        this.addCall(caller, target);
        this.add(target, engine);
      }
    }
  }

  /** The folders that have a computed call, or lead to one. */
  private withComputedCalls(): Set<string> {
    return reach(this.computing, this.callers);
  }

  /** A helper that a folder's own tests load may call it back, and that does not make it a child module. */
  private isCalled(folder: string): boolean {
    const callers = this.callers.get(folder);
    if (!callers || !this.hasTests(folder)) return callers !== undefined;
    const helpers = new Set(this.outlines.get(folder)?.flatMap(({ testCalls }) => testCalls ?? []));
    for (const helper of helpers) {
      const calls = helper === folder ? [] : this.outlines.get(helper)?.flatMap((outline) => outline.calls);
      for (const target of calls ?? []) helpers.add(target);
    }
    for (const caller of callers) if (!helpers.has(caller) || this.markOf(caller)) return true;
    return false;
  }

  private markOf(folder: string): RootMark | undefined {
    return this.outlines.get(folder)?.find(({ mark }) => mark)?.mark;
  }

  private hasTests(folder: string): boolean {
    return this.outlines.get(folder)?.some(({ testCalls }) => testCalls) ?? false;
  }
}
