import { dirname, join, sep } from "node:path";
import { isConfigurationFile } from "../../config/file-names.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Loader } from "../loader.js";
import { Catalog, type Result } from "./catalog.js";
import { readerOf } from "./reader.js";
import type { Stack } from "./stack-file.js";
import { Unit } from "./unit.js";
import { STACK_FILE, UNIT_FILES } from "./unit-folder.js";
import { modulesOfUnits } from "./unit-modules.js";

/** What Terragrunt's files say about the folders of a repository. */
export interface FoundUnits {
  /** The units, with those that stacks would generate. */
  readonly units: readonly string[];
  /** Folders that are only parts of units: shared parents, stacks, catalogs, sources and text for generated files. */
  readonly parts: ReadonlySet<string>;
  /** Any of them means that units may be missing. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Sorts the real folders that have a Terragrunt file into units and parts of units. */
export function discoverUnits(loader: Loader, folders: readonly string[]): FoundUnits {
  const reader = readerOf(loader);
  const { files, stacks } = reader;
  // `terragrunt scaffold` fills in the templates that lie in `.boilerplate`.
  const onDisk = folders.filter(
    (folder) => !folder.split(sep).includes(".boilerplate") && !stacks.componentAround(folder),
  );
  const trees = new Map<string, Stack[]>();
  for (const folder of onDisk) if (files.namesIn(folder).includes(STACK_FILE)) trees.set(folder, stacks.treeOf(folder));

  const written = onDisk.filter((folder) => files.namesIn(folder).some((name) => UNIT_FILES.includes(name)));
  const catalog = new Catalog([...trees.values()].flat(), written);
  const unitsOf = (tree: readonly Stack[]): Unit[] =>
    tree.flatMap((stack) => catalog.foldersGeneratedBy(stack)).flatMap((folder) => Unit.at(reader, folder) ?? []);
  const deployed = [...trees].flatMap(([folder, tree]) => {
    const results = (): Result[] => [...tree.slice(0, 1), ...unitsOf(tree).map(({ evaluation }) => evaluation)];
    return tree[0]?.lacksValues || catalog.holds(folder, results) ? [] : tree;
  });
  const alone = written.flatMap((folder) => {
    const unit = catalog.isCopied(folder) ? undefined : Unit.at(reader, folder);
    return unit && !unit.evaluation.lacksValues && !catalog.holds(folder, () => [unit.evaluation]) ? unit : [];
  });

  const candidates = [...unitsOf(deployed), ...alone];
  const readAsText = new Set(candidates.flatMap(({ evaluation }) => [...evaluation.reads].filter(isConfigurationFile)));
  const hasModule = (folder: string): boolean =>
    files.namesIn(folder).some((name) => isConfigurationFile(name) && !readAsText.has(join(folder, name)));
  const isParent = parentTest(candidates, hasModule);
  const units = candidates.filter((unit) => !isParent(unit));
  const textFolders = [...new Set([...readAsText].map(dirname))].filter((folder) => !hasModule(folder));
  const directories = units.map(({ evaluation }) => evaluation.directory);
  const parts = new Set([...folders, ...modulesOfUnits(reader, units), ...textFolders]);
  for (const directory of directories) parts.delete(directory);
  return { units: directories, parts, diagnostics: deployed.flatMap(({ diagnostics }) => diagnostics) };
}

/**
 * A `terragrunt.hcl` with no module beside it is no unit if it is empty, if units include it, or if they lie below it
 * and it has no source.
 */
function parentTest(candidates: readonly Unit[], hasModule: (folder: string) => boolean): (unit: Unit) => boolean {
  const included = new Set(candidates.flatMap(({ evaluation }) => evaluation.included));
  const neededFirst = new Set(candidates.flatMap(({ after }) => after.map(({ directory }) => directory)));
  const aboveUnits = new Set<string>();
  for (const { evaluation } of candidates) {
    for (let up = dirname(evaluation.directory); !aboveUnits.has(up); up = dirname(up)) aboveUnits.add(up);
  }
  return ({ evaluation: { directory }, stored, file, configuration, isEmpty }) => {
    if (neededFirst.has(directory) || hasModule(stored)) return false;
    return (
      isEmpty || included.has(file) || (aboveUnits.has(directory) && !configuration.setting("terraform", "source"))
    );
  };
}
