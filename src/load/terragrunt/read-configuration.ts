import { basename, dirname } from "node:path";
import { type Range, Source } from "../../diagnostics/source.js";
import { UNKNOWN } from "../../hcl/values/value.js";
import { childPath, displayPath } from "../../util/paths.js";
import { listOf, quote } from "../../util/wording.js";
import { FileProblem } from "../files/files.js";
import { isTerragruntFile, STACK_FILE, UNIT_FILES } from "../files/folder-kinds.js";
import { type Section, STACK, sectionsIn, UNIQUE_LABELS } from "./config-file.js";
import { Configuration, type Layer } from "./configuration.js";
import type { Evaluation } from "./evaluation.js";
import { type FilePlace, FileScope, type Include } from "./file-scope.js";
import { Setting, type UnreadFile } from "./settings.js";

const MERGE_STRATEGIES = ["shallow", "deep", "no_merge"];
const UNIT_AUTOINCLUDE = "terragrunt.autoinclude.hcl";
const STACK_AUTOINCLUDE = "terragrunt.autoinclude.stack.hcl";

/** The unit's file in a folder, if it has one. */
export function unitFileIn(evaluation: Evaluation, folder: string): string | undefined {
  return UNIT_FILES.map((name) => childPath(folder, name)).find((path) => evaluation.kind(path) === "file");
}

/** Opens a file that exists, with all that is merged into it. Only its `include` blocks are evaluated yet. */
export function readConfiguration(evaluation: Evaluation, path: string): Configuration {
  const isStack = [STACK_FILE, STACK_AUTOINCLUDE].includes(basename(path));
  const own = open(evaluation, path, isStack, { folder: dirname(path) });
  if (!(own instanceof FileScope)) return new Configuration([layerOf(own)]);
  const includes = own.config.includes.map((section) => openInclude(own, section));
  own.includes = includes;
  const included = includes.filter(({ strategy }) => strategy !== "no_merge").reverse();
  const layers = [layerOf(own), ...included.map(({ file, strategy }) => layerOf(file, strategy === "deep"))];
  checkLabels(evaluation, layers);
  const autoinclude = isTerragruntFile(basename(path)) ? openAutoinclude(own, isStack) : undefined;
  if (autoinclude) layers.unshift(layerOf(autoinclude));
  own.isOverridden = autoinclude !== undefined;
  const configuration = new Configuration(layers, own);
  for (const { top } of layers) if (top.file instanceof FileScope) top.file.merged = configuration;
  evaluation.configuration ??= configuration;
  return configuration;
}

function layerOf(file: FileScope | UnreadFile, isDeep = false): Layer {
  return { top: file instanceof FileScope ? file.top : new Setting(UNKNOWN, file), isDeep };
}

/** `namedAt` is where a file that cannot be read is shown. */
function open(
  evaluation: Evaluation,
  path: string,
  isStack: boolean,
  place: FilePlace,
  namedAt?: Range,
): FileScope | UnreadFile {
  const stored = evaluation.locate(path);
  const config = evaluation.reader.configFile(stored, isStack);
  const unread = (because: string): UnreadFile => ({
    because,
    range: namedAt ?? { source: new Source(stored, ""), start: 0, end: 0 },
  });
  if (config === "encrypted") return unread(`git-crypt has encrypted ${displayPath(stored)}.`);
  const diagnostics = config instanceof FileProblem ? [config.toDiagnostic()] : config.diagnostics;
  for (const found of diagnostics) evaluation.diagnostics.push(found);
  // What is left of a file with a syntax error would only give further errors.
  const isBroken = config instanceof FileProblem || diagnostics.some(({ code }) => code === "syntax-error");
  return isBroken ? unread(`${displayPath(stored)} could not be read.`) : new FileScope(evaluation, config, place);
}

interface OpenedInclude extends Include {
  readonly strategy: string;
  readonly file: FileScope | UnreadFile;
}

