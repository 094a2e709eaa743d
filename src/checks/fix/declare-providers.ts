import { basename, join } from "node:path";
import type { RequiredProvider } from "../../config/blocks/required-providers.js";
import type { Module } from "../../config/module.js";
import { ignoreProblems } from "../../diagnostics/diagnostic.js";
import { Source, textOf } from "../../diagnostics/source.js";
import { type Edit, replaceText } from "../../hcl/edits/edit.js";
import { lineEndOf } from "../../hcl/edits/lines.js";
import { jsonValue, type NewBlock, stringLiteral } from "../../hcl/edits/new-text.js";
import { addAttributes, addBlock, setAttribute } from "../../hcl/edits/write.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { parseBody } from "../../hcl/parse-body.js";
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
  return newEntries.size > 0 ? [...edits, addEntries(module, newEntries, destination)] : edits;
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

/** In the module's `required_providers`; else in a `terraform` block; else in versions.tf, which may be new. */
function addEntries(module: Module, entries: ReadonlyMap<string, string>, { files, isAllowed }: Destination): Edit {
  const primaries = module.files.filter(({ isOverride }) => !isOverride);
  const [required] = primaries.flatMap(({ settings }) => settings).flatMap((block) => block.requiredProviders);
  if (required) return addAttributes(required.block, entries);

  const requiredProviders: NewBlock = { type: "required_providers", attributes: Object.fromEntries(entries) };
  const terraform: NewBlock = { type: "terraform", blocks: [requiredProviders] };
  // A linked or generated file serves other modules too.
  const own = primaries.filter(
    ({ source }) => !source.isJson && files.realPath(source.filename) === source.filename && !source.pieces,
  );
  const blocks = own.flatMap(({ settings }) => settings).filter(({ block }) => textOf(block).includes("\n"));
  const inVersionsFile = own.filter(({ source }) => VERSIONS_FILE.test(basename(source.filename)));
  const hasVersionsFile =
    files.listOrEmpty(module.directory).some(({ name }) => VERSIONS_FILE.test(name)) ||
    module.files.some(({ source }) => VERSIONS_FILE.test(basename(source.filename)));
  const inNewFile = addToNewFile(module, hasVersionsFile ? "required_providers.tf" : "versions.tf", terraform);
  const choices = [
    ...[...blocks.filter(({ requiredVersion }) => requiredVersion), ...blocks].map(({ block }) =>
      addBlock(block, requiredProviders),
    ),
    ...inVersionsFile.map(({ body }) => addBlock(body, terraform)),
    ...(hasVersionsFile ? own.slice(0, 1).map(({ body }) => addBlock(body, terraform)) : [inNewFile]),
  ];
  return choices.find(isAllowed) ?? choices[0] ?? inNewFile;
}

function addToNewFile(module: Module, name: string, block: NewBlock): Edit {
  const edit = addBlock(parseBody(new Source(join(module.directory, name), ""), ignoreProblems), block);
  return { ...edit, text: edit.text.replaceAll("\n", lineEndOf(module.files[0]?.source.text ?? "")) };
}
