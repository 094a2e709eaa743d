import { join } from "node:path";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { EngineName } from "../../engines/engines.js";
import type { Value } from "../../hcl/values/value.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { Problem } from "../../util/problem.js";
import { type FindRemote, type RemoteRequest, ROOT_SOURCE_KEY } from "../remote-modules.js";
import type { WorkingFolder } from "../working-folder.js";
import { backendOf } from "./backend.js";
import { origins } from "./evaluation.js";
import { unknownWarning } from "./explain.js";
import { Generator } from "./generate.js";
import { runsInPlace } from "./older-releases.js";
import { UnitOverlay } from "./overlay.js";
import { rangeOf } from "./read-configuration.js";
import { textIn } from "./settings.js";
import { isLocalPath, localFolders, parseRemotePackage } from "./source.js";
import type { Unit } from "./unit.js";
import { UnitVariables } from "./variables.js";

/** Where a unit's source was found. Without a `directory`, `gaps` says why not. */
interface Found {
  readonly top?: string | undefined;
  readonly directory?: string;
  readonly source?: WorkingFolder["source"];
  readonly gaps?: readonly Diagnostic[];
  /** The folder that was looked for in vain. */
  readonly missing?: string;
  /** True if too little of the source is known to ask for it, but enough to tell that it is no folder here. */
  readonly isRemote?: boolean;
}

/** Lays together what Terragrunt would: the source, then the unit's own files, then the generated ones. */
export function assembleUnit(unit: Unit, engine: EngineName, find: FindRemote): WorkingFolder {
  const { evaluation, configuration, stored, place } = unit;
  const { reader } = evaluation;
  const { top, directory = stored, source, gaps = [], missing, isRemote } = findSource(unit, engine, find);
  const [include, exclude] = [
    configuration.copyPatterns("include_in_copy"),
    configuration.copyPatterns("exclude_from_copy"),
  ];
  const rules = { include: patternsIn(include), exclude: patternsIn(exclude) };
  const overlay = new UnitOverlay(reader.files, stored, directory, source ? undefined : top, rules);
  overlay.mayGainFiles = configuration.blocks("terraform", "before_hook").entries.size > 0;
  for (const gap of gaps) overlay.addGap(gap);
  for (const pattern of exclude.filter((item) => textIn(item) === undefined))
    overlay.addGap(unknownWarning("This answer may count files that are not copied.", pattern, place));

  const generator = new Generator(reader, overlay, place);
  generator.generateAll(configuration);
  if (overlay.gapsIn(directory).length === 0 && !overlay.hasModule()) {
    const lack = directory === stored ? "no source" : "its source has none";
    overlay.addGap(diagnostic("terragrunt-missing-input", place, `The unit has no .tf files, and ${lack}.`));
  }
  const inputs = new UnitVariables(evaluation, overlay, place);
  if (generator.hasUnknownInputs) inputs.addUnknown();
  inputs.gather(configuration);

  return {
    directory,
    top,
    source,
    overlay,
    backend: backendOf(configuration.setting("remote_state")),
    defaults: inputs.defaults,
    environment: inputs.environment,
    variables: inputs.variables,
    hasUnknownInputs: inputs.hasUnknownInputs,
    reads: [...evaluation.reads, ...inputs.reads, ...(missing ? [missing] : [])],
    readsUnknown:
      evaluation.readsUnknown || inputs.readsUnknown || (gaps.length > 0 && !source && !missing && !isRemote),
    diagnostics: generator.diagnostics,
    complete: overlay.gapsIn(directory).length === 0,
  };
}

function patternsIn(values: readonly Value[]): string[] {
  return values.flatMap((pattern) => textIn(pattern)?.replace(/^\.\//, "") || []);
}

function startsAsRemote(value: Value): boolean {
  const expression = origins.get(value)?.expression;
  const first = expression?.kind === "template" ? expression.parts[0] : undefined;
  return first?.kind === "string" && /^(git::)?(https?:\/\/|ssh:\/\/|tfr:\/\/|git@|github\.com\/)/.test(first.value);
}

function findSource(unit: Unit, engine: EngineName, find: FindRemote): Found {
  const { evaluation, configuration, stored, place } = unit;
  const { files } = evaluation.reader;
  const value = configuration.setting("terraform", "source");
  const text = value ? textIn(value) : "";
  if (!value || text === "") return { top: runsInPlace(unit) ? undefined : stored, directory: stored };
  if (text === undefined) {
    const gaps = [unknownWarning("The unit's module is missing from this answer.", value, place)];
    return { gaps, isRemote: startsAsRemote(value) };
  }
  const range = rangeOf(value) ?? place;
  const refuse = (detail: string): Diagnostic[] => [diagnostic("terragrunt-invalid", range, detail)];

  if (isLocalPath(text)) {
    const folders = localFolders(evaluation, text);
    const [top, directory] = [files.realPath(folders.top), files.realPath(folders.directory)];
    if (typeof top === "string" && typeof directory === "string" && files.kind(directory) === "directory")
      return { top: isWithin(directory, top) ? top : undefined, directory };
    if (typeof top === "string" && files.kind(top) !== "directory")
      return { gaps: [diagnostic("terragrunt-unsupported", range, "This source is a file, and tftree unpacks none.")] };
    // A folder outside the repository is another checkout, which this machine need not have.
    const code = isWithin(folders.top, evaluation.confinement.top) ? "terragrunt-invalid" : "terragrunt-missing-input";
    const detail = `There is no folder ${displayPath(folders.directory)}.`;
    return { gaps: [diagnostic(code, range, detail)], missing: folders.directory };
  }

  const remote = parseRemotePackage(text, engine, evaluation.directory);
  if (remote instanceof Problem) return { gaps: [diagnostic("terragrunt-unsupported", range, remote.message)] };
  const request: RemoteRequest = {
    root: evaluation.directory,
    engine,
    key: ROOT_SOURCE_KEY,
    address: "source",
    source: remote.source,
    versionConstraints: remote.versionConstraints,
    range,
    sourceRange: range,
    versionRange: undefined,
  };
  const found = find(request);
  const asked = { request, subdirectory: remote.subdirectory };
  if ("status" in found) return { source: { ...asked, version: undefined }, gaps: found.diagnostics };
  const source = { ...asked, version: found.version };
  const top = files.realPath(found.packageDirectory ?? found.directory);
  const directory = files.realPath(join(found.directory, remote.subdirectory));
  if (typeof top === "string" && typeof directory === "string" && isWithin(directory, top))
    return { top, directory, source };
  return { source, gaps: refuse(`The source has no folder ${JSON.stringify(remote.subdirectory)}.`) };
}
