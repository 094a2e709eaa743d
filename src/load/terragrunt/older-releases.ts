import { join } from "node:path";
import { Problem } from "../../util/problem.js";
import { Constraints } from "../../versions/constraints.js";
import { VersionSet } from "../../versions/version-set.js";
import { lookUpwards } from "../repository.js";
import { textIn } from "./settings.js";
import type { Unit } from "./unit.js";

/** The files that pin a release of Terragrunt, and how to find its major version in each. */
const RELEASE_FILES = [
  [".terragrunt-version", /^\s*v?(\d+)\./],
  ...[".tool-versions", "mise.toml", ".mise.toml"].map((name) => [name, /^\W*terragrunt\W+v?(\d+)\./m] as const),
] as const;

/** Before 1.0, Terragrunt ran a unit with no source in its own folder, where a call may lead anywhere. */
export function runsInPlace({ evaluation: { reader, directory }, configuration }: Unit): boolean {
  const { files } = reader;
  const constraints = Constraints.parse(textIn(configuration.setting("terragrunt_version_constraint")) ?? "", "core");
  const ceiling = constraints instanceof Problem ? undefined : new VersionSet(constraints).ceiling;
  if (ceiling && (ceiling.version.numbers[0] === 0 || (!ceiling.inclusive && `${ceiling.version}` === "1.0.0")))
    return true;
  const pinned = lookUpwards(files, "terragrunt-release", directory, (folder, names) => {
    for (const [name, pattern] of RELEASE_FILES) {
      const source = names.includes(name) ? files.source(join(folder, name)) : undefined;
      const major = source && "text" in source ? pattern.exec(source.text)?.[1] : undefined;
      if (major) return major;
    }
    return undefined;
  });
  return pinned === "0";
}
