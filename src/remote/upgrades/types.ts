import type { Provider } from "../../addresses/provider.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Range } from "../../diagnostics/source.js";
import type { EditPlan } from "../../workspace/edits/apply.js";
import type { EditRefusal } from "../../workspace/edits/refusal.js";
import type { EditScope } from "../../workspace/edits/transaction.js";
import type { RemoteRootOptions } from "../modules/downloads.js";
import type { ModuleSuggestion, SuggestedEdit } from "./module-moves.js";

/** How to upgrade. */
export interface UpgradeOptions extends RemoteRootOptions, EditScope {
  /** For lock files, such as `linux_amd64`. By default those of the root's project file, or else this machine's. */
  readonly platforms?: readonly string[] | undefined;
  /** Says how many provider packages have been fetched for the lock files. */
  readonly onLockProgress?: ((done: number, total: number) => void) | undefined;
}

/** One reason why a root is left alone. */
export interface UpgradeObstacle {
  /**
   * - `module`: a remote module has no release that will do; see `modules`
   * - `interface`: it has one, but the call must change first; see `needed` in `modules`
   * - `unreadable`: the root has errors, or a part of it or of a registry cannot be read
   * - `version`: no release of the provider fits
   * - `lock`: the lock file cannot be made
   * - any other: an edit is refused for that reason
   */
  readonly reason: "module" | "interface" | "unreadable" | "version" | "lock" | EditRefusal["reason"];
  /** Whole sentences. */
  readonly message: string;
  /** The call that it is about, if there is one. */
  readonly range?: Range | undefined;
  /** The file whose edit is refused. */
  readonly path?: string | undefined;
}

/** What an upgrade does for one root. */
export interface RootUpgrade {
  readonly directory: string;
  /** Undefined if the root does not need it. */
  readonly provider: Provider | undefined;
  /**
   * - `upgraded`: the changes move it
   * - `unchanged`: it admits the version already, and any lock file has the newest release that fits
   * - `already-newer`: its constraints or its lock file are past the version
   * - `not-needed`: it does not use the provider
   * - `blocked`: it is left alone, and `obstacles` says why
   */
  readonly status: "upgraded" | "unchanged" | "already-newer" | "not-needed" | "blocked";
  /** The locked version before and after. */
  readonly lockedBefore: string | undefined;
  readonly lockedAfter: string | undefined;
  /** The edits of constraints and calls that an upgraded root needs. Other roots may need the same. */
  readonly edits: readonly SuggestedEdit[];
  /** The remote modules that were in the way. */
  readonly modules: readonly ModuleSuggestion[];
  readonly obstacles: readonly UpgradeObstacle[];
  /** False if something could not be read, so that there may be a better answer. */
  readonly complete: boolean;
}

/** All that an upgrade would do. */
export interface UpgradePlan extends EditPlan {
  /** As it was asked for. */
  readonly provider: string;
  /** One release, or a line such as `6.x`. */
  readonly version: string;
  readonly roots: readonly RootUpgrade[];
  readonly diagnostics: readonly Diagnostic[];
  readonly complete: boolean;
}
