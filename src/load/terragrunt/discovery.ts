import { dirname, join } from "node:path";
import { isConfigurationFile } from "../../config/file-names.js";
import { type Diagnostic, hasErrors } from "../../diagnostics/diagnostic.js";
import type { Loader } from "../loader.js";
import { type Reader, readerOf } from "./reader.js";
import type { Stack } from "./stacks.js";
import { Unit } from "./unit.js";
import { STACK_FILE, UNIT_FILES } from "./unit-folder.js";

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
  const onDisk = folders.filter((folder) => !stacks.componentAround(folder));
  const trees = new Map<string, Stack[]>();
  for (const folder of onDisk) if (files.namesIn(folder).includes(STACK_FILE)) trees.set(folder, stacks.treeOf(folder));

  const catalog = new Catalog([...trees.values()].flat());
  const deployed = [...trees].flatMap(([folder, tree]) => (catalog.holds(folder, tree[0]) ? [] : tree));
  const generated = deployed.flatMap(({ components }) => [...components.values()].filter(({ isStack }) => !isStack));
  const written = onDisk.filter((folder) => files.namesIn(folder).some((name) => UNIT_FILES.includes(name)));
  const candidates = [
    ...generated.flatMap(({ directory }) => Unit.at(reader, directory) ?? []),
    ...written.flatMap((folder) => {
      const unit = catalog.copied.has(folder) ? undefined : Unit.at(reader, folder);
      return unit && !catalog.holds(folder, unit.evaluation) ? unit : [];
    }),
  ];

  const isParent = parentTest(reader, candidates);
  const units = candidates.filter((unit) => !isParent(unit));
  const directories = units.map(({ evaluation }) => evaluation.directory);
  const parts = new Set([...folders, ...sourcesOf(reader, units), ...textFoldersOf(reader, units)]);
  for (const directory of directories) parts.delete(directory);
  return { units: directories, parts, diagnostics: deployed.flatMap(({ diagnostics }) => diagnostics) };
}

/** The units and stacks that are stored only to be copied by stacks. */
class Catalog {
  readonly copied = new Set<string>();
  private readonly shelves: ReadonlySet<string>;

  constructor(stacks: readonly Stack[]) {
    for (const { components } of stacks) for (const { stored } of components.values()) this.copied.add(stored);
    this.shelves = new Set([...this.copied].map(dirname));
  }

  /** One that no stack uses yet shows by needing `values`, or by not working where it lies among the others. */
  holds(folder: string, result: { lacksValues: boolean; diagnostics: readonly Diagnostic[] } | undefined): boolean {
    if (this.copied.has(folder) || result?.lacksValues) return true;
    const diagnostics = result?.diagnostics ?? [];
    const fails = hasErrors(diagnostics) || diagnostics.some(({ code }) => code === "terragrunt-missing-input");
    return fails && this.shelves.has(dirname(folder));
  }
}

/** A `terragrunt.hcl` with no module beside it is a shared parent if units include it, or lie below it with no source. */
function parentTest({ files }: Reader, candidates: readonly Unit[]): (unit: Unit) => boolean {
  const included = new Set(candidates.flatMap(({ evaluation }) => evaluation.included));
  const neededFirst = new Set(candidates.flatMap(({ after }) => after.map(({ directory }) => directory)));
  const aboveUnits = new Set<string>();
  for (const { evaluation } of candidates) {
    for (let up = dirname(evaluation.directory); !aboveUnits.has(up); up = dirname(up)) aboveUnits.add(up);
  }
  return ({ evaluation: { directory }, stored, file, configuration }) => {
    if (neededFirst.has(directory) || files.namesIn(stored).some(isConfigurationFile)) return false;
    return included.has(file) || (aboveUnits.has(directory) && !configuration.setting("terraform", "source"));
  };
}

function sourcesOf({ files }: Reader, units: readonly Unit[]): string[] {
  const named = new Set(units.flatMap(({ localSource }) => localSource ?? []));
  return [...named].map((folder) => files.realPath(folder)).filter((real) => typeof real === "string");
}

/** The folders all of whose `.tf` files are read by Terragrunt's expressions. */
function textFoldersOf({ files }: Reader, units: readonly Unit[]): string[] {
  const read = new Set(units.flatMap(({ evaluation }) => [...evaluation.reads].filter(isConfigurationFile)));
  return [...new Set([...read].map(dirname))].filter((folder) =>
    files.namesIn(folder).every((name) => !isConfigurationFile(name) || read.has(join(folder, name))),
  );
}
