import { join, resolve } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import type { RemoteSource } from "../../../addresses/module-source.js";
import { repositoryOf } from "../../../load/repository/index.js";
import { quote } from "../../../util/wording.js";
import { InstallError } from "../../failure.js";
import { diskFiles } from "../../machine.js";
import { takeParameters } from "../address.js";

/** No option, refspec or pattern. */
const PLAIN_REF = /^[^-+^\s:*?[\\\p{Cc}][^\s:*?[\\\p{Cc}]*$/u;
/** No user or host that `ssh` would read as an option, and of the helper programs only that of AWS CodeCommit. */
const PLAIN_URL = /^(https?|ssh|git|file|git\+ssh|codecommit(::[a-z][a-z\d-]*)?):\/\/(?![^/]*(?<=[/@[])(-|%2d))/i;

/** A Git source whose parts are known not to read as an option or a command. */
export interface GitSource {
  readonly url: string;
  readonly ref: string;
  /** Whether it has a `depth`. That changes only what its `ref` means, since no history is fetched anyway. */
  readonly isShallow: boolean;
  /** In base64. */
  readonly sshKey: string | undefined;
}

/** Git would run in such a folder, under a `config` that a pull request has written. */
function posesAsRepository(url: string): boolean {
  if (!url.startsWith("file:")) return false;
  const files = diskFiles();
  const folder = resolve(percentDecoded(url.replace(/^file:\/\/[^/]*/, "")));
  return [folder, `${folder}.git`].some((candidate) => {
    const real = files.physicalPath(candidate);
    const repository = repositoryOf(files, real);
    const head = join(real, "HEAD");
    return repository.isGit && repository.top !== real && files.kind(head) === "file" && repository.tracks(head);
  });
}

export function parseGitSource(source: RemoteSource): GitSource {
  const { url, taken } = takeParameters(source.url, ["ref", "depth", "sshkey"]);
  const ref = source.ref ?? "HEAD";
  if (!PLAIN_URL.test(url)) {
    const detail = "A Git address must be an https, http, ssh, git, file or codecommit URL with a plain host.";
    throw new InstallError("unsupported-source", detail);
  }
  if (posesAsRepository(url)) {
    const detail = `${quote(url)} is a folder of tracked files that only looks like a Git repository. Call it by a relative path.`;
    throw new InstallError("unsupported-source", detail);
  }
  if (!PLAIN_REF.test(ref))
    throw new InstallError("unsupported-source", `${quote(ref)} is not a branch, a tag or a commit: correct "ref".`);
  return { url, ref, isShallow: Number(taken.get("depth")) > 0, sshKey: taken.get("sshkey") || undefined };
}

/** A tag or a branch, and the commit that it stands for. */
export interface GitRef {
  /** Without `refs/tags/` or `refs/heads/`. */
  readonly name: string;
  readonly commit: string;
}

/** What `git ls-remote` says of a repository. */
export class Refs {
  /** By full name. */
  private readonly commits = new Map<string, string>();

  constructor(listing: string) {
    // An annotated tag is listed twice. The second line ends in "^{}" and has its commit.
    for (const [, commit = "", name = ""] of listing.matchAll(/^([\da-f]+)\t(.+?)(?:\^\{\})?$/gm))
      this.commits.set(name, commit);
  }

  get tags(): GitRef[] {
    return this.below("refs/tags/");
  }

  get branches(): GitRef[] {
    return this.below("refs/heads/");
  }

  isBranch(ref: string): boolean {
    return this.commits.has(`refs/heads/${ref}`);
  }

  /** As with the engines, a name of both a branch and a tag means the branch if the source has a `depth`. */
  find({ ref, isShallow }: Pick<GitSource, "ref" | "isShallow">): { fullName: string; commit: string } | undefined {
    const [tag, branch] = [`refs/tags/${ref}`, `refs/heads/${ref}`];
    for (const fullName of [ref, `refs/${ref}`, ...(isShallow ? [branch, tag] : [tag, branch])]) {
      const commit = this.commits.get(fullName);
      if (commit) return { fullName, commit };
    }
    return undefined;
  }

  private below(prefix: string): GitRef[] {
    return [...this.commits]
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, commit]) => ({ name: name.slice(prefix.length), commit }));
  }
}
