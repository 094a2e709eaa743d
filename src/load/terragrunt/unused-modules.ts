import { dirname } from "node:path";
import { isConfigurationFile } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import { childPath } from "../../util/paths.js";
import { FileProblem } from "../files.js";
import { readModule } from "../folder-reader.js";
import { assemble } from "../read-root.js";
import type { Reader } from "./reader.js";
import type { Unit } from "./unit.js";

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
export function unusedModules(reader: Reader, sources: ReadonlyMap<string, Unit>): string[] {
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
