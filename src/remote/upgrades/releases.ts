// Lists the releases that a call could move to: a registry's versions, or Git tags.

import { textOf } from "../../diagnostics/source.js";
import type { LoadedRoot } from "../../load/root.js";
import { Problem } from "../../util/wording.js";
import { pinnedConstraint } from "../../versions/rewrite.js";
import { compareVersions, parseVersion, type Version } from "../../versions/version.js";
import type { GitRef } from "../modules/git/source.js";
import type { GitRefs, ModuleCache } from "../modules/module-cache.js";
import { type CallChange, changeRef, changeVersion, commentsBeside, type RemoteCall } from "./calls.js";

/** A tag that names a release. */
export interface VersionTag extends GitRef {
  /** What stands before the version, such as `network/` in a repository of several modules. */
  readonly family: string;
  readonly version: Version;
}

/** Where a `ref` stands among the releases of its repository. */
export interface TagLine {
  readonly current: VersionTag;
  /** Oldest first, with no prereleases. */
  readonly newer: readonly VersionTag[];
  /** Whether the `ref` is the tag's commit, and not its name. */
  readonly isCommit: boolean;
}

const VERSION_TAG = /^(|.*?[/_@-])[vV]?(\d+|\d+(?:\.\d+)+(?:-[\w.-]+)?(?:\+[\w.-]+)?)$/;
const COMMIT = /^[\da-f]{7,64}$/i;

function versionTag(tag: GitRef): VersionTag | undefined {
  const [, family = "", text = ""] = VERSION_TAG.exec(tag.name) ?? [];
  const version = parseVersion(text, "module");
  return version instanceof Problem ? undefined : { ...tag, family, version };
}

/** `v1` sorts before `v1.0.0`, so that the more exact tag is preferred. */
function oldestFirst(a: VersionTag, b: VersionTag): number {
  return compareVersions(a.version, b.version) || a.version.precision - b.version.precision;
}

/** The most exact release at a commit. Of several modules' tags, `hints` may name the one that is meant. */
function releaseAt(tags: readonly VersionTag[], hints: string): VersionTag | undefined {
  const named = tags.filter(({ family }) => family && hints.includes(family.slice(0, -1)));
  const plain = tags.filter(({ family }) => !family);
  return [named, plain, tags].find((some) => some.length > 0)?.at(-1);
}

/**
 * The releases that follow a `ref`, or why that cannot be judged. `hints` is text that may name the module, such as its
 * folder in the repository.
 */
function tagLine(ref: string | undefined, { tags, branches }: GitRefs, hints: string): TagLine | Problem {
  if (ref === undefined || ref === "HEAD") return new Problem("it follows the default branch");
  const releases = tags.flatMap((tag) => versionTag(tag) ?? []).sort(oldestFirst);
  const name = ref.replace(/^(?:refs\/)?tags\//, "");
  const tag = tags.find((candidate) => candidate.name === name);
  const branch = ref.replace(/^(?:refs\/)?heads\//, "");
  if (!tag && branches.some((candidate) => candidate.name === branch))
    return new Problem(`it follows the branch ${branch}`);
  if (!tag && !COMMIT.test(ref)) return new Problem(`the repository has no tag ${name}`);

  const atCommit = releases.filter(({ commit }) => commit.startsWith(tag?.commit ?? ref.toLowerCase()));
  const current = tag ? versionTag(tag) : releaseAt(atCommit, hints);
  if (!current) return new Problem(tag ? `the tag ${name} is not a version` : "its commit has no version tag");
  const family = releases.filter((release) => release.family === current.family);
  const reached =
    current.version.precision < 3
      ? (atCommit.findLast((release) => release.family === current.family) ?? current)
      : current;
  const newer = family.filter(({ version }) => !version.prerelease && compareVersions(version, reached.version) > 0);
  // A shorter tag either moves, or belongs to another scheme, such as a build number.
  const isSameScheme = ({ version }: VersionTag): boolean =>
    version.precision >= Math.min(reached.version.precision, 3);
  return { current, newer: newer.filter(isSameScheme), isCommit: !tag };
}

/** A release that a call could ask for. */
export interface ModuleOffer {
  /** A registry's version, or the name of a tag. */
  readonly name: string;
  readonly version: Version;
  change(): CallChange;
}

/** Where a call stands among the releases of its module. */
export interface ReleaseList {
  readonly current: string | undefined;
  /** Oldest first. For a registry module the current one comes first: it may do once the modules below it have moved on. */
  readonly offers: readonly ModuleOffer[];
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
  const offers = (await cache.versions(source, root)).flatMap((name): ModuleOffer[] => {
    const version = parseVersion(name, "module") as Version;
    const order = compareVersions(version, floor);
    const change = (): CallChange => changeVersion(call, pinnedConstraint(constraints, name));
    return order === 0 || (order > 0 && !version.prerelease) ? [{ name, version, change }] : [];
  });
  return { current, offers };
}
