import pLimit from "p-limit";
import { maskSource, type RemoteSource } from "../../../addresses/module-source.js";
import { byKey, memoize } from "../../../util/memoize.js";
import { quote } from "../../../util/wording.js";
import { InstallError } from "../../failure.js";
import type { NetworkOptions } from "../../registry/options.js";
import type { Package } from "../package.js";
import { cacheName, type PackageStore } from "../store.js";
import { GitCommand, type GitRemote } from "./command.js";
import { GitIncludes } from "./includes.js";
import { type GitSource, parseGitSource, type Refs } from "./source.js";

/** SSH servers start to drop connections beyond ten at once. */
const MAX_CONNECTIONS = 8;
const FULL_COMMIT = /^([\da-f]{40}|[\da-f]{64})$/;
const SHORT_COMMIT = /^[\da-f]{4,}$/i;
/** `v1.2.3` names one release. `v1` and `stable` are made to move. */
const RELEASE_TAG = /\d+\.\d+\.\d+/;

export interface GitOptions extends NetworkOptions {
  /** Whether a release's tag, or a short commit, stands for the commit that it last had, with no look at the server. */
  readonly trustsPins?: boolean | undefined;
}

type GitRequest = GitSource & GitRemote;

/** Without its login, which does not change what it holds. */
function repositoryOf({ url }: GitRemote): string {
  return url.replace(/^(https?:\/\/)[^/]*@/, "$1");
}

function packageId(remote: GitRemote, commit: string): string {
  return cacheName("git", repositoryOf(remote), commit);
}

/** Included settings can make one address lead to another repository. */
function aliasOf(kind: "git-ref" | "git-branch", wanted: GitRequest): string {
  return cacheName(kind, repositoryOf(wanted), wanted.ref, ...wanted.includes);
}

/** The Git repositories of one run. Each is listed once, and each commit is fetched once, with no history. */
export class GitRepositories {
  private readonly includes: GitIncludes;
  private readonly listings = memoize(byKey<Promise<Refs>>);
  private readonly fetched = memoize(byKey<Promise<Package>>);
  private readonly limit = pLimit(MAX_CONNECTIONS);

  constructor(
    private readonly options: GitOptions,
    private readonly store: PackageStore,
  ) {
    this.includes = new GitIncludes(options.env ?? process.env);
  }

  /** `root` is the folder of the root that names the source. */
  async refs(source: RemoteSource, root: string): Promise<Refs> {
    const wanted = await this.wanted(source, root);
    if (this.isOutOfReach(wanted))
      throw new InstallError("not-in-cache", `${maskSource(wanted.url)} is needed: run again without --offline.`);
    return this.list(wanted);
  }

  async fetch(source: RemoteSource, root: string): Promise<Package> {
    const wanted = await this.wanted(source, root);
    return this.fetched([source.package, ...wanted.includes].join("\0"), async () => {
      const cached = this.cached(wanted);
      if (cached) return cached;
      if (!this.isOutOfReach(wanted)) return this.download(wanted);
      const detail = `${quote(maskSource(source.package))} is not in the cache, which holds commits and tags but no branch.`;
      throw new InstallError("not-in-cache", `${detail} Run again without --offline.`);
    });
  }

  private async wanted(source: RemoteSource, root: string): Promise<GitRequest> {
    return { ...parseGitSource(source), includes: await this.includes.forRoot(root) };
  }

  private isOutOfReach({ url }: GitRemote): boolean {
    return Boolean(this.options.offline) && !url.startsWith("file:");
  }

  /** What needs no look at the server. */
  private cached(wanted: GitRequest): Package | undefined {
    const { ref } = wanted;
    if (FULL_COMMIT.test(ref)) return this.store.find(packageId(wanted, ref));
    const isPin = RELEASE_TAG.test(ref) || SHORT_COMMIT.test(ref);
    return this.options.offline || (isPin && this.options.trustsPins) ? this.remembered(wanted) : undefined;
  }

  /** The commit that a tag or a short commit stood for in an earlier run. */
  private remembered(wanted: GitRequest): Package | undefined {
    const commit = this.store.readAlias(aliasOf("git-ref", wanted));
    const meansBranch = wanted.isShallow && this.store.readAlias(aliasOf("git-branch", wanted));
    return typeof commit === "string" && !meansBranch ? this.store.find(packageId(wanted, commit)) : undefined;
  }

  private async download(wanted: GitRequest): Promise<Package> {
    const { store } = this;
    const { ref } = wanted;
    if (FULL_COMMIT.test(ref)) return this.obtain(wanted, ref, ref);
    const refs = await this.list(wanted);
    const found = refs.find(wanted);
    if (found) {
      if (found.fullName.startsWith("refs/tags/")) store.writeAlias(aliasOf("git-ref", wanted), found.commit);
      if (refs.isBranch(ref)) store.writeAlias(aliasOf("git-branch", wanted), true);
      return this.obtain(wanted, found.commit, found.fullName);
    }
    const known = this.remembered(wanted);
    if (known) return known;
    let commit = "";
    const fetched = await store.fetchUncached(async (directory) => {
      commit = await this.withGit(wanted, (git) => git.checkOut(directory, ref, undefined, store.limits));
    });
    if (SHORT_COMMIT.test(ref)) store.writeAlias(aliasOf("git-ref", wanted), commit);
    return store.keep(packageId(wanted, commit), fetched);
  }

  private obtain(remote: GitRemote, commit: string, shortcut: string): Promise<Package> {
    return this.store.obtain(packageId(remote, commit), async (directory) => {
      await this.withGit(remote, (git) => git.checkOut(directory, commit, shortcut, this.store.limits));
    });
  }

  private list(remote: GitRemote): Promise<Refs> {
    const key = [remote.url, remote.sshKey, ...remote.includes].join("\0");
    return this.listings(key, () => this.withGit(remote, (git) => git.listRefs()));
  }

  private withGit<T>(remote: GitRemote, use: (git: GitCommand) => Promise<T>): Promise<T> {
    return this.limit(async () => {
      const git = new GitCommand(remote, this.options);
      try {
        return await use(git);
      } finally {
        git.close();
      }
    });
  }
}
