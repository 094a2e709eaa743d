import { basename } from "node:path";
import type { Variable } from "../../config/blocks/variable.js";
import { groupBy, sortedBy } from "../../util/collections.js";
import { byKey, memoize } from "../../util/memoize.js";
import { isWithin, upwards } from "../../util/paths.js";
import { roleOf } from "../role.js";
import type { Root } from "../root.js";
import { isMostlyForBackend } from "./backend-files.js";
import { ANY_VARIABLE, type CatalogFile, catalogAround, looseName, type TfvarsCatalog, wordsOf } from "./catalog.js";
import { type CandidateFile, type FileGroup, groupFiles, isEnvironmentName } from "./grouping.js";
import type { Deployment, DeploymentInput } from "./index.js";
import { hasPlaceholders } from "./variable-file.js";

interface Paired extends CandidateFile {
  readonly entry: CatalogFile;
  readonly isOwn: boolean;
}

/** Thousands of roots may declare the same variables and share thousands of files. They then share one answer. */
const answersOf = memoize((_: TfvarsCatalog) => memoize(byKey<readonly Deployment[]>));

/** The deployments that a root's tfvars files suggest. */
export function guessDeployments(root: Root): readonly Deployment[] {
  if (root.kind !== "unit") return guessFromVariables(root);
  // A unit is planned in one way. A list of roots needs no more, and so need not evaluate the unit to get its module.
  const key = `stray-files:${root.loader.searched.size}:${root.directory}`;
  const unit = {
    name: undefined,
    workspace: undefined,
    inputs: [],
    get strayFiles() {
      return root.files.remember(key, () => guessFromVariables(root).flatMap(({ strayFiles }) => strayFiles));
    },
  };
  return [unit];
}

function guessFromVariables(root: Root): readonly Deployment[] {
  const { loader, directory } = root;
  const module = loader.loadModule(directory);
  if (module.variables.size === 0) return ONE_WAY;
  const catalog = catalogAround(loader, directory);
  const { byVariable, byRootName } = catalog;
  const own = catalog.heldBy(directory);
  const shared = [ANY_VARIABLE, ...module.variables.keys()].filter((name) => byVariable.has(name));
  if (own.length === 0 && shared.length === 0) return ONE_WAY;

  // A unit names its files, and a library module is not deployed.
  const isPlanned = root.kind === "folder" && roleOf(root, module, [catalog.top]).kind !== "library";
  const pairing = new FilePairing(root, module.variables, catalog, own);
  const guess = (): readonly Deployment[] => pairing.deployments(isPlanned);
  if (own.length > 0 || byRootName.has(looseName(basename(directory))) || root.ignores.length > 0) return guess();
  const home = [...upwards(directory)].find((folder) => catalog.homes.has(folder));
  const wanted = shared.map((name) => (module.variables.get(name)?.default ? `${name}?` : name));
  return answersOf(catalog)(`${isPlanned} ${home} ${root.project.file} ${wanted.join()}`, guess);
}

/** Finds the files that are meant for one root. */
class FilePairing {
  private readonly rootName: string;

  constructor(
    private readonly root: Root,
    private readonly variables: ReadonlyMap<string, Variable>,
    private readonly catalog: TfvarsCatalog,
    private readonly own: readonly CatalogFile[],
  ) {
    this.rootName = looseName(basename(root.directory));
  }

  deployments(isPlanned: boolean): Deployment[] {
    const own = this.own.filter((entry) => this.isWanted(entry));
    const held = new Set(own.map(({ path }) => path));
    const named = this.reaching(this.catalog.byRootName.get(this.rootName) ?? []).filter(
      (entry) => this.isNear(entry) && !entry.isModel,
    );
    // With `conf/prod/net.tfvars` there for it, `net` takes nothing from `conf/prod/db.tfvars` that its own files set.
    const covered = new Set(named.flatMap((entry) => this.namesIn(entry)));
    const others = [ANY_VARIABLE, ...this.variables.keys()].flatMap((name) => {
      const entries = this.catalog.byVariable.get(name) ?? [];
      return this.reaching(covered.has(name) ? this.catalog.withoutRootNames(entries) : entries);
    });
    const shared = sortedBy(new Set([...named, ...others]), ({ path }) => path).filter(({ path }) => !held.has(path));

    const namesakeWords = new Set(named.flatMap(wordsOf));
    const isMeant = (entry: CatalogFile): boolean =>
      this.isNear(entry) &&
      !entry.isModel &&
      (named.includes(entry) || (entry.names !== undefined && !this.isForAnother(entry, namesakeWords)));
    const meant = shared.filter(isMeant);
    const silent = named.length === 0 ? this.silentBeside(meant).filter(({ path }) => !held.has(path)) : [];
    const groups = isPlanned ? this.group(this.ownCandidates(own), [...meant, ...silent]) : groupFiles<Paired>([]);
    const used = new Set(groups.flatMap(({ files }) => files.map(({ entry }) => entry.path)));
    const strays = [...own, ...shared].map(({ path }) => path).filter((path) => !used.has(path));
    const otherChoices = otherChoicesAmong(groups);
    return groups.map((group) => {
      const further = otherChoices(group);
      return {
        name: group.name,
        workspace: undefined,
        inputs: group.files.map((file) => inputOf(file, group.doubtful.has(file))),
        strayFiles: further.length > 0 ? [...strays, ...further] : strays,
      };
    });
  }

