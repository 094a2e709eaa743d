import { displayPath } from "../../util/paths.js";
import { Problem } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import { VersionSet } from "../../versions/version-set.js";
import { nearestRelease, type ToolRelease } from "../engine/version-files.js";
import type { Unit } from "./unit.js";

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
