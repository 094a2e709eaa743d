import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { FileSystem } from "../../load/file-system.js";
import type { Root } from "../../load/root.js";
import { type RootOptions, type RootsOrPaths, rootsOf } from "../../load/root-inputs.js";
import type { FileChange } from "../../workspace/edits/file-change.js";
import type { Proposal } from "../../workspace/edits/proposal.js";
import type { EditRefusal } from "../../workspace/edits/refusal.js";
import { type EditScope, Transaction } from "../../workspace/edits/transaction.js";
import { Checker, type CheckOptions } from "../checker.js";
import { errorsOf } from "./errors.js";
import { evidenceOf } from "./evidence.js";
import { ProviderFixes } from "./provider-fixes.js";

/** A change to one file that mends findings. */
export interface Fix extends FileChange {
  /** Where the file is, if not on the disk. */
  readonly fileSystem?: FileSystem | undefined;
}

/** Which findings to mend, and where. */
export interface FixOptions extends Pick<CheckOptions, "rules" | "disable" | "enable">, EditScope, RootOptions {}

/** What `--fix` would do. */
export interface FixPlan {
  readonly fixes: readonly Fix[];
  /** Why other findings that have a fix are left as they are. */
  readonly refusals: readonly EditRefusal[];
  /** What kept a part of the repository from being searched for roots that read the files. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Edits that overlap wait for the next pass. A rule whose edit never satisfies it would go on for ever. */
const MAX_PASSES = 10;

function ruleProposals(roots: readonly Root[], options: FixOptions): Proposal[] {
  const [first] = roots;
  if (!first || !options.rules?.length) return [];
  const checker = new Checker(first.loader, options);
  checker.add(roots);
  const directories = new Set(roots.map(({ directory }) => directory));
  return checker.edits().map(({ edits }) => ({ edits, roots: directories }));
}

/**
 * Plans the edits of the given `rules`, and those that mend `undeclared-provider` and `provider-source-mismatch`. An edit
 * is kept only if no root in the repository gets worse. It writes nothing: see `applyFix` and `formatFix`.
 */
export function reviewFixes(inputs: RootsOrPaths, options: FixOptions = {}): FixPlan {
  const [first, ...others] = rootsOf(inputs, options);
  if (!first) return { fixes: [], refusals: [], diagnostics: [] };
  const transaction = new Transaction([first, ...others], options, errorsOf);
  let refusals: EditRefusal[] = [];
  for (let pass = 0, isDone = false; pass < MAX_PASSES && !isDone; pass++) {
    const { current } = transaction;
    const roots = [first, ...others].map((root) => current.open(root));
    const providerFixes = new ProviderFixes(transaction, current.open(first));
    const proposals = [
      ...providerFixes.propose(roots.flatMap((root) => evidenceOf(root, options))),
      ...ruleProposals(roots, options),
    ];
    const refused = transaction.settle(proposals);
    refusals = [...providerFixes.refusals, ...refused.values()];
    isDone = [...transaction.current.texts].every(([path, text]) => current.texts.get(path) === text);
  }
  const { fileSystem } = first.loader.options;
  return {
    fixes: transaction.changes().map((change) => (fileSystem ? { ...change, fileSystem } : change)),
    refusals: [...new Map(refusals.map((refusal) => [refusal.message, refusal])).values()],
    diagnostics: transaction.diagnostics,
  };
}

/** The fixes of `reviewFixes` alone. */
export function planFixes(roots: RootsOrPaths, options: FixOptions = {}): Fix[] {
  return [...reviewFixes(roots, options).fixes];
}