  /** Beside `envs/prod.tfvars`, `envs/dev.tfvars` is a deployment too, though it leaves all the root's defaults alone. */
  private silentBeside(meant: readonly CatalogFile[]): CatalogFile[] {
    const shapeOf = ({ home, segments }: CatalogFile): string =>
      [home, ...segments.map((name) => (isEnvironmentName(name) ? "*" : name))].join("/");
    const shapes = new Set(meant.map(shapeOf));
    const others = [...new Set(meant.map(({ home }) => home))].flatMap((home) => this.catalog.homes.get(home) ?? []);
    return this.reaching(others).filter(
      (entry) => !entry.isModel && shapes.has(shapeOf(entry)) && this.namesIn(entry).length === 0,
    );
  }

  /** A root with deployments of its own takes shared files only as layers, or under the same names. */
  private group(own: readonly CatalogFile[], shared: readonly CatalogFile[]): FileGroup<Paired>[] {
    const ownFiles = own.map((entry) => this.pair(entry, true));
    const ownGroups = groupFiles(ownFiles);
    if (shared.length === 0) return ownGroups;
    const sharedGroups = groupFiles(shared.map((entry) => this.pair(entry, false)));
    const hasOwn = ownGroups[0]?.name !== undefined;
    const [main, extra] = hasOwn ? [ownGroups, sharedGroups] : [sharedGroups, ownGroups];
    const byName = new Map(extra.map((group) => [group.name, group]));
    return main.map((group) => {
      const other = byName.get(group.name) ?? byName.get(undefined);
      if (!other) return group;
      const files = hasOwn ? [...other.files, ...group.files] : [...group.files, ...other.files];
      return { name: group.name, files, doubtful: new Set([...group.doubtful, ...other.doubtful]) };
    });
  }

  /** A file that sets only what the root lacks is for something else, unless it is an environment's with a typo in it. */
  private ownCandidates(own: readonly CatalogFile[]): CatalogFile[] {
    const fits = (entry: CatalogFile): boolean => !entry.names?.length || this.namesIn(entry).length > 0;
    const real = own.filter((entry) => !entry.isModel);
    const hasAny = real.some(fits);
    return real.filter((entry) => fits(entry) || (hasAny && entry.segments.some(isEnvironmentName)));
  }

  private pair(entry: CatalogFile, isOwn: boolean): Paired {
    const namesRoot = (word: string): boolean =>
      isOwn
        ? word === this.rootName && !isEnvironmentName(word)
        : word === this.rootName || (this.catalog.byRootName.has(word) && !isEnvironmentName(word));
    const segments = entry.segments.map((segment) =>
      segment
        .split(".")
        .filter((word) => !namesRoot(looseName(word)))
        .join("."),
    );
    return { entry, isOwn, segments, names: this.namesIn(entry) };
  }

  /** A file that is named after another root is this one's too only if it gives a value that this one cannot do without. */
  private isForAnother(entry: CatalogFile, namesakeWords: ReadonlySet<string>): boolean {
    const words = wordsOf(entry).filter((word) => this.catalog.byRootName.has(word));
    // Beside `conf/test/net.tfvars`, `conf/test/common.tfvars` is not for a root that happens to be called `test`.
    if (namesakeWords.size > 0) return words.some((word) => !namesakeWords.has(word));
    return !words.every(isEnvironmentName) && this.namesIn(entry).every((name) => this.variables.get(name)?.default);
  }

  private namesIn({ names }: CatalogFile): string[] {
    return names ? names.filter((name) => this.variables.has(name)) : [...this.variables.keys()];
  }

  private isNear({ home }: CatalogFile): boolean {
    return isWithin(this.root.directory, home);
  }

  private reaching(entries: readonly CatalogFile[]): CatalogFile[] {
    const { directory } = this.root;
    const reaches = (entry: CatalogFile): boolean => !entry.isHeld || (this.isNear(entry) && entry.home !== directory);
    return entries.filter((entry) => reaches(entry) && this.isWanted(entry));
  }

  /** Whatever its name, a file that sets `bucket` and `key`, which the root does not declare, is for its backend. */
  private isWanted({ path, names = [] }: CatalogFile): boolean {
    const undeclared = names.filter((name) => !this.variables.has(name));
    if (undeclared.length > names.length / 2 && isMostlyForBackend(undeclared, 2)) return false;
    return !this.root.ignores.some((globs) => globs.covers(path));
  }
}

function inputOf({ entry, isOwn }: Paired, isDoubtful: boolean): DeploymentInput {
  return {
    file: entry.path,
    isCertain: isOwn && !isDoubtful && !hasPlaceholders(entry),
    evidence: { kind: isOwn ? "own-file" : "shared-file", file: entry.path },
  };
}

/**
 * With `envs/{dev,prod}` and `regions/{eu,us}`, which set different variables, a plan gets one file of each folder. This
 * gives, for a deployment of one such folder, the files of the others.
 */
function otherChoicesAmong(groups: readonly FileGroup<Paired>[]): (group: FileGroup<Paired>) => string[] {
  const folderOf = ({ files }: FileGroup<Paired>): string => files.at(-1)?.entry.segments.slice(0, -1)[0] ?? "";
  const byFolder = groupBy(groups, folderOf);
  const choices = [...byFolder.values()].filter((some) => some.length > 1);
  const filesOf = (some: readonly FileGroup<Paired>[]): Paired[] => some.flatMap(({ files }) => files.slice(-1));
  const others = memoize((folder: string): string[] => {
    const names = new Set(filesOf(byFolder.get(folder) ?? []).flatMap((file) => file.names));
    const disjoint = choices
      .map(filesOf)
      .filter((files) => files.every((file) => !file.names.some((name) => names.has(name))));
    return names.size > 0 ? disjoint.flat().map(({ entry }) => entry.path) : [];
  });
  return (group) => others(folderOf(group));
}

/** The one deployment of a root that has no workspace and no files to choose from. */
export const ONE_WAY: readonly Deployment[] = [{ name: undefined, workspace: undefined, inputs: [], strayFiles: [] }];
