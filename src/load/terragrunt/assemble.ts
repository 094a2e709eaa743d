import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { textOf } from "../../diagnostics/source.js";
import type { EngineName } from "../../engines/engines.js";
import { objectValue } from "../../hcl/values/value.js";
import { quotingOnly } from "../../util/wording.js";
import { FileProblem } from "../files/files.js";
import { readModule } from "../modules/folder-reader.js";
import type { FindRemote } from "../modules/remote-modules.js";
import type { CommandLine, WorkingFolder } from "../working-folder.js";
import { Generator } from "./generate.js";
import { UnitOverlay } from "./overlay.js";
import type { Setting } from "./settings.js";
import { findSource } from "./source.js";
import type { Unit } from "./unit.js";
import { undeclaredNames } from "./unit-modules.js";
import { UnitVariables } from "./variables.js";

/** The programs that hooks often start, and that write no file. */
const ONLY_READ = ["echo", "printf", "true", "tflint", "tfsec", "checkov", "trivy", "cat", "grep", "ls", "test", "["];
/** These leave the meaning of a file that they are given as it is. */
const KEEP_MEANING = [...ONLY_READ, "terraform", "tofu", "terraform-docs"];
const CONFIGURATION_FILE = /\.(?:tf|tofu)(?:\.json)?(?![\w./-])/;

/** Lays together what Terragrunt would: the source, then the unit's own files, then the generated ones. */
export function assembleUnit(unit: Unit, engine: EngineName, find: FindRemote): WorkingFolder {
  return quotingOnly(unit.evaluation.mayQuote, () => assemble(unit, engine, find));
}

function assemble(unit: Unit, engine: EngineName, find: FindRemote): WorkingFolder {
  const { evaluation, configuration, stored, place } = unit;
  const { reader } = evaluation;
  const { top, directory = stored, source, gaps = [], missing } = findSource(unit, engine, find);
  const exclude = configuration.copyPatterns("exclude_from_copy");
  const rules = { include: patternsIn(configuration.copyPatterns("include_in_copy")), exclude: patternsIn(exclude) };
  const overlay = new UnitOverlay(reader.files, stored, directory, source ? undefined : top, rules);
  const { hooks } = configuration;
  const writingHook = hooks.find(mayWriteFirst);
  overlay.mayGainFiles = writingHook !== undefined;
  for (const gap of gaps) overlay.addGap(gap);
  for (const pattern of exclude.filter((item) => item.text() === undefined))
    overlay.addGap(pattern.unknownWarning("This answer may count files that are not copied."));

  const generator = new Generator(evaluation, overlay);
  generator.generateAll(configuration);
  if (overlay.gapsIn(directory).length === 0 && !overlay.hasModule()) {
    const lack = directory === stored ? "no source" : "its source has none";
    overlay.addGap(diagnostic("terragrunt-missing-input", place, `The unit has no .tf files, and ${lack}.`));
  }
  for (const { range } of hooks.filter((hook) => mayWriteFirst(hook) && writesConfiguration(hook))) {
    const detail = "What this hook writes to the module's files is missing from this answer. tftree runs no hooks.";
    overlay.addGap(diagnostic("terragrunt-unknown-value", range, detail));
  }
  if (writingHook) noteNamesFromHook(unit, writingHook, overlay, engine);
  const inputs = new UnitVariables(unit, overlay);
  if (generator.hasUnknownInputs) inputs.addUnknown();
  inputs.gather();

  const reads = new Set([...evaluation.reads, ...inputs.reads, ...(missing ? [missing] : [])]);
  const stackReads = unit.stacks.flatMap((stack) => [...stack.evaluation.reads]).filter((path) => !reads.has(path));
  const later = evaluation.diagnostics.slice(unit.diagnostics.length);
  return {
    directory,
    top,
    call: unit.source?.range,
    source,
    overlay,
    backend: backendOf(configuration.setting("remote_state")),
    defaults: inputs.defaults,
    environment: inputs.environment,
    variables: inputs.variables,
    hasUnknownInputs: inputs.hasUnknownInputs,
    reads: [...reads, ...stackReads],
    stackReads,
    commands: [...evaluation.commands, ...hooks.flatMap(commandOf)],
    diagnostics: [...later, ...generator.diagnostics, ...inputs.diagnostics],
    complete: isComplete(later) && overlay.gapsIn(directory).length === 0,
  };
}

/** What a missing file would have given is unknown, and whatever needs that value says so itself. */
export function isComplete(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.every(({ code }) => code === "terragrunt-missing-input");
}

/** Where `remote_state` keeps the state, whether it generates a block or passes options to `init`. */
function backendOf(remoteState: Setting | undefined): WorkingFolder["backend"] {
  const type = remoteState?.text("backend");
  return type === undefined ? undefined : { type, config: remoteState?.get("config")?.value ?? objectValue([]) };
}

function patternsIn(patterns: readonly Setting[]): string[] {
  return patterns.flatMap((pattern) => pattern.text()?.replace(/^\.\//, "") || []);
}

function commandOf(hook: Setting): CommandLine[] {
  const execute = hook.get("execute");
  return execute ? [{ words: execute.value, directory: hook.get("working_dir")?.value, range: execute.range }] : [];
}

/** Whether a hook runs before the engine plans, and starts a program that may write files. */
function mayWriteFirst(hook: Setting): boolean {
  const earlier = ["init", "init-from-module", "terragrunt-read-config", undefined];
  const steps = hook.path[1] === "before_hook" ? [...earlier, "plan", "validate"] : earlier;
  const [program] = hook.items("execute");
  if (hook.path[1] === "error_hook" || hook.flag("if", true) === false) return false;
  return (
    hook.items("commands").some((step) => steps.includes(step.text())) && !ONLY_READ.includes(program?.text() ?? "")
  );
}

/** Whether a hook sends output to a configuration file, or names one to a program that may write it, as `cp ../a.tf .` does. */
function writesConfiguration(hook: Setting): boolean {
  const words = hook.items("execute").map((word) => word.text() ?? textOf(word.origin));
  const commands = words
    .join(" ")
    .replace(/^\S*sh(?: -\w+)+ /, "")
    .split(/[;&|\n]/);
  return commands.some((command) => {
    const [program = ""] = command.trim().split(" ");
    const mayBeWritten = KEEP_MEANING.includes(program) ? command.replace(/^[^>]*/, "") : command;
    return CONFIGURATION_FILE.test(mayBeWritten);
  });
}

/** A name that the module lacks is no error if a hook may write the file that declares it. */
function noteNamesFromHook({ evaluation }: Unit, hook: Setting, overlay: UnitOverlay, engine: EngineName): void {
  const module = readModule(evaluation.reader.files, overlay.directory, engine, overlay);
  if (module instanceof FileProblem || !module.complete) return;
  const related = [{ message: "This hook runs first", range: hook.range }];
  for (const [address, range] of undeclaredNames(module)) {
    const detail = `Nothing declares ${address}, unless a hook writes a file that does. tftree runs no hooks.`;
    overlay.addGap(diagnostic("terragrunt-unknown-value", range, detail, related));
  }
}
