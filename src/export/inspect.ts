import { maskSource } from "../addresses/module-source.js";
import type { LocalProviderAddress } from "../addresses/provider.js";
import type { ModuleCall } from "../config/blocks/module-call.js";
import type { Output } from "../config/blocks/named-values.js";
import type { Resource } from "../config/blocks/resource.js";
import type { Variable } from "../config/blocks/variable.js";
import type { WrittenConstraints } from "../config/blocks/version-constraint.js";
import type { Module } from "../config/module.js";
import { type Diagnostic, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import { type Range, type Source, textOf } from "../diagnostics/source.js";
import { evaluate } from "../hcl/evaluation/evaluate.js";
import type { Attribute } from "../hcl/syntax.js";
import { convert } from "../hcl/values/convert.js";
import { STRING } from "../hcl/values/type.js";
import { NULL } from "../hcl/values/value.js";
import type { LoadedRoot } from "../load/root.js";
import { compareText } from "../util/collections.js";
import { memoize } from "../util/memoize.js";
import { displayPath } from "../util/paths.js";
import type { InspectedModule } from "./inspect-types.js";
import { array, dictionary, ifFilled, ifSet, type Members, record } from "./json-text.js";
import { isSecret, masked, maskedText, maskedType } from "./secrets.js";

/** What `terraform-config-inspect --json` prints for a folder. Paths are relative to the working directory. */
export function exportInspect(folder: LoadedRoot | Module): InspectedModule {
  return JSON.parse(inspectText("config" in folder ? folder.config.module : folder));
}

export function inspectText(module: Module): string {
  const nameOf = memoize(({ filename }: Source) => JSON.stringify(displayPath(filename)));
  const position = ({ source, start }: Range): string =>
    record({ filename: nameOf(source), line: String(source.position(start).line) });
  const declarations = <T extends { name: string; range: Range }>(
    items: Iterable<readonly [string, T]>,
    own: (item: T) => Members,
  ): string => dictionary(items, (item) => record({ name: ifSet(item.name), ...own(item), pos: position(item.range) }));
  const diagnosticText = ({ severity, summary, detail, range }: Diagnostic): string =>
    record({
      severity: ifSet(severity),
      summary: ifSet(summary),
      detail: ifSet(detail),
      pos: range && position(range),
    });

  // The format has no place for ephemeral resources, nor for the data sources inside checks.
  const inChecks = new Set(Array.from(module.checks.values(), ({ data }) => data?.address));
  const resources = [...module.resources].filter(
    ([address, { mode }]) => mode !== "ephemeral" && !inChecks.has(address),
  );
  const ofMode = (wanted: string) => resources.filter(([, { mode }]) => mode === wanted);
  // Most warnings are about old spellings, which that program takes in silence.
  const errors = tidyDiagnostics(module.diagnostics.filter(({ severity }) => severity === "error"));
  return record({
    path: ifSet(displayPath(module.directory)),
    variables: declarations(module.variables, variableMembers),
    outputs: declarations(module.outputs, described),
    required_core: constraintsText(module.requiredVersions),
    required_providers: requirementsText(module, resources),
    provider_configs: ifFilled(dictionary(module.providerConfigurations, providerText)),
    managed_resources: declarations(ofMode("managed"), resourceMembers),
    data_resources: declarations(ofMode("data"), resourceMembers),
    module_calls: declarations(module.calls, callMembers),
    diagnostics: ifFilled(array(errors.map(diagnosticText))),
  });
}

function described({ description, sensitive, deprecated }: Output | Variable): Members {
  return { description: ifSet(description), sensitive: ifSet(sensitive), deprecated: ifSet(deprecated) };
}

/** The type is as written, and the default is not converted to it. */
function variableMembers(variable: Variable): Members {
  const argument = (wanted: string) => variable.block.body.attributes.find(({ name }) => name === wanted)?.expression;
  const [type, given] = [argument("type"), argument("default")];
  const written = type && (type.kind === "string" || type.kind === "json-string" ? type.value : textOf(type));
  return {
    type: ifSet(written && isSecret(variable) ? maskedType(written) : written),
    default: maskedText(given ? evaluate(given) : NULL, isSecret(variable) && masked),
    required: String(!given),
    ...described(variable),
  };
}

function providerText({ name, alias }: LocalProviderAddress): string {
  return record({ name: JSON.stringify(name), alias: ifSet(alias) });
}

function resourceMembers({ mode, type, providerName, providerReference }: Resource): Members {
  const provider = providerText({ name: providerName, alias: providerReference?.alias });
  return { mode: ifSet(mode), type: ifSet(type), provider };
}

/** A constant's value. What is computed depends on the caller, so it is given as written. */
function stringOrSource(attribute: Attribute | undefined): string {
  if (!attribute) return "";
  const converted = convert(evaluate(attribute.expression), STRING);
  const value = "value" in converted ? converted.value : undefined;
  if (value?.kind === "null") return "";
  return value?.kind === "string" ? value.value : textOf(attribute.expression);
}

function callMembers({ source, version }: ModuleCall): Members {
  return { source: JSON.stringify(maskSource(stringOrSource(source))), version: ifSet(stringOrSource(version)) };
}

/** As written, in the order of the files. */
function constraintsText(written: readonly WrittenConstraints[]): string | undefined {
  const sorted = written.toSorted(
    ({ range: a }, { range: b }) => compareText(a.source.filename, b.source.filename) || a.start - b.start,
  );
  return ifFilled(JSON.stringify(sorted.map(({ constraints }) => constraints.text)));
}

/** Every local name that is declared, configured or used. */
function requirementsText(module: Module, resources: readonly [string, Resource][]): string {
  const versions = new Map<string, WrittenConstraints[]>(resources.map(([, { providerName }]) => [providerName, []]));
  for (const { name, version } of [...module.requiredProviders.values(), ...module.providerConfigurations.values()]) {
    versions.set(name, (versions.get(name) ?? []).concat(version ?? []));
  }
  const entries = Array.from(versions, ([name, written]) => {
    const { source, aliases = [] } = module.requiredProviders.get(name) ?? {};
    const text = record({
      source: ifSet(source),
      version_constraints: constraintsText(written),
      aliases: ifFilled(array(aliases.map(providerText))),
    });
    return [name, text] as const;
  });
  return dictionary(entries, String);
}
