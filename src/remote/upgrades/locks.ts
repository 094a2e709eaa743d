import { hasErrors } from "../../diagnostics/diagnostic.js";
import { type Edit, replaceText } from "../../hcl/edits/edit.js";
import { lockFileOf } from "../../load/lock-file.js";
import type { LoadedRoot } from "../../load/root.js";
import { providerRequirements } from "../../requirements/requirements.js";
import { addToGroup } from "../../util/groups.js";
import type { VersionTarget } from "../../versions/target.js";
import { planLocks } from "../providers/lock/lock.js";
import type { LockPlan } from "../providers/lock/types.js";
import type { RootUpgrader } from "./root-upgrader.js";
import type { UpgradeOptions } from "./types.js";

/** A root that moves, and its tree with all the edits. */
export interface Edited {
  readonly upgrader: RootUpgrader;
  readonly tree: LoadedRoot;
}

function requirementsText({ config }: LoadedRoot): string {
  return Array.from(providerRequirements(config), ([fqn, { constraints }]) => `${fqn} ${constraints}`).join("\n");
}

/** Moves one provider's entry in the lock files that exist. A root is planned again only if its requirements have changed. */
export class LockMoves {
  private readonly plans = new Map<RootUpgrader, { readonly requirements: string; readonly plan: LockPlan }>();

  constructor(
    private readonly target: VersionTarget,
    private readonly options: UpgradeOptions,
  ) {}

  /** Blocks each root whose lock file cannot be made. */
  async plan(edited: readonly Edited[]): Promise<void> {
    const bySubject = new Map<string, Edited[]>();
    for (const one of edited) {
      const { upgrader, tree } = one;
      const isKnown = this.plans.get(upgrader)?.requirements === requirementsText(tree);
      if (upgrader.subject && lockFileOf(tree) && !isKnown) addToGroup(bySubject, upgrader.subject, one);
    }
    for (const [subject, group] of bySubject) {
      const { onLockProgress: onProgress } = this.options;
      const within = new Map([[subject, this.target.constraints]]);
      const options = {
        ...this.options,
        env: this.options.env ?? group[0]?.tree.loader.env,
        onProgress,
        upgrade: [subject],
        only: [subject],
        within,
      };
      const plans = await planLocks(
        group.map(({ tree }) => tree),
        options,
      );
      for (const [index, { upgrader, tree }] of group.entries()) this.take(upgrader, tree, plans[index] as LockPlan);
    }
  }

  /** The edit of a root's lock file, if it has one. */
  editsOf(upgrader: RootUpgrader): Edit[] {
    const text = this.plans.get(upgrader)?.plan.text;
    const source = lockFileOf(upgrader.root)?.source;
    return source && text !== undefined
      ? [replaceText({ source, start: source.contentStart, end: source.text.length }, text.replace(/^\ufeff/, ""))]
      : [];
  }

  /** The warnings about a root's lock file, or the errors. */
  diagnosticsOf(upgrader: RootUpgrader): LockPlan["diagnostics"] {
    const diagnostics = this.plans.get(upgrader)?.plan.diagnostics ?? [];
    return upgrader.isMoving || hasErrors(diagnostics) ? diagnostics : [];
  }

  private take(upgrader: RootUpgrader, tree: LoadedRoot, plan: LockPlan): void {
    this.plans.set(upgrader, { requirements: requirementsText(tree), plan });
    upgrader.lockedAfter = plan.providers.find(({ provider }) => `${provider}` === upgrader.subject)?.version;
    const error = plan.diagnostics.find(({ severity }) => severity === "error");
    if (error) upgrader.block([{ reason: "lock", message: `Its lock file cannot be made. ${error.detail}` }]);
  }
}
