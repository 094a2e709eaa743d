import { basename, dirname, relative, resolve, sep } from "node:path";
import { addToGroup } from "../../util/collections.js";
import { memoize } from "../../util/memoize.js";
import { upwards } from "../../util/paths.js";
import { isVariableFile } from "../files/folder-kinds.js";
import type { Loader } from "../loader.js";
import { assemble } from "../modules/remote-modules.js";
import type { Project } from "../project/project.js";
import { makesModule, type Repository, repositoryOf } from "../repository/index.js";
import { exclusions } from "../repository/path-rules.js";
import { roleOf } from "../role.js";
import { isMostlyForBackend } from "./backend-files.js";
import { isEnvironmentName } from "./grouping.js";
import { isModel, isTfvarsModel, readTfvars, type Tfvars } from "./variable-file.js";
import { automaticVariableFiles, namedVariableFiles } from "./variable-inputs.js";

const BACKEND_NAME = /backend|(?:^|[-_.]|tf|remote)states?(?:$|[-_.])/i;
const EXAMPLE_FOLDER = /^[._]?(?:examples?|samples?|templates?|tests|testdata|test[-_]data|fixtures?|docs?)$/i;

/** A tfvars file that the engine reads only when it is told to. */
export interface CatalogFile extends Tfvars {
  /** The folder below which its roots are looked for first: the root that holds it, or the nearest with a root below. */
  readonly home: string;
  /** Its folders below `home`, and its name with no extension. */
  readonly segments: readonly string[];
  /** True if the root at `home` holds it. It then reaches no root outside that folder. */
  readonly isHeld: boolean;
  /** It lies among examples or tests, and is for no other root than one that holds it. */
  readonly isExample: boolean;
  /** An example or a template. No plan is given it as it is. */
  readonly isModel: boolean;
}

/** `Net_App` for a folder and `net-app` for a file mean the same root. */
export function looseName(name: string): string {
  return name.toLowerCase().replaceAll("_", "-");
}

/** The words of a path that could name a root: `net.prod` has `net`. */
export function wordsOf({ segments }: Pick<CatalogFile, "segments">): string[] {
  return segments.flatMap((segment) => segment.split(".")).map(looseName);
}

/** The tfvars files of a repository, arranged so that finding those of one root does not look at all the others. */
export class TfvarsCatalog {
  /** The files that may be meant for other roots than one that holds them, by each variable that they may set. */
  readonly byVariable = new Map<string, CatalogFile[]>();
  /** The same files by each word of their path that is the name of a root's folder. */
  readonly byRootName = new Map<string, CatalogFile[]>();
  /** The `home` of each of them, and those in it that are named after an environment. */
  readonly homes = new Map<string, CatalogFile[]>();
  readonly top: string;
  private readonly modules = new Set<string>();
  /** By the module that they are kept with, if any. */
  private readonly paths = new Map<string | undefined, string[]>();
  /** The folders that have a folder such as `prod` in them, other than `test`. */
  private readonly withEnvironments = new Set<string>();

  constructor(
    private readonly loader: Loader,
    repository: Repository,
  ) {
    this.top = repository.top;
    const found: string[] = [];
    for (const path of repository.listing().files) {
      const name = basename(path);
      if (makesModule(name)) this.modules.add(dirname(path));
      else if (isVariableFile(name) || isTfvarsModel(name)) found.push(path);
    }
    for (const path of found.filter((item) => !this.excludes(item))) {
      if (this.isAutomatic(path)) continue;
      addToGroup(this.paths, this.holderOf(path), path);
      for (const folder of upwards(dirname(path))) {
        const name = basename(folder);
        if (name !== "test" && isEnvironmentName(name)) this.withEnvironments.add(dirname(folder));
      }
    }
    if (this.paths.size > 0) this.indexShared(repository.listing().links);
  }

  /** The files in and below a module's folder, less those of modules further down. */
  heldBy(folder: string): CatalogFile[] {
    return (this.paths.get(folder) ?? []).flatMap((path) => this.entryOf(path, folder, true));
  }

  /** Whether `exclude`, in the project file or the options, leaves out a file that no plan reads unasked. */
  excludes(path: string): boolean {
    const isExcluded = this.exclusionsOf(this.loader.project(dirname(path))).some((rules) =>
      rules.verdict(path, false),
    );
    return isExcluded && !this.isAutomatic(path);
  }

  private readonly exclusionsOf = memoize(({ exclude, directory }: Project) => [
    ...exclusions(exclude, [directory]),
    ...exclusions(this.loader.options.exclude ?? [], [resolve(), ...this.loader.searched]),
  ]);

