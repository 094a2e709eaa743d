import { basename, join } from "node:path";
import type { RequiredProvider } from "../../config/blocks/required-providers.js";
import type { File } from "../../config/file.js";
import type { Module } from "../../config/module.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { Source, textOf } from "../../diagnostics/source.js";
import { type Edit, replaceText } from "../../hcl/edits/edit.js";
import { lineEndOf } from "../../hcl/edits/lines.js";
import { jsonValue, type NewBlock, stringLiteral } from "../../hcl/edits/new-text.js";
import { addAttributes, addBlock, setAttribute } from "../../hcl/edits/write.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { parseBody } from "../../hcl/parse-body.js";
import type { Block } from "../../hcl/syntax.js";
import type { Files } from "../../load/files.js";

/** What decides where new entries may go. */
export interface Destination {
  readonly files: Files;
  isAllowed(edit: Edit): boolean;
}

const VERSIONS_FILE = /^versions\.(tf|tofu)$/i;

/** The edits that give each local name of a module its source. */
export function declareProviders(
  module: Module,
  sources: ReadonlyMap<string, string>,
  destination: Destination,
): Edit[] {
  const edits: Edit[] = [];
  const newEntries = new Map<string, string>();
  for (const [name, source] of sources) {
    const entry = module.requiredProviders.get(name);
    // An entry over several lines is lined up with nothing, so its neighbours stay as they are.
    if (!entry) newEntries.set(name, `{\n  source = ${stringLiteral(source)}\n}`);
    else edits.push(addSource(entry, source));
  }
  if (newEntries.size === 0) return edits;
  const addition = addEntries(module, newEntries, destination);
  // Opening up a block on one line rewrites its entry, so that waits for the next pass.
  return edits.length > 0 && addition.start < addition.end ? edits : [...edits, addition];
}

function addSource({ attribute: { expression }, version }: RequiredProvider, address: string): Edit {
  const source = stringLiteral(address);
  if (expression.kind === "object") return setAttribute(expression, "source", source, { before: "version" });
  // The old form may be a number or a heredoc, which an object would not take.
  const value = evaluate(expression, undefined, ignoreProblems);
  const constraint = value.kind === "string" ? value.value : (version?.constraints.text ?? textOf(expression));
  const entry = `{ source = ${source}, version = ${stringLiteral(constraint.trim())} }`;
  return replaceText(expression, expression.source.isJson ? jsonValue(entry) : entry);
}

/** In the module's `required_providers`, or else in the first place that may be changed. */
function addEntries(module: Module, entries: ReadonlyMap<string, string>, { files, isAllowed }: Destination): Edit {
  const primaries = module.files.filter(({ isOverride }) => !isOverride);
  const [required] = primaries.flatMap(({ settings }) => settings).flatMap((block) => block.requiredProviders);
  if (required) return addAttributes(required.block, entries);

  const requiredProviders: NewBlock = { type: "required_providers", attributes: Object.fromEntries(entries) };
  const terraform: NewBlock = { type: "terraform", blocks: [requiredProviders] };
  // A linked or generated file serves other modules too.
  const own = primaries.filter(
    ({ source }) => !source.isJson && !source.pieces && files.realPath(source.filename) === source.filename,
  );
  const inSettings = settingsBlocks(own).map((block) => addBlock(block, requiredProviders));
  const inNewFile = (name: string): Edit => addToNewFile(module, name, terraform);
  const isVersionsFile = ({ source }: File): boolean => VERSIONS_FILE.test(basename(source.filename));
  const isNameTaken =
    module.files.some(isVersionsFile) ||
    files.listOrEmpty(module.directory).some(({ name }) => VERSIONS_FILE.test(name));
  const inFiles = isNameTaken
    ? [...own.filter(isVersionsFile), ...own.slice(0, 1)].map(({ body }) => addBlock(body, terraform))
    : [inNewFile("versions.tf")];
  const choices = [...inSettings, ...inFiles];
  return choices.find(isAllowed) ?? choices[0] ?? inNewFile("required_providers.tf");
}

/** The `terraform` blocks of several lines, those with a `required_version` first. */
function settingsBlocks(files: readonly File[]): Block[] {
  const settings = files.flatMap((file) => file.settings).filter(({ block }) => textOf(block).includes("\n"));
  return [...settings.filter(({ requiredVersion }) => requiredVersion), ...settings].map(({ block }) => block);
}

function addToNewFile(module: Module, name: string, block: NewBlock): Edit {
  const edit = addBlock(parseBody(new Source(join(module.directory, name), ""), ignoreProblems), block);
  return { ...edit, text: edit.text.replaceAll("\n", lineEndOf(module.files[0]?.source.text ?? "")) };
}
