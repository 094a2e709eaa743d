import { dirname } from "node:path";
import { isConfigurationFile, isHidden } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import { type Source, textOf } from "../../diagnostics/source.js";
import type { Attribute } from "../../hcl/syntax.js";
import { memoize } from "../../util/memoize.js";
import { childPath, isWithin } from "../../util/paths.js";
import type { DirectoryEntry } from "../file-system.js";
import { FileProblem } from "../files.js";
import { readModule } from "../folder-reader.js";
import { assemble, loadRoot } from "../read-root.js";
import type { ConfigFile } from "./config-file.js";
import type { Reader } from "./reader.js";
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
  const isModulePart = ({ name, kind }: DirectoryEntry): boolean =>
    kind === "directory" ? !isHidden(name) : isConfigurationFile(name);
  if (files.listOrEmpty(unit.stored).some(isModulePart) && unit.localSource !== undefined) return true;
  return mayGenerateAnything(unit) && generates(unit, /\bmodule\b/);
}

/** A prefilter. False if the unit generates only text that is written out in its files, and has no module call. */
export function mayGenerateAnything({ evaluation }: Unit): boolean {
  return evaluation.files.some(({ config }) => mayGenerateAnythingIn(config));
}

const mayGenerateAnythingIn = /* @__PURE__ */ memoize(({ top, locals }: ConfigFile): boolean => {
  const generate = top.members.get("generate");
  if (!generate || generate.attribute) return generate !== undefined;
  const contents = generate.sections.flatMap(({ members }) => members.get("contents")?.attribute ?? []);
  const isWrittenOut = ({ expression }: Attribute): boolean =>
    expression.kind === "string" || (expression.kind === "template" && !expression.passthrough);
  return (
    !contents.every(isWrittenOut) ||
    [...contents, ...locals.values()].some((written) => /\bmodule\b|file\(/.test(textOf(written)))
  );
});

/** Whether the text of one of the unit's `generate` blocks matches. */
export function generates(unit: Unit, pattern: RegExp): boolean {
  return [...unit.whole().configuration.blocks("generate").entries.values()].some((block) => {
    const contents = block.get("contents");
    return contents !== undefined && pattern.test(contents.text() ?? textOf(contents.origin));
  });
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
  const unitByParent = new Map([...sources].map(([source, unit]) => [dirname(source), unit]));
  return [...unitByParent].flatMap(([parent, unit]) => {
    const folders = files.listOrEmpty(parent).filter(({ kind }) => kind === "directory");
    const others = folders.map(({ name }) => childPath(parent, name)).filter((folder) => !sources.has(folder));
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
