import { basename, dirname, sep } from "node:path";
import { isConfigurationFile, isHidden } from "../../config/file-names.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { addToGroup } from "../../util/collections.js";
import { childPath, isWithin } from "../../util/paths.js";
import type { Files } from "../files/files.js";
import { Globs } from "../project/globs.js";
import type { LaidFile, Overlay } from "../working-folder.js";

/** `include_in_copy` and `exclude_from_copy`. */
export interface CopyRules {
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

/** The unit's own files and the generated ones, over the real folders of its source. */
export class UnitOverlay implements Overlay {
  /** Set if a hook runs before the engine does. */
  mayGainFiles = false;
  private readonly generated = new Map<string, Source | undefined>();
  private readonly laid = new Map<string, ReadonlyMap<string, LaidFile> | undefined>();
  private readonly gaps = new Map<string, Diagnostic[]>();
  private readonly included: Globs;
  private readonly excluded: Globs;
  private readonly excludedFromSource: Globs;

  constructor(
    private readonly files: Files,
    /** The real folder of the unit's own files. */
    private readonly unit: string,
    /** The real folder of the source's module, which is where they are laid. */
    readonly directory: string,
    /** The top of a local source. The copy rules apply to that too. */
    localTop: string | undefined,
    { include, exclude }: CopyRules,
  ) {
    this.included = new Globs(unit, include);
    this.excluded = new Globs(unit, exclude);
    this.excludedFromSource = new Globs(localTop ?? directory, localTop ? exclude : []);
  }

  /** Generates a file or, given nothing, removes it. */
  write(path: string, source: Source | undefined): void {
    this.generated.set(path, source);
    this.laid.delete(dirname(path));
  }

  /** Says why the module in a folder may hold more than its files show. */
  addGap(reason: Diagnostic, folder = this.directory): void {
    addToGroup(this.gaps, folder, reason);
  }

  gapsIn(folder: string): readonly Diagnostic[] {
    return this.gaps.get(folder) ?? [];
  }

  hasModule(): boolean {
    const names = [...this.files.namesIn(this.directory), ...(this.laidOver(this.directory)?.keys() ?? [])];
    return names.some(isConfigurationFile);
  }

  has(path: string): boolean {
    const file = this.locate(path);
    return typeof file === "string" ? this.files.kind(file) === "file" : file !== undefined;
  }

  locate(path: string): LaidFile {
    if (this.generated.has(path)) return this.generated.get(path);
    const own = this.ownPath(path);
    if (own !== undefined && this.isCopied(own) && typeof this.files.kind(own) === "string") return own;
    return this.isLeftOut(path) ? undefined : path;
  }

  laidOver(folder: string): ReadonlyMap<string, LaidFile> | undefined {
    if (!this.laid.has(folder)) this.laid.set(folder, this.layOver(folder));
    return this.laid.get(folder);
  }

  private layOver(folder: string): ReadonlyMap<string, LaidFile> | undefined {
    const laid = new Map<string, LaidFile>();
    if (this.excludedFromSource.patterns.length > 0) {
      for (const name of this.files.namesIn(folder))
        if (this.isLeftOut(childPath(folder, name))) laid.set(name, undefined);
    }
    const own = this.ownPath(folder);
    if (own !== undefined && (own === this.unit || this.files.kind(own) === "directory")) {
      for (const name of this.files.namesIn(own))
        if (this.isCopied(childPath(own, name))) laid.set(name, childPath(own, name));
    }
    for (const [path, source] of this.generated) if (dirname(path) === folder) laid.set(basename(path), source);
    return laid.size > 0 ? laid : undefined;
  }

  /** The unit's own path for one in the working folder. A unit that is its own source has nothing to lay over it. */
  private ownPath(path: string): string | undefined {
    if (this.unit === this.directory || !isWithin(path, this.directory)) return undefined;
    return this.unit + path.slice(this.directory.length);
  }

  private isCopied(own: string): boolean {
    if (this.excluded.covers(own)) return false;
    return !own.slice(this.unit.length).split(sep).some(isHidden) || this.included.covers(own);
  }

  private isLeftOut(path: string): boolean {
    return isWithin(path, this.excludedFromSource.directory) && this.excludedFromSource.covers(path);
  }
}
