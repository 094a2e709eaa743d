import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isConfigurationFile } from "../../config/file-names.js";
import { type Diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import { addToGroup } from "../../util/collections.js";
import { isWithin, upwards } from "../../util/paths.js";
import { STACK_FILE, UNIT_FILES } from "../files/folder-kinds.js";
import type { Loader } from "../loader.js";
import { readerOf } from "./reader.js";
import type { Stack } from "./stack-file.js";
import { Unit } from "./unit.js";
import { generates, MAY_ADD_CODE, modulesOfUnits } from "./unit-modules.js";

/** What Terragrunt's files say about the folders of a repository. */
export interface FoundUnits {
  /** The units that get planned, with those that stacks would generate. */
  readonly units: readonly string[];
  /** Folders that are no roots: shared parents, stacks, catalogs, sources, excluded units and text to generate. */
  readonly parts: ReadonlySet<string>;
  /** Any of them means that units may be missing. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The name `values`, and not the function or an argument of that name. */
const USES_VALUES = /(?<![\w./"-])values\b(?!\s*[=(:])/;

/** Sorts the real folders that have a Terragrunt file into units and parts of units. */
export function discoverUnits(loader: Loader, folders: readonly string[]): FoundUnits {
  const reader = readerOf(loader);
  const { files, stacks } = reader;
  // `terragrunt scaffold` fills in the templates that lie in `.boilerplate`.
  const onDisk = folders.filter((folder) => !folder.includes(`${sep}.boilerplate`) && !stacks.componentAround(folder));
  const trees = new Map<string, Stack[]>();
  for (const folder of onDisk) if (files.namesIn(folder).includes(STACK_FILE)) trees.set(folder, stacks.treeOf(folder));

  const written = onDisk.filter((folder) => files.namesIn(folder).some((name) => UNIT_FILES.includes(name)));
  const catalog = new CopiedFolders([...trees.values()].flat(), written);
  const unitsOf = (tree: readonly Stack[]): Unit[] =>
    tree.flatMap((stack) => catalog.foldersGeneratedBy(stack)).flatMap((folder) => Unit.at(reader, folder) ?? []);
  const deployed = [...trees].flatMap(([folder, tree]) => {
    const isBroken = (): boolean => tree.slice(0, 1).some(fails) || unitsOf(tree).some(failsInPlace);
    return tree[0]?.evaluation.lacksValues || catalog.holds(folder, isBroken) ? [] : tree;
  });
  const alone = written.flatMap((folder) => {
    const unit = catalog.isCopied(folder) ? undefined : Unit.at(reader, folder);
    if (!unit || (unit.mentions(USES_VALUES) && unit.whole().evaluation.lacksValues)) return [];
    return catalog.holds(folder, () => failsInPlace(unit)) ? [] : unit;
  });

  const candidates = [...unitsOf(deployed), ...alone];
  const reads = candidates.filter((unit) => unit.mentions(MAY_ADD_CODE)).flatMap((unit) => filesTakenBy(unit.whole()));
  const readAsText = new Set(reads.filter(isConfigurationFile));
  const hasModule = (folder: string): boolean =>
    files.namesIn(folder).some((name) => isConfigurationFile(name) && !readAsText.has(join(folder, name)));
  const isParent = parentTest(candidates, hasModule);
  const units = candidates.filter((unit) => !isParent(unit));
  const textFolders = [...new Set([...readAsText].map(dirname))].filter((folder) => !hasModule(folder));
  const directories = units.filter(({ isExcluded }) => !isExcluded).map(({ evaluation }) => evaluation.directory);
  const parts = new Set([...folders, ...modulesOfUnits(reader, units), ...textFolders]);
  for (const directory of directories) parts.delete(directory);
  return { units: directories, parts, diagnostics: deployed.flatMap(({ diagnostics }) => diagnostics) };
}

/** Any other program may only look at a file, as `checkov --file ../net/main.tf` does, and its folder may be a root. */
const COPIERS = ["cp", "ln", "rsync", "install", "cat", "sed", "envsubst"];

/** The files that a unit reads, and those that its hooks copy, as `cp ../providers.tf .` does. */
function filesTakenBy({ evaluation, configuration }: Unit): string[] {
  const words = configuration.hooks
    .map((hook) => hook.items("execute").flatMap((word) => word.text()?.split(/[\s;"']+/) ?? []))
    .filter((command) => command.some((word) => COPIERS.includes(basename(word))))
    .flat();
  return [...evaluation.reads, ...words.map((word) => resolve(evaluation.directory, word))];
}

function fails({ diagnostics }: { readonly diagnostics: readonly Diagnostic[] }): boolean {
  return hasErrors(diagnostics) || diagnostics.some(({ code }) => code === "terragrunt-missing-input");
}

function failsInPlace(unit: Unit): boolean {
  return fails(unit.whole().evaluation);
}

/** Tells a `terragrunt.hcl` that only holds settings for other units, or holds nothing, from one that is planned. */
function parentTest(candidates: readonly Unit[], hasModule: (folder: string) => boolean): (unit: Unit) => boolean {
  const included = new Set(candidates.flatMap(({ evaluation }) => evaluation.included));
  const neededFirst = new Set(
    candidates.flatMap(({ dependencies }) => dependencies.after.map(({ directory }) => directory)),
  );
  const aboveUnits = new Set<string>();
  for (const { evaluation } of candidates) {
    for (let up = dirname(evaluation.directory); !aboveUnits.has(up); up = dirname(up)) aboveUnits.add(up);
  }
  return (unit) => {
    const { evaluation, configuration, stored, file, source, localSource } = unit;
    const { directory, reader } = evaluation;
    if (neededFirst.has(directory) || hasModule(stored)) return false;
    const { layers, own } = configuration;
    if (layers.length === 1 && own?.config.top.members.size === 0 && unit.diagnostics.length === 0) return true;
    if (!included.has(file) && (source || !aboveUnits.has(directory))) return false;
    if (!source && !generates(unit, /^\s*(resource|module)\s/m)) return true;
    if (!included.has(file)) return false;
    // It has a module, and other units include it. It is planned too, unless it was written for their places alone.
    const lacksModule = localSource !== undefined && !hasModule(reader.files.physicalPath(localSource));
    return lacksModule || unit.mentions(/\bpath_relative_(to|from)_include\b/) || failsInPlace(unit);
  };
}

/** Tells the units and stacks that are stored only to be copied by stacks from those that are run where they lie. */
class CopiedFolders {
  private readonly copied = new Set<string>();
  /** The folders that have copied ones directly in them. */
  private readonly parents: ReadonlySet<string>;
  /** The unit folders at and below each copied folder. */
  private readonly unitsWithin = new Map<string, string[]>();

  constructor(stacks: readonly Stack[], unitFolders: readonly string[]) {
    for (const { directory, components } of stacks) {
      for (const { stored } of components.values()) if (!isWithin(directory, stored)) this.copied.add(stored);
    }
    this.parents = new Set([...this.copied].map(dirname));
    for (const folder of this.copied.size > 0 ? unitFolders : []) {
      for (const above of upwards(folder)) if (this.copied.has(above)) addToGroup(this.unitsWithin, above, folder);
    }
  }

  /** The places where a stack may put a unit. A folder that it copies can hold further ones. */
  foldersGeneratedBy({ components }: Stack): string[] {
    return [...components.values()].flatMap(({ directory, stored, isStack }) => {
      const inside = (this.unitsWithin.get(stored) ?? []).map((folder) => join(directory, relative(stored, folder)));
      return [...new Set([...(isStack ? [] : [directory]), ...inside])];
    });
  }

  isCopied(folder: string): boolean {
    return this.copied.size > 0 && [...upwards(folder)].some((above) => this.copied.has(above));
  }

  /**
   * Also true for an entry that no stack uses yet. There are three signs of that, and two must hold: it lies beside
   * copied entries, it lies in a folder named `catalog`, and it does not work in its place.
   */
  holds(folder: string, isBroken: () => boolean): boolean {
    if (this.copied.size === 0) return false;
    const isBeside = this.parents.has(dirname(folder));
    const isInCatalog = folder.split(sep).slice(-3, -1).includes("catalog");
    return this.isCopied(folder) || (isBeside && isInCatalog) || ((isBeside || isInCatalog) && isBroken());
  }
}
