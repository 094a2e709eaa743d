import { basename, join } from "node:path";
import type { RequiredProvider } from "../../config/blocks/required-providers.js";
import type { File } from "../../config/file.js";
import type { Module } from "../../config/module.js";
import { Source, textOf } from "../../diagnostics/source.js";
import { type Edit, lineEndOf, replaceText } from "../../hcl/edits/edit.js";
import { jsonValue, type NewBlock, stringLiteral } from "../../hcl/edits/new-text.js";
import { addAttributes, addBlock, setAttribute } from "../../hcl/edits/write.js";
import { evaluate } from "../../hcl/evaluation/evaluate.js";
import { parseBody } from "../../hcl/parse-body.js";
import type { Block } from "../../hcl/syntax.js";
import type { Files } from "../../load/files/files.js";
import { loadRoot } from "../../load/read-root.js";
import type { Root } from "../../load/root.js";
import { sortedBy } from "../../util/collections.js";
import { displayPath } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import type { EditRefusal } from "../../workspace/edits/refusal.js";
import type { Transaction } from "../../workspace/edits/transaction.js";
import type { SourceFixes } from "../root-context.js";
import { chooseSources, type OpenName, type SourceEvidence } from "./evidence.js";

/** What decides where new entries may go. */
export interface Destination {
  readonly files: Files;
  isAllowed(edit: Edit): boolean;
}

const VERSIONS_FILE = /^versions\.(tf|tofu)$/i;

/** The edits that give each local name of a module its source. */
function declareProviders(module: Module, sources: ReadonlyMap<string, string>, destination: Destination): Edit[] {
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
  const value = evaluate(expression);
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
  const edit = addBlock(parseBody(new Source(join(module.directory, name), "")), block);
  return { ...edit, text: edit.text.replaceAll("\n", lineEndOf(module.files[0]?.source.text ?? "")) };
}

/** Works out the edits of `undeclared-provider` and `provider-source-mismatch`. */
export class ProviderFixes {
  readonly refusals: EditRefusal[] = [];

  /** `root` is any root of the run, as the transaction's current files have it. */
  constructor(
    private readonly transaction: Transaction,
    private readonly root: Root,
  ) {}

  /** A module's new entries go into one block, so each of its findings gets the same edit for all its names. */
  choose(evidence: Iterable<SourceEvidence>): SourceFixes {
    const chosen = chooseSources(evidence, (open, source) => this.mayDeclare(open, source));
    const byModule = new Map<Module, { sources: Map<string, string>; roots: Set<string> }>();
    for (const [open, source] of sortedBy(chosen, ([{ name }]) => name)) {
      for (const { evidence, omission } of open.uses) {
        const { module } = omission;
        const group = byModule.get(module) ?? { sources: new Map(), roots: new Set([module.directory]) };
        group.sources.set(open.name, source);
        group.roots.add(evidence.root);
        byModule.set(module, group);
      }
    }
    return (name, modules) => {
      const groups = [...new Set(modules)].flatMap((module) => {
        const group = byModule.get(module);
        return group?.sources.has(name) ? { module, ...group } : [];
      });
      return {
        edit: groups.flatMap(({ module, sources }) => this.edits(module, sources)),
        roots: new Set(groups.flatMap(({ roots }) => [...roots])),
      };
    };
  }

  private edits(module: Module, sources: ReadonlyMap<string, string>): Edit[] {
    const isAllowed = (edit: Edit): boolean => this.transaction.refusalOf([edit]) === undefined;
    return declareProviders(module, sources, { files: this.root.files, isAllowed });
  }

  /** What is refused here keeps no other name of the module from being declared, and is no evidence elsewhere. */
  private mayDeclare(open: OpenName, source: string): boolean {
    const [first] = open.uses;
    if (!first) return false;
    const { module } = first.omission;
    const edits = this.edits(module, new Map([[open.name, source]]));
    const refusal =
      this.transaction.refusalOf(edits) ??
      (source === first.evidence.implied ? undefined : this.strangerOf(open, module, edits, source));
    if (refusal) this.refusals.push(refusal);
    return !refusal;
  }

  /** A root that had no say must not have its provider changed. */
  private strangerOf(
    { name, uses }: OpenName,
    module: Module,
    edits: readonly Edit[],
    source: string,
  ): EditRefusal | undefined {
    const voters = new Set(uses.map(({ evidence }) => evidence.root));
    const isModuleAlone = (root: Root): boolean =>
      root.directory === module.directory && loadRoot(root).role.kind !== "root";
    const stranger = [...this.transaction.readersOf(edits)].find(
      (root) => !voters.has(root.directory) && !isModuleAlone(root),
    );
    if (!stranger) return undefined;
    const message = `The root in ${displayPath(stranger.directory)} reads ${displayPath(module.directory)} too, and ${quote(name)} would come to mean ${source} there.`;
    return { reason: "worse", path: edits[0]?.source.filename ?? module.directory, message };
  }
}
