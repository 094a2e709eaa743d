import { maskSource, type RegistrySource, type RemoteSource } from "../../addresses/module-source.js";
import { joinSubdirectory, splitQuery } from "../../addresses/source-text.js";
import type { Config } from "../../config/config.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { writtenRange } from "../../diagnostics/source.js";
import { outermostRemote } from "../../requirements/explain.js";
import { sortedBy } from "../../util/collections.js";
import { isWithin } from "../../util/paths.js";
import type { Constraints } from "../../versions/constraints.js";
import type { LoadedRoot, Root } from "../root.js";
import { lockFileOf } from "./lock-file.js";

/** The versions in a root's lock file. */
export interface LockedVersions {
  /** By FQN, in FQN order. Empty if the root has no lock file. */
  readonly versions: ReadonlyMap<string, string>;
  /** Why entries may be missing. They are warnings, since a damaged lock file does not change what a root requires. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Reads the version of each provider in a root's lock file. */
export function lockedVersions(root: Root): LockedVersions {
  const lock = lockFileOf(root);
  return {
    versions: new Map(sortedBy(lock?.entries ?? [], ([fqn]) => fqn).map(([fqn, { version }]) => [fqn, version])),
    diagnostics: (lock?.diagnostics ?? []).map((found) => ({ ...found, severity: "warning" })),
  };
}

/** A remote module as a root asks for it. */
export interface ModuleRelease {
  /** Without its `ref`, and with any secret masked. */
  readonly source: string;
  /** The `version` as it is written, or the Git `ref`. Empty if it has neither. */
  readonly version: string;
}

function releaseOf(
  source: RegistrySource | RemoteSource,
  constraints: Constraints | undefined,
  folder = "",
): ModuleRelease {
  const whole = joinSubdirectory(source.normalized, folder);
  if (source.kind === "registry") return { source: whole, version: constraints?.text ?? "" };
  const [address, query] = splitQuery(whole);
  const others = query
    .slice(1)
    .split("&")
    .filter((part) => part && !(source.ref && part.startsWith("ref=")));
  return {
    source: maskSource(others.length > 0 ? `${address}?${others.join("&")}` : address),
    version: source.ref ?? "",
  };
}

/**
 * The remote modules that a root's own files call, by address. A Terragrunt unit's source has the address `""`. Calls
 * inside remote modules are left out, so the answer is the same whatever is installed.
 */
export function moduleReleases({ config, workingFolder }: LoadedRoot): ReadonlyMap<string, ModuleRelease> {
  const { source, top } = workingFolder;
  const releases = new Map<string, ModuleRelease>();
  if (source)
    releases.set("", releaseOf(source.request.source, source.request.versionConstraints, source.subdirectory));
  const isInSource = ({ call }: Config): boolean =>
    Boolean(source && top && call && isWithin(writtenRange(call.range).source.filename, top));
  for (const node of config.withTests()) {
    if (node.source && node.source.kind !== "local" && outermostRemote(node) === node && !isInSource(node))
      releases.set(node.address, releaseOf(node.source, node.versionConstraints));
  }
  return releases;
}
