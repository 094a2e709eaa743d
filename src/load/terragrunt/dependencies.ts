import { dirname, resolve } from "node:path";
import { isHidden } from "../../config/file-names.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { textParts } from "../../hcl/values/text.js";
import { stringValue, type Value } from "../../hcl/values/value.js";
import { isWithin } from "../../util/paths.js";
import { STACK_FILE, UNIT_FILES } from "../files/folder-kinds.js";
import { Globs } from "../project/globs.js";
import type { Dependency } from "../root.js";
import { type Configuration, fetchesOutputs } from "./configuration.js";
import type { Evaluation } from "./evaluation.js";
import { FileScope } from "./file-scope.js";
import { Setting } from "./settings.js";

const EDGE_IS_MISSING = "A unit that this one comes after is missing from this answer.";

/** A unit that another comes after. */
export interface UnitDependency extends Dependency {
  /** False if it may be turned off, or comes from a file that is only read. Terragrunt then may not see a cycle. */
  readonly isCertain: boolean;
}

/** The units that one comes after, by its `dependency` and `dependencies` blocks and those of the files that it reads. */
export class Dependencies {
  readonly after: UnitDependency[] = [];
  /** Why `after` may lack a unit. */
  readonly gaps: Diagnostic[] = [];

  constructor(
    private readonly evaluation: Evaluation,
    configuration: Configuration,
  ) {
    const { entries, unknown } = configuration.blocks("dependency");
    if (unknown) this.leaveOut(unknown);
    for (const block of entries.values()) {
      const [enabled, isEnabled] = [block.get("enabled"), block.flag("enabled", true)];
      if (enabled && isEnabled === undefined) this.leaveOut(enabled);
      if (!block.get("config_path"))
        evaluation.report("missing-argument", block.range, 'This block needs "config_path".');
      // To come after a unit that may not be needed does no harm.
      if (isEnabled !== false) this.add(block.get("config_path"), isEnabled ? "unit" : "nothing");
    }
    for (const path of configuration.dependencyPaths) this.add(path, "folder");
    for (const block of blocksOfFilesRead(evaluation)) this.add(block.get("config_path"), "nothing");
  }

  /**
   * Adds the units that other features or environment variables would name, given an evaluation in which those are
   * unknown. So `"../../${get_env("STAGE", "dev")}/net"` comes after the `net` of every stage.
   */
  addAlternatives(anyRun: Evaluation, configuration: Configuration): void {
    const { entries, unknown } = configuration.blocks("dependency");
    if (unknown) this.leaveOut(unknown);
    const own = [...entries.values()];
    const blocks = [...own.filter((block) => block.flag("enabled", true) !== false), ...blocksOfFilesRead(anyRun)];
    const paths = [...blocks.flatMap((block) => block.get("config_path") ?? []), ...configuration.dependencyPaths];
    for (const path of paths) {
      const found = path.alternatives().map((text) => pathsFitting(path, text));
      const isOpen = found.length === 0 || found.some((fitting) => fitting.length === 0);
      if (path.isUnknown && isOpen) this.leaveOut(path);
      for (const other of found.flat()) {
        const target = targetOf(other)?.directory;
        if (!this.after.some(({ directory }) => directory === target)) this.add(other, "nothing");
      }
    }
  }

  private add(path: Setting | undefined, mustFind: "unit" | "folder" | "nothing"): void {
    if (!path) return;
    const { evaluation } = this;
    const { files, stacks } = evaluation.reader;
    const target = targetOf(path);
    if (!target) {
      this.leaveOut(path);
      return;
    }
    const { directory, kind } = target;
    const { range } = path;
    const isCertain = mustFind !== "nothing";
    if (kind) {
      for (const unit of kind === "stack" ? stacks.unitsOf(directory) : [directory])
        this.after.push({ directory: unit, range, isCertain });
      if (kind === "stack") this.gaps.push(...stacks.treeOf(directory).flatMap(({ diagnostics }) => diagnostics));
      return;
    }
    const isFolder = files.kind(stacks.locate(directory)) === "directory" || stacks.leadsToComponent(directory);
    if (!isCertain || (mustFind === "folder" && isFolder)) return;
    // A unit that lacks its other inputs is often a template, whose paths hold only where it is included.
    for (const file of evaluation.files) file.evaluateEach();
    const isDoubtful =
      stacks.mayGenerate(directory) || evaluation.lacksInput || !isWithin(directory, evaluation.repository.top);
    const detail = `There is no unit in ${evaluation.show(directory)}.`;
    const found = diagnostic(isDoubtful ? "terragrunt-missing-input" : "terragrunt-invalid", range, detail);
    evaluation.diagnostics.push(found);
    this.gaps.push(found);
  }

  private leaveOut(setting: Setting): void {
    this.gaps.push(setting.unknownWarning(EDGE_IS_MISSING));
  }
}

function blocksOfFilesRead({ configurations }: Evaluation): Setting[] {
  return [...configurations.values()]
    .flatMap((read) => [...read.blocks("dependency").entries.values()])
    .filter((block) => fetchesOutputs(block) !== false);
}

/** A path in an `autoinclude` block starts at the unit that gets the block. */
function startOf(file: FileScope): string {
  return file.place.outer ? file.evaluation.directory : file.base;
}

/** The paths of the units that a text may name, where each unknown part is any name. None if that says too little. */
function pathsFitting({ file, path }: Setting, text: Value): Setting[] {
  if (!(file instanceof FileScope) || text.sensitive || (text.kind !== "string" && text.kind !== "unknown")) return [];
  const { reader, repository, directory } = file.evaluation;
  const glob = textParts(text)
    .map((part) => (typeof part === "string" ? part : "*"))
    .join("");
  if (glob.startsWith("*")) return [];
  const inFolder = (folder: string, name: string): string[] => {
    if (!name.includes("*")) return [resolve(folder, name)];
    const entries = isWithin(folder, repository.top) ? reader.files.listOrEmpty(folder) : [];
    const globs = new Globs(folder, [name]);
    return entries.flatMap(({ name }) => (isHidden(name) ? [] : resolve(folder, name))).filter((to) => globs.fits(to));
  };
  let folders = [resolve(startOf(file), glob.startsWith("/") ? "/" : ".")];
  for (const name of glob.split("/")) folders = folders.flatMap((folder) => inFolder(folder, name));
  // `"../${name}"` fits all the unit's neighbours, also those that come after it.
  if (folders.includes(directory)) return [];
  return folders.map((to) => new Setting(stringValue(to), file, path)).filter((other) => targetOf(other)?.kind);
}

/** The folder that the path of a dependency names, and what is there. Nothing if the path is unknown. */
export function targetOf(
  path: Setting | undefined,
): { directory: string; kind: "unit" | "stack" | undefined } | undefined {
  const [file, text] = [path?.file, path?.text()];
  if (text === undefined || !(file instanceof FileScope)) return undefined;
  const { evaluation } = file;
  const { files } = evaluation.reader;
  const named = resolve(startOf(file), text);
  const folder = files.kind(evaluation.reader.stacks.locate(named)) === "file" ? dirname(named) : named;
  const isGenerated = evaluation.reader.stacks.componentAround(folder) !== undefined;
  const directory = isGenerated ? folder : files.physicalPath(folder);
  const names = files.namesIn(isGenerated ? evaluation.reader.stacks.locate(directory) : directory);
  if (names.includes(STACK_FILE)) return { directory, kind: "stack" };
  return { directory, kind: folder !== named || names.some((name) => UNIT_FILES.includes(name)) ? "unit" : undefined };
}
