import { CODES } from "../../diagnostics/codes.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { FileSystem } from "../../load/files/file-system.js";
import { type RootOptions, type RootsOrPaths, rootsOf } from "../../load/loader.js";
import { loadRoot } from "../../load/read-root.js";
import type { GitChange } from "../../load/repository/index.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { applyChanges, type EditPlan, type FileChange, StalePlan } from "../../workspace/edits/apply.js";
import { withoutPersonalOverrides } from "../../workspace/edits/draft.js";
import type { EditRefusal } from "../../workspace/edits/refusal.js";
import { type EditScope, type Proposal, Transaction } from "../../workspace/edits/transaction.js";
import { rootPair } from "../../workspace/since.js";
import { Checker, type CheckOptions } from "../checker.js";
import { BUILT_IN_RULES } from "../rules/index.js";
import { byDirectory } from "../since.js";
import { evidenceOf } from "./evidence.js";
import { ProviderFixes } from "./provider-fixes.js";

/** A change to one file that mends findings. */
export interface Fix extends FileChange {
  /** Where the file is, if not on the disk. */
  readonly fileSystem?: FileSystem | undefined;
}

/** Which findings to mend, and where. */
export interface FixOptions
  extends Pick<CheckOptions, "rules" | "disable" | "enable" | "only">,
    EditScope,
    RootOptions {
  /** @internal */
  readonly pairs?: CheckOptions["pairs"];
  /** What `changeSince` gives. With it, the `moved` blocks that the change lacks are written too. */
  readonly change?: GitChange | undefined;
}

/** What `--fix` would do. */
export interface FixPlan extends EditPlan {
  /** The same as `changes`, for `applyFix`. */
  readonly fixes: readonly Fix[];
  /** Why other findings that have a fix are left as they are. */
  readonly refusals: readonly EditRefusal[];
  /** What kept a part of the repository from being searched for roots that read the files. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Edits that overlap wait for the next pass. A rule whose edit never satisfies it would go on for ever. */
const MAX_PASSES = 10;

function isSameOffer(offer: Proposal, other: Proposal | undefined): boolean {
  const { edits, roots } = offer;
  return (
    roots === other?.roots &&
    edits.length === other.edits.length &&
    edits.every((edit, index) => edit === other.edits[index])
  );
}

/** Runs the rules on the transaction's current files, and accepts the edits that are safe. Gives why the others are not. */
function fixOnce(transaction: Transaction, given: readonly [Root, ...Root[]], options: FixOptions): EditRefusal[] {
  const first = transaction.current.open(given[0]);
  const trees = given.map((root) => withoutPersonalOverrides(loadRoot(transaction.current.open(root))));
  const providerFixes = new ProviderFixes(transaction, first);
  const sourceFixes = providerFixes.choose(trees.flatMap((tree) => evidenceOf(tree, options)));
  const unfixable = BUILT_IN_RULES.filter(({ fixable }) => !fixable).map(({ code }) => code);
  const checker = new Checker(first.loader, {
    ...options,
    sourceFixes,
    disable: [...unfixable, ...(options.disable ?? [])],
  });
  checker.add(trees);
  const allRoots = new Set(given.map(({ directory }) => directory));
  const offers = checker.edits().map(({ edits, roots = allRoots }) => ({ edits, roots }));
  // Thousands of findings in a row may share one large edit, as those of missing-moved-block do.
  const refused = transaction.settle(offers.filter((offer, index) => !isSameOffer(offer, offers[index - 1])));
  return [...providerFixes.refusals, ...refused.values()];
}

/**
 * Plans the edits of the built-in rules and of the given `rules`. An edit is kept only if no root in the repository gets
 * worse. It writes nothing: see `applyChanges` and `formatFix`.
 */
export function reviewFixes(inputs: RootsOrPaths, options: FixOptions = {}): FixPlan {
  const [first, ...others] = rootsOf(inputs, options);
  if (!first) return { changes: [], fixes: [], refusals: [], diagnostics: [] };
  const transaction = new Transaction([first, ...others], options, errorsOf);
  const { change } = options;
  const pairs = options.pairs ?? (change && byDirectory([first, ...others].map((root) => rootPair(root, change))));
  let refusals: EditRefusal[] = [];
  for (let pass = 0, isDone = false; pass < MAX_PASSES && !isDone; pass++) {
    const { texts } = transaction.current;
    refusals = fixOnce(transaction, [first, ...others], { ...options, pairs });
    isDone = [...transaction.current.texts].every(([path, text]) => texts.get(path) === text);
  }
  const { fileSystem } = first.loader.options;
  const changes = transaction.changes();
  return {
    changes,
    fileSystem,
    fixes: changes.map((change) => (fileSystem ? { ...change, fileSystem } : change)),
    refusals: [...new Map(refusals.map((refusal) => [refusal.message, refusal])).values()],
    diagnostics: transaction.diagnostics,
  };
}

/**
 * The fixes of `reviewFixes` alone.
 *
 * @example
 * for (const fix of planFixes("infra/prod")) process.stdout.write(formatFix(fix));
 */
export function planFixes(roots: RootsOrPaths, options: FixOptions = {}): Fix[] {
  return [...reviewFixes(roots, options).fixes];
}

/** `applyChanges` for one fix. It gives false if the file has changed since, and throws if it cannot be written. */
export function applyFix({ fileSystem, ...change }: Fix): boolean {
  const problem = applyChanges({ changes: [change], fileSystem });
  if (problem && !(problem instanceof StalePlan)) throw new Error(problem.message);
  return !problem;
}

/** The errors that `check` finds in a root, also those that the project file turns off: the engine would still meet them. */
export function errorsOf(root: LoadedRoot): Diagnostic[] {
  const enable = Object.entries(CODES).flatMap(([code, [severity]]) => (severity === "error" ? code : []));
  const checker = new Checker(root.loader, { enable });
  checker.add(root);
  return checker.result().diagnostics.filter(({ severity }) => severity === "error");
}
