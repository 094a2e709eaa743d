import { DEFAULT_ENGINE, type EngineName } from "../engines/engines.js";
import type { Loader } from "../load/loader.js";
import { loadRoot } from "../load/read-root.js";
import { addToGroup } from "../util/groups.js";
import { type Outline, outlineOf, sourcePath } from "./outline.js";

/** Says how many of the folders have been read, or of the roots have been traced. */
export type Progress = (done: number, total: number, unit: "folders" | "roots") => void;

/** Some folders, and all that the edges lead to from them. */
export function reach(start: Iterable<string>, next: (folder: string) => Iterable<string> | undefined): Set<string> {
  const all = new Set(start);
  for (const folder of all) for (const other of next(folder) ?? []) all.add(other);
  return all;
}

/** Who calls whom among some folders. It builds a tree only where a source is computed. */
export class CallGraph {
  /** By folder: one for each engine that reads it. */
  private readonly outlines = new Map<string, Outline[]>();
  /** By folder: the other folders that call it or load it in a test. */
  private readonly callers = new Map<string, Set<string>>();
  private readonly callees = new Map<string, Set<string>>();
  /** The folders that have a computed call. */
  private readonly computing: string[] = [];

  constructor(
    private readonly loader: Loader,
    folders: readonly string[],
    onProgress?: Progress,
  ) {
    // A module is read for the engine of its caller. Most modules show no engine, so those that do come first.
    const own = folders.map((folder) => loader.root(folder));
    for (const { directory, engine } of [...own.filter((root) => root.engine !== DEFAULT_ENGINE), ...own]) {
      if (this.outlines.has(directory)) continue;
      this.add(directory, engine);
      onProgress?.(Math.min(this.outlines.size, folders.length), folders.length, "folders");
    }
  }

  /** Reads a folder and all that it leads to. */
  add(folder: string, engine: EngineName): void {
    const waiting = [folder];
    for (const directory of waiting) {
      if (this.outlinesOf(directory).some((outline) => outline.engine === engine)) continue;
      const outline = outlineOf(this.loader, directory, engine);
      addToGroup(this.outlines, directory, outline);
      if (outline.hasComputedCall) this.computing.push(directory);
      for (const target of outline.targets) {
        this.addCall(directory, target);
        waiting.push(target);
      }
    }
  }

  /** Loads the tree of a folder, to learn where its computed calls lead. */
  addTree(folder: string): void {
    const { config, engine } = loadRoot(this.loader.root(folder));
    for (const { parent, source } of config.withTests()) {
      const caller = parent?.module.directory ?? folder;
      const path = source && sourcePath(source, caller);
      const target = path && this.loader.files.realPath(path);
      if (typeof target !== "string") continue;
      this.addCall(caller, target);
      this.add(target, engine);
    }
  }

  outlinesOf(folder: string): readonly Outline[] {
    return this.outlines.get(folder) ?? [];
  }

  callersOf(folder: string): Iterable<string> {
    return this.callers.get(folder) ?? [];
  }

  /** All that were read, also those outside the search. */
  folders(): string[] {
    return [...this.outlines.keys()];
  }

  hasTests(folder: string): boolean {
    return this.outlinesOf(folder).some(({ testCalls }) => testCalls);
  }

  /** The folders that have a computed call, or lead to one. */
  withComputedCalls(): Set<string> {
    return reach(this.computing, (folder) => this.callers.get(folder));
  }

  /** The folders that a folder's own tests load, and all that those call. */
  testHelpersOf(folder: string): Set<string> {
    const loaded = this.outlinesOf(folder).flatMap(({ testCalls }) => testCalls ?? []);
    return reach(loaded, (helper) => (helper === folder ? [] : this.outlinesOf(helper).flatMap(({ calls }) => calls)));
  }

  /**
   * Those of `folders` that call each other and that nothing else calls. `tops` are the folders that need no caller.
   */
  uncalledCycles(folders: readonly string[], tops: Iterable<string>): string[] {
    const settled = reach(tops, (folder) => this.callees.get(folder));
    const cycles = new Set<string>();
    for (const folder of folders) {
      if (settled.has(folder)) continue;
      const below = reach([folder], (other) => this.callees.get(other));
      const above = [...reach([folder], (other) => this.callers.get(other))];
      if (above.every((caller) => below.has(caller))) for (const member of above) cycles.add(member);
      for (const target of below) settled.add(target);
    }
    return folders.filter((folder) => cycles.has(folder));
  }

  private addCall(caller: string, target: string): void {
    if (caller === target) return;
    this.callers.set(target, (this.callers.get(target) ?? new Set()).add(caller));
    this.callees.set(caller, (this.callees.get(caller) ?? new Set()).add(target));
  }
}
