import { dirname } from "node:path";
import { isConfigurationFile, isHidden } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import { type Source, textOf } from "../../diagnostics/source.js";
import type { Value } from "../../hcl/values/value.js";
import { childPath, isWithin } from "../../util/paths.js";
import type { DirectoryEntry } from "../file-system.js";
import { FileProblem } from "../files.js";
import { readModule } from "../folder-reader.js";
import { assemble, loadRoot } from "../read-root.js";
import { rangeOf } from "./read-configuration.js";
import type { Reader } from "./reader.js";
import { at, textIn } from "./settings.js";
import type { Unit } from "./unit.js";

/** The module folders that belong to units, and so are neither roots nor valid alone. */
export function modulesOfUnits(reader: Reader, units: readonly Unit[]): string[] {
  const sources = new Map<string, Unit>();
  for (const unit of units) {
    for (const folder of unit.possibleSources) {
      const real = reader.files.realPath(folder);
      if (typeof real === "string") sources.set(real, unit);
    }
  }
  const called = units.filter((unit) => mayAddCalls(reader, unit)).flatMap((unit) => addedModules(reader, unit));
  return [...sources.keys(), ...called, ...unusedModules(reader, sources)];
}

/** Whether the unit's tree may have calls that its source's files alone do not show. */
function mayAddCalls({ files }: Reader, unit: Unit): boolean {
  const { stored, configuration } = unit;
  const isModulePart = ({ name, kind }: DirectoryEntry): boolean =>
    kind === "directory" ? !isHidden(name) : isConfigurationFile(name);
  const generatesCall = (block: Value): boolean => {
    const contents = at(block, "contents");
    const written = rangeOf(contents);
    return /\bmodule\b/.test(textIn(contents) ?? (written ? textOf(written) : ""));
  };
  return (
    (files.listOrEmpty(stored).some(isModulePart) && unit.localSource !== undefined) ||
    [...configuration.blocks("generate").entries.values()].some(generatesCall)
  );
}

/** The folders that the unit's own and generated files bring into its tree. */
function addedModules({ loader }: Reader, { evaluation, stored }: Unit): string[] {
  const isAdded = ({ filename, pieces }: Source): boolean => pieces !== undefined || isWithin(filename, stored);
  return [...loadRoot(loader.root(evaluation.directory)).config].flatMap(({ call, source, module }) => {
    if (!call || source?.kind !== "local") return [];
    const own = module.files.map((file) => file.source).filter(({ filename }) => isWithin(filename, stored));
    return [...(isAdded(call.range.source) ? [module.directory] : []), ...own.map(({ filename }) => dirname(filename))];
  });
}

/** The names by which a module's expressions refer to its variables, locals and aliased providers. */
function namesOf(module: Module): Set<string> {
  return new Set([
    ...[...module.variables.keys()].map((name) => `var.${name}`),
    ...[...module.locals.keys()].map((name) => `local.${name}`),
    ...[...module.providerConfigurations.keys()].filter((address) => address.includes(".")),
  ]);
}

/** The names that a unit's generated files declare. */
function generatedNames({ files, loader }: Reader, unit: Unit): string[] {
  const root = loader.root(unit.evaluation.directory);
  const { directory, overlay } = assemble(root);
  const [alone, whole] = [
    readModule(files, directory, root.engine),
    readModule(files, directory, root.engine, overlay),
  ];
  if (alone instanceof FileProblem || whole instanceof FileProblem) return [];
  const own = namesOf(alone);
  return [...namesOf(whole)].filter((name) => !own.has(name));
}

/**
 * The modules beside units' sources that no unit uses now, but that were written for one: they refer to something that
 * only generated files declare. Alone they are neither roots nor valid.
 */
function unusedModules(reader: Reader, sources: ReadonlyMap<string, Unit>): string[] {
  const { files, loader } = reader;
  const unitByShelf = new Map([...sources].map(([source, unit]) => [dirname(source), unit]));
  return [...unitByShelf].flatMap(([shelf, unit]) => {
    const folders = files.listOrEmpty(shelf).filter(({ kind }) => kind === "directory");
    const others = folders.map(({ name }) => childPath(shelf, name)).filter((folder) => !sources.has(folder));
    const modules = others.filter((folder) => files.namesIn(folder).some(isConfigurationFile));
    const generated = new Set(modules.length > 0 ? generatedNames(reader, unit) : []);
    if (generated.size === 0) return [];
    return modules.filter((folder) => {
      const module = loader.loadModule(folder);
      const declared = namesOf(module);
      const mentioned = module.files.flatMap(({ source }) => source.text.match(/(?<![\w.-])[\w-]+\.[\w-]+/g) ?? []);
      const takesAliases = module.files.some(({ source }) => source.text.includes("configuration_aliases"));
      return !takesAliases && mentioned.some((name) => generated.has(name) && !declared.has(name));
    });
  });
}
