import type { Provider } from "../../../addresses/provider.js";
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import type { LoadedRoot } from "../../../load/root.js";
import type { RootOptions } from "../../../load/root-inputs.js";
import type { Constraints } from "../../../versions/constraints.js";
import type { FetchOptions } from "../packages/fetcher.js";
import type { Pin } from "./lock-text.js";
import type { LockChange } from "./write.js";

/** What to lock. A provider is named as for `tftree why`: `aws`, `hashicorp/aws` or its FQN. */
export interface LockOptions extends FetchOptions, RootOptions {
  /** Such as `linux_amd64`. By default those of the root's project file, or else this machine's. */
  readonly platforms?: readonly string[] | undefined;
  /** Select the newest versions that fit, whatever is locked: of all providers, or of those named. */
  readonly upgrade?: boolean | readonly string[] | undefined;
  /** Fetch only these providers, and those with no entry. Other entries keep their versions and hashes. */
  readonly only?: readonly string[] | undefined;
  /** By FQN, further bounds on the version that is selected. They are not written to the file. */
  readonly within?: ReadonlyMap<string, Constraints> | undefined;
  /** Remove the entries that neither the configuration nor the local state needs. */
  readonly prune?: boolean | undefined;
  /** Ask each provider's own registry, and no mirror. */
  readonly direct?: boolean | undefined;
}

/** One provider as it is now locked. */
export interface LockedProvider extends Pin {
  readonly previousVersion: string | undefined;
  /** The ID of the key that signed the release. A mirror gives no signature. */
  readonly signedBy: string | undefined;
}

/** What locking would do for one root. */
export interface LockPlan extends LockChange {
  readonly root: LoadedRoot;
  /** Of the lock file. */
  readonly path: string;
  /** Empty after an error. */
  readonly providers: readonly LockedProvider[];
  readonly removed: readonly Provider[];
  /** Besides the root's own. After any error there is no `text`. */
  readonly diagnostics: readonly Diagnostic[];
}

/** What locking did for one root. After any error its file is as it was. */
export interface LockResult extends LockPlan {
  readonly status: "written" | "unchanged" | "failed";
}
