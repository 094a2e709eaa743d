import type { Module } from "../../config/module.js";
import type { Edit } from "../../hcl/edits/edit.js";
import { loadRoot } from "../../load/read-root.js";
import type { Root } from "../../load/root.js";
import { sortedBy } from "../../util/order.js";
import { displayPath } from "../../util/paths.js";
import { quote } from "../../util/wording.js";
import type { EditRefusal } from "../../workspace/edits/refusal.js";
import type { Transaction } from "../../workspace/edits/transaction.js";
import type { SourceFixes } from "../root-context.js";
import { chooseSources, type OpenName } from "./choose-sources.js";
import { declareProviders } from "./declare-providers.js";
import type { Evidence } from "./evidence.js";

/** Works out the edits of `undeclared-provider` and `provider-source-mismatch`. */
export class ProviderFixes {
  readonly refusals: EditRefusal[] = [];

  /** `root` is any root of the run, as the transaction's current files have it. */
  constructor(
    private readonly transaction: Transaction,
    private readonly root: Root,
  ) {}

  /** A module's new entries go into one block, so each of its findings gets the same edit for all its names. */
  choose(evidence: Iterable<Evidence>): SourceFixes {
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
