import { dirname } from "node:path";
import { subjectOf } from "../../config/blocks/subject.js";
import { isConfigurationFile, isHidden } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import { partNamed } from "../../config/walk/parts.js";
import { walkModule } from "../../config/walk/walk-module.js";
import { type Range, type Source, textOf } from "../../diagnostics/source.js";
import { ENGINES } from "../../engines/engines.js";
import { memoize } from "../../util/memoize.js";
import { childPath, isWithin } from "../../util/paths.js";
import type { DirectoryEntry } from "../files/file-system.js";
import { loadRoot } from "../read-root.js";
import type { TerragruntReader } from "./reader.js";
import type { Unit } from "./unit.js";

/** The module folders that belong to units, and so are neither roots nor valid alone. */
export function modulesOfUnits(reader: TerragruntReader, units: readonly Unit[]): string[] {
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
function mayAddCalls({ files }: TerragruntReader, unit: Unit): boolean {
  const isModulePart = ({ name, kind }: DirectoryEntry): boolean =>
    kind === "directory" ? !isHidden(name) : isConfigurationFile(name);
  if (files.listOrEmpty(unit.stored).some(isModulePart) && unit.localSource !== undefined) return true;
  return unit.mentions(MAY_ADD_CODE) && generates(unit, /\bmodule\b/);
}

/**
 * A prefilter for units that may take in .tf files or generate a call. It fits the name of such a file unless that is
 * generated, and any `contents` that is not written out.
 */
export const MAY_ADD_CODE =
  /\$\{\w*file\(|\bmodule\s+\\?"|\.(?:tf|tofu)\b(?<!path\s*=\s*"[^"\n]*)|\bcontents"?\s*[=:]\s*(?:[^\s<"]|"\$\{)/;

/** Whether the text of one of the unit's `generate` blocks matches. */
export function generates(unit: Unit, pattern: RegExp): boolean {
  return [...unit.whole().configuration.blocks("generate").entries.values()].some((block) => {
    const contents = block.get("contents");
    return contents !== undefined && pattern.test(contents.text() ?? textOf(contents.origin));
  });
}

/** The folders that the unit's own and generated files bring into its tree. */
function addedModules({ loader }: TerragruntReader, { evaluation, stored }: Unit): string[] {
  const isAdded = ({ filename, pieces }: Source): boolean => pieces !== undefined || isWithin(filename, stored);
  return [...loadRoot(loader.root(evaluation.directory)).config].flatMap(({ call, source, module }) => {
    if (!call || source?.kind !== "local") return [];
    const own = module.files.map((file) => file.source).filter(({ filename }) => isWithin(filename, stored));
    return [...(isAdded(call.range.source) ? [module.directory] : []), ...own.map(({ filename }) => dirname(filename))];
  });
}

/** The declaration of `var.name`, `local.name`, a call, a resource or an aliased provider. */
function declarationOf(module: Module, address: string): Range | undefined {
  return (partNamed(module, address)?.declaration ?? module.providerConfigurations.get(address))?.range;
}

/** What a module refers to and does not declare, each with one such place. */
export function undeclaredNames(module: Module): Map<string, Range> {
  const used = new Map<string, Range>();
  walkModule(module, {
    reference(reference) {
      const subject = subjectOf(reference, { engine: ENGINES[module.engine] });
      if (subject && ["var", "local", "module", "resource"].includes(subject.kind))
        used.set(subject.address, reference);
    },
    attribute({ name, expression }, blocks) {
      if (blocks.length !== 1 || (name !== "provider" && name !== "providers")) return;
      for (const node of expression.kind === "object" ? expression.items.map(({ value }) => value) : [expression])
        if (/^[\w-]+\.[\w-]+$/.test(textOf(node))) used.set(textOf(node), node);
    },
  });
  for (const { aliases } of module.requiredProviders.values())
    for (const alias of aliases) used.delete(`${alias.name}.${alias.alias}`);
  return new Map([...used].filter(([address]) => !declarationOf(module, address)));
}

/**
 * The modules beside units' sources that no unit uses now, but that were written for one: they refer to something that
 * only generated files declare. Alone they are neither roots nor valid.
 */
function unusedModules(reader: TerragruntReader, sources: ReadonlyMap<string, Unit>): string[] {
  const { files, loader } = reader;
  const unitByParent = new Map([...sources].map(([source, unit]) => [dirname(source), unit]));
  return [...unitByParent].flatMap(([parent, unit]) => {
    const folders = files.listOrEmpty(parent).filter(({ kind }) => kind === "directory");
    const others = folders.map(({ name }) => childPath(parent, name)).filter((folder) => !sources.has(folder));
    const modules = others.filter((folder) => files.namesIn(folder).some(isConfigurationFile));
    const whole = memoize(({ evaluation }: Unit) => loader.loadModule(evaluation.directory));
    const isGenerated = (address: string): boolean => declarationOf(whole(unit), address)?.source.pieces !== undefined;
    const mayDeclare = unit.mentions(MAY_ADD_CODE) || unit.mentions(/contents.*\b(variable|locals|alias)\b/s);
    return mayDeclare
      ? modules.filter((folder) => [...undeclaredNames(loader.loadModule(folder)).keys()].some(isGenerated))
      : [];
  });
}
