import { maskSource, type RemoteSource } from "../../addresses/module-source.js";
import { quote } from "../../util/wording.js";
import { InstallError } from "../failure.js";
import type { RegistryClient } from "../registry/client.js";
import { Git, type GitRemote } from "./git-command.js";
import type { Package } from "./package.js";
import { takeParameters } from "./query.js";
import { cacheName, type PackageStore } from "./store.js";

const FULL_COMMIT = /^([\da-f]{40}|[\da-f]{64})$/;
const SHORT_COMMIT = /^[\da-f]{4,}$/i;
/** No option, refspec or pattern. */
const PLAIN_REF = /^[^-+^\s:*?[\\\p{Cc}][^\s:*?[\\\p{Cc}]*$/u;
/** No helper program, and no user or host that `ssh` would read as an option. */
const PLAIN_URL = /^(https?|ssh|git|file|git\+ssh):\/\/(?![^/]*(?<=[/@[])(-|%2d))/i;

function parseGitSource(source: RemoteSource): GitRemote & { readonly ref: string } {
  const { url, taken } = takeParameters(source.url, ["ref", "depth", "sshkey"]);
  const ref = source.ref ?? "HEAD";
  if (!PLAIN_URL.test(url))
    throw new InstallError(
      "unsupported-source",
      "A Git address must be an https, http, ssh, git or file URL with a plain host.",
    );
  if (!PLAIN_REF.test(ref))
    throw new InstallError("unsupported-source", `${quote(ref)} is not a branch, a tag or a commit: correct "ref".`);
  return { url, ref, sshKey: taken.get("sshkey") || undefined };
}

/** Fetches one commit, with no history, so `depth` has nothing left to do. */
export async function fetchGit(source: RemoteSource, client: RegistryClient, store: PackageStore): Promise<Package> {
  const remote = parseGitSource(source);
  const { ref } = remote;
  const repository = remote.url.replace(/^(https?:\/\/)[^/]*@/, "$1");
  const idOf = (commit: string): string => cacheName("git", repository, commit);
  const alias = cacheName("git-ref", repository, ref);
  const remembered = (): Package | undefined => store.find(idOf(String(store.readAlias(alias))));
  const { offline } = client.options;

  const cached = FULL_COMMIT.test(ref) ? store.find(idOf(ref)) : offline && remembered();
  if (cached) return cached;
  if (offline && !remote.url.startsWith("file:")) {
    const detail = `${quote(maskSource(source.package))} is not in the cache, which holds commits and tags but no branch.`;
    throw new InstallError("not-in-cache", `${detail} Run again without --offline.`);
  }

  const git = new Git(remote, client);
  const obtain = (commit: string, shortcut: string): Promise<Package> =>
    store.obtain(
      idOf(commit),
      async (directory) => void (await git.checkOut(directory, commit, shortcut, store.limits)),
    );
  try {
    if (FULL_COMMIT.test(ref)) return await obtain(ref, ref);
    // In the order in which Git itself reads a name. "^{}" is the commit of an annotated tag.
    const names = [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`].flatMap((name) => [`${name}^{}`, name]);
    const refs = await git.listRefs([ref, `${ref}^{}`]);
    const name = names.find((candidate) => refs.has(candidate));
    if (name) {
      const commit = refs.get(name) as string;
      if (name.startsWith("refs/tags/")) store.writeAlias(alias, commit);
      return await obtain(commit, name.replace("^{}", ""));
    }
    const known = remembered();
    if (known) return known;
    let commit = "";
    const fetched = await store.fetchUncached(async (directory) => {
      commit = await git.checkOut(directory, ref, undefined, store.limits);
    });
    if (SHORT_COMMIT.test(ref)) store.writeAlias(alias, commit);
    return store.keep(idOf(commit), fetched);
  } finally {
    git.close();
  }
}
