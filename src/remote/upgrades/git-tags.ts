import { Problem } from "../../util/problem.js";
import { compareVersions, parseVersion, type Version } from "../../versions/version.js";
import type { GitRef } from "../modules/git/refs.js";
import type { GitRefs } from "../modules/module-cache.js";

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
export function tagLine(ref: string | undefined, { tags, branches }: GitRefs, hints: string): TagLine | Problem {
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
