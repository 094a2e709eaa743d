import type { GitSource } from "./source.js";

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
