import { textOf } from "../../diagnostics/source.js";
import type { LoadedRoot } from "../../load/root.js";
import { Problem } from "../../util/problem.js";
import { pinnedConstraint } from "../../versions/rewrite.js";
import { compareVersions, parseVersion, type Version } from "../../versions/version.js";
import type { ModuleCache } from "../modules/module-cache.js";
import { type CallChange, changeRef, changeVersion, commentsBeside } from "./call-edits.js";
import type { RemoteCall } from "./calls.js";
import { type TagLine, tagLine } from "./git-tags.js";

/** A release that a call could ask for. */
export interface Offer {
  /** A registry's version, or the name of a tag. */
  readonly name: string;
  readonly version: Version;
  change(): CallChange;
}

/** Where a call stands among the releases of its module. */
export interface ReleaseList {
  readonly current: string | undefined;
  /** Oldest first. For a registry module the current one comes first: it may do once the modules below it have moved on. */
  readonly offers: readonly Offer[];
}

/** The tags that follow the `ref` of a call, or why there are none to go by. Rejects with an `InstallError`. */
export async function tagLineOf(call: RemoteCall, root: LoadedRoot, cache: ModuleCache): Promise<TagLine | Problem> {
  const { source, subdirectory, sourceRange } = call;
  if (source.kind !== "remote" || source.getter !== "git") return new Problem("its source has no list of releases");
  // The default branch says so itself, with no need to ask.
  const refs = source.ref === undefined ? { tags: [], branches: [] } : await cache.refs(source, root);
  return tagLine(
    source.ref,
    refs,
    [source.subdirectory, subdirectory, ...commentsBeside(sourceRange).map(textOf)].join(" "),
  );
}

/** A `Problem` ends a sentence that says why there is no list. Rejects with an `InstallError`. */
export async function listReleases(
  call: RemoteCall,
  root: LoadedRoot,
  cache: ModuleCache,
): Promise<ReleaseList | Problem> {
  const { source, version: current, constraints } = call;
  if (source.kind === "remote") {
    const line = await tagLineOf(call, root, cache);
    if (line instanceof Problem) return line;
    const offers = line.newer.map((tag) => ({ ...tag, change: () => changeRef(call, source.ref ?? "", line, tag) }));
    return { current: line.current.name, offers };
  }
  const floor = parseVersion(current ?? "0", "module") as Version;
  const offers = (await cache.versions(source, root)).flatMap((name): Offer[] => {
    const version = parseVersion(name, "module") as Version;
    const order = compareVersions(version, floor);
    const change = (): CallChange => changeVersion(call, pinnedConstraint(constraints, name));
    return order === 0 || (order > 0 && !version.prerelease) ? [{ name, version, change }] : [];
  });
  return { current, offers };
}