function openInclude(own: FileScope, section: Section): OpenedInclude {
  const { evaluation } = own;
  const { label, header } = section;
  const block = new Setting(own.valueOf(section), own, ["include", label]);
  const strategy = block.text("merge_strategy") ?? "shallow";
  if (!MERGE_STRATEGIES.includes(strategy))
    evaluation.report("terragrunt-invalid", header, `The merge_strategy must be ${listOf(MERGE_STRATEGIES)}.`);
  const [written, text] = [block.get("path"), block.text("path")];
  if (!written) evaluation.report("missing-argument", header, 'This block needs "path".');
  const range = written?.range ?? header;
  const path = text === undefined ? undefined : own.resolve(text);
  const file = path ? openIncluded(own, path, range) : { range, because: written ?? "It has no path." };
  const alone = file instanceof FileScope ? file.merged : new Configuration([layerOf(file)]);
  return { label, strategy, path, file, exposed: block.flag("expose", false) === false ? undefined : alone };
}

export function openIncluded(own: FileScope, path: string, range: Range): FileScope | UnreadFile {
  const { evaluation, folder } = own;
  evaluation.included.push(evaluation.locate(path));
  const kind = evaluation.kind(path);
  if (typeof kind === "object") return { range, because: `It was not read: ${kind.refused}.` };
  if (kind !== "file") {
    evaluation.report("terragrunt-invalid", range, `There is no file ${evaluation.show(path)}.`);
    return { range, because: "It does not exist." };
  }
  const withheld = evaluation.withheld(path, "hcl");
  if (withheld) return { range, because: withheld.message };
  // What a stack includes is evaluated as if it stood in the stack's own file.
  const isStack = own.config.top.shape === STACK;
  const place = isStack ? { folder, outer: own } : { folder: dirname(path), includedFrom: folder };
  const file = open(evaluation, path, isStack, place, range);
  if (!(file instanceof FileScope)) return file;
  const advice = `An included file cannot include another. Include both in the ${isStack ? "stack" : "unit"}.`;
  for (const { header } of file.config.includes) evaluation.report("terragrunt-invalid", header, advice);
  const [local] = isStack ? file.config.locals.values() : [];
  if (local)
    evaluation.report("terragrunt-invalid", local.nameRange, "A file that a stack includes cannot have locals.");
  return file;
}

/** The `autoinclude` block that a stack gives this folder, or else the file that such a block generates. */
function openAutoinclude(own: FileScope, isStack: boolean): FileScope | UnreadFile | undefined {
  const { evaluation, folder } = own;
  const component = evaluation.componentAt(folder);
  const block = component && evaluation.reader.stacks.blockOf(component, evaluation.assumptions);
  if (block?.file instanceof FileScope) {
    const outer = block.file;
    const [top] = sectionsIn(outer.placeOf(block.path).section, "autoinclude");
    const config = top && { top, includes: [], locals: new Map(), diagnostics: [] };
    if (config) return new FileScope(evaluation, config, { folder: outer.folder, outer });
  }
  const path = evaluation.fileIn(folder, [isStack ? STACK_AUTOINCLUDE : UNIT_AUTOINCLUDE]);
  return path ? open(evaluation, path, isStack, { folder, outer: isStack ? own : undefined }) : undefined;
}

function checkLabels(evaluation: Evaluation, layers: readonly Layer[]): void {
  for (const type of UNIQUE_LABELS) {
    const setters = layers.filter(
      ({ top: { file } }) => file instanceof FileScope && file.config.top.members.has(type),
    );
    const above = new Map<string, Setting>();
    for (const { top, isDeep } of setters.length > 1 ? setters : []) {
      for (const [name, block] of top.get(type)?.entries() ?? []) {
        const other = isDeep ? undefined : above.get(name);
        const advice = type === "generate" ? 'Rename one, or set merge_strategy = "deep".' : "Rename one.";
        const detail = `An included file also has a ${type} block named ${quote(name)}. ${advice}`;
        if (other) evaluation.report("terragrunt-invalid", other.range, detail);
        above.set(name, block);
      }
    }
  }
}
