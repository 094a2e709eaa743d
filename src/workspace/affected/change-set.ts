import { basename, dirname, resolve } from "node:path";
import { isConfigurationFile } from "../../config/file-names.js";
import { FileProblem } from "../../load/files.js";
import type { Loader } from "../../load/loader.js";
import { addToGroup } from "../../util/groups.js";
import { compareText } from "../../util/order.js";
import { childPath } from "../../util/paths.js";
import { upwards } from "../path-rules.js";
import { hasConfiguration } from "../search.js";
import { fitsBelow, type PathPattern } from "./path-pattern.js";
import { routeOf } from "./routes.js";

const NONE: readonly string[] = [];

/** Changed paths, arranged for look-up. Each may be a file, a link or a whole folder, and need not exist any more. */
export class ChangeSet {
  /** With the links among their folders resolved. */
  readonly paths: ReadonlySet<string>;
  /** The folders in which a configuration file was changed, so that a deleted module still counts as one. */
  readonly editedModules = new Set<string>();
  private readonly belowFolder = new Map<string, string[]>();
  private readonly keptByFolder = new Map<string, string[]>();
  private readonly modules = new Map<string, boolean>();

  constructor(
    private readonly loader: Loader,
    given: Iterable<string>,
  ) {
    const { files } = loader;
    const paths = new Set<string>();
    for (const item of given) {
      const path = resolve(item);
      const { end } = routeOf(files, dirname(path));
      paths.add(childPath(end, basename(path)));
      if (isConfigurationFile(basename(path))) this.editedModules.add(end);
    }
    this.paths = new Set([...paths].sort(compareText));
    for (const path of this.paths) {
      let isKept = files.realPath(path) !== path || !this.isModule(path);
      for (const folder of upwards(dirname(path))) {
        addToGroup(this.belowFolder, folder, path);
        if (isKept) addToGroup(this.keptByFolder, folder, path);
        isKept &&= !this.isModule(folder);
      }
    }
  }

  isModule(folder: string): boolean {
    const answer =
      this.modules.get(folder) ?? (this.editedModules.has(folder) || hasConfiguration(this.loader, folder));
    this.modules.set(folder, answer);
    return answer;
  }

  /** The changes to a path, or to a whole folder above it. */
  at(path: string): string[] {
    const found: string[] = [];
    for (const candidate of upwards(path)) if (this.paths.has(candidate)) found.push(candidate);
    return found;
  }

  /** The changes in and below a folder, less those in modules of their own further down. */
  keptIn(folder: string): readonly string[] {
    return this.keptByFolder.get(folder) ?? NONE;
  }

  /** The changes that may be to a file below the base of a pattern, given by its real path. */
  below({ base, rest, isDeep }: PathPattern): readonly string[] {
    const candidates = base === undefined ? [...this.paths] : (this.belowFolder.get(base) ?? NONE);
    return candidates.filter(
      (path) => !rest || fitsBelow(rest, base ?? "", path) || (isDeep && this.mayBeFolder(path)),
    );
  }

  /** Of something that is gone, only the name tells. */
  private mayBeFolder(path: string): boolean {
    const kind = this.loader.files.kind(path);
    return kind instanceof FileProblem ? !/\.[a-z]\w*$/i.test(basename(path)) : kind === "directory";
  }
}