  private isAutomatic(path: string): boolean {
    return this.modules.has(dirname(path)) && automaticVariableFiles([basename(path)]).length > 0;
  }

  /** The module that a file is kept with. */
  private holderOf(path: string): string | undefined {
    return [...upwards(dirname(path))].find((folder) => this.modules.has(folder));
  }

  /** Those of some files that are named after no root. */
  readonly withoutRootNames = memoize((entries: readonly CatalogFile[]) =>
    entries.filter((entry) => !wordsOf(entry).some((word) => this.byRootName.has(word))),
  );

  private entryOf(path: string, home: string, isHeld: boolean): CatalogFile | [] {
    const file = readTfvars(this.loader.files, path);
    const segments = relative(home, path.replace(/\.tfvars(?:\.json)?$/, "")).split(sep);
    if (segments.some((name) => BACKEND_NAME.test(name)) && isMostlyForBackend(file.names ?? ["key"])) return [];
    const folders = segments.slice(0, -1);
    // `test/` is an environment where others lie beside it.
    const isTest = folders[0] === "test" && !this.withEnvironments.has(home);
    // A root that is itself called `examples` runs any of the folders in it.
    const around = isHeld && folders.length > 0 ? [basename(home), ...folders] : folders;
    const isExample = isTest || around.some((name) => EXAMPLE_FOLDER.test(name));
    return { ...file, home, isHeld, segments, isExample, isModel: isExample || isModel(file) };
  }

  private indexShared(links: readonly string[]): void {
    const { files } = this.loader;
    const linkedTo = new Set(
      links.filter((link) => makesModule(basename(link))).map((link) => dirname(files.physicalPath(link))),
    );
    const roots = [...this.modules].filter((folder) => !relative(this.top, folder).split(sep).includes("modules"));
    const aboveRoots = new Set([this.top, ...roots.flatMap((folder) => [...upwards(dirname(folder))])]);
    const entries = [...this.paths].flatMap(([holder, paths]) => {
      const loose = (): CatalogFile[] =>
        paths.flatMap((path) => {
          const home = [...upwards(dirname(path))].find((folder) => aboveRoots.has(folder));
          return this.entryOf(path, home ?? this.top, false);
        });
      if (!holder) return loose();
      const module = this.loader.loadModule(holder);
      const { kind } = roleOf(this.loader.root(holder), module, [this.top]);
      if (kind === "library") return paths.flatMap((path) => this.entryOf(path, holder, false));
      // A folder may only declare the variables, for roots to link to.
      if (kind === "undecided" && linkedTo.has(holder)) return loose();
      // A root that does not declare all that its file sets may keep the file for the roots below it.
      const isPassedDown = ({ names }: CatalogFile): boolean => !names?.every((name) => module.variables.has(name));
      return aboveRoots.has(holder) ? this.heldBy(holder).filter(isPassedDown) : [];
    });
    const shared = entries.filter(({ isExample }) => !isExample);
    const named = new Set(shared.length > 0 ? [...this.modules].flatMap((folder) => this.namedBy(folder)) : []);
    // A file that roots link to reaches them through those links.
    for (const link of links.filter(isVariableFile)) if (this.holderOf(link)) named.add(files.physicalPath(link));
    const rootNames = new Set(roots.map((folder) => looseName(basename(folder))));
    for (const entry of shared.filter(({ path }) => !named.has(path))) {
      if (!this.homes.has(entry.home)) this.homes.set(entry.home, []);
      if (entry.segments.some(isEnvironmentName)) this.homes.get(entry.home)?.push(entry);
      for (const name of entry.names ?? [ANY_VARIABLE]) addToGroup(this.byVariable, name, entry);
      for (const word of new Set(wordsOf(entry))) if (rootNames.has(word)) addToGroup(this.byRootName, word, entry);
    }
  }

  /** A file that the project file or a unit gives to some roots is for no others. */
  private namedBy(folder: string): string[] {
    const root = this.loader.root(folder);
    return namedVariableFiles(root, root.kind === "unit" ? assemble(root) : { directory: folder });
  }
}

/** No variable can have this name. It stands for those of a file that cannot be read. */
export const ANY_VARIABLE = "*";

/** With no Git repository and no project file, it covers the folder that was searched. */
export function catalogAround(loader: Loader, folder: string): TfvarsCatalog {
  const fallback = (): string =>
    loader.project(folder).directory ||
    ([...upwards(folder)].findLast((above) => loader.searched.has(above)) ?? folder);
  const repository = repositoryOf(loader.files, folder, fallback);
  return repository.remember("tfvars-catalog", () => new TfvarsCatalog(loader, repository));
}
