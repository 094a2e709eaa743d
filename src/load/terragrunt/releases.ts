import { displayPath } from "../../util/paths.js";
import { Problem } from "../../util/problem.js";
import { Constraints } from "../../versions/constraints.js";
import { VersionSet } from "../../versions/version-set.js";
import { nearestRelease, type ToolRelease } from "../version-files.js";
import type { Unit } from "./unit.js";

/** Later releases may have arguments and blocks that tftree does not know. */
export const NEWEST_KNOWN = "1.1.0";

/** The releases that take an argument or a block, for those that some release since 0.45 refuses. */
export const RELEASES_THAT_TAKE: ReadonlyMap<string, string> = new Map(
  Object.entries({
    catalog: ">= 0.54.5",
    "dependency.enabled": ">= 0.50.17",
    engine: ">= 0.62.0",
    errors: ">= 0.69.6",
    exclude: ">= 0.68.16",
    feature: ">= 0.68.9",
    "generate.hcl_fmt": ">= 1.0.8",
    "generate.if_disabled": ">= 0.58.1",
    iam_web_identity_token: ">= 0.59.3",
    "remote_state.encryption": ">= 0.72.2",
    retry_max_attempts: "< 0.93.0",
    retry_sleep_interval_sec: "< 0.93.0",
    retryable_errors: "< 0.93.0",
    skip: "< 0.93.0",
    "terraform.copy_terraform_lock_file": ">= 0.67.11",
    "terraform.exclude_from_copy": ">= 0.71.4",
    "terraform.mutable": ">= 1.0.5",
    "terraform.update_source_with_cas": ">= 1.0.3",
  }),
);

export const NAME_OLDER_RELEASE =
  "If you run an older release, name it in .terragrunt-version, mise.toml, .tool-versions or terragrunt_version_constraint.";

/** The releases of Terragrunt that may run a unit. */
export class Releases {
  /** What a version file says. */
  readonly pinned: ToolRelease | undefined;
  private readonly constraint: string;

  constructor({ evaluation: { reader, directory }, configuration }: Unit) {
    const named = nearestRelease(reader.files, directory, "terragrunt");
    const pin = named?.release ?? (named?.series && `~> ${named.series}.0`);
    this.pinned = pin ? named : undefined;
    this.constraint = pin || (configuration.setting("terragrunt_version_constraint")?.text() ?? "");
  }

  /** Whether one of them fits a constraint. */
  mayBe(wanted: string): boolean {
    const both = Constraints.parse(`${this.constraint}, ${wanted}`, "core");
    return both instanceof Problem || !new VersionSet(both).isEmpty;
  }

  /** Such as `Terragrunt 0.67.4, which mise.toml names`. */
  toString(): string {
    const { pinned, constraint } = this;
    return pinned
      ? `Terragrunt ${pinned.release ?? pinned.series}, which ${displayPath(pinned.file)} names`
      : `Terragrunt ${constraint}, which terragrunt_version_constraint asks for`;
  }
}
