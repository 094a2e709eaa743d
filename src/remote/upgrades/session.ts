import { INSTALL_CODES } from "../../diagnostics/codes.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { isGap } from "../../diagnostics/diagnostic.js";
import type { Loader } from "../../load/loader.js";
import { type RootsOrPaths, rootsOf } from "../../load/loader.js";
import { currentManifest } from "../../load/modules/manifest.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { byKey, memoize } from "../../util/memoize.js";
import type { RemoteRootOptions } from "../modules/downloads.js";
import { ModuleCache } from "../modules/module-cache.js";
import { ProviderSources } from "../providers/sources/sources.js";
import { withEnvironment } from "../registry/options.js";
import type { Release } from "./candidates.js";

/** A root as `init` would leave it, and as `init -upgrade` would. */
export interface RootTrees {
  readonly current: LoadedRoot;
  readonly fresh: LoadedRoot;
}

/** What the roots of one run share, so that nothing is listed, downloaded or parsed twice. */
export class Session {
  readonly providers: ProviderSources;
  /** By source, release and engine. */
  readonly releases = memoize(byKey<Promise<Release>>);

  constructor(readonly cache: ModuleCache) {
    this.providers = new ProviderSources(cache.clients);
  }

  /** The tree that `init` would give. What is not installed is read from the cache. */
  load({ loader, directory }: Root): Promise<LoadedRoot> {
    return this.cache.load(loader, directory);
  }

  /** The tree that `init -upgrade`, or `init` in a fresh clone, would give. */
  loadFresh({ loader, directory }: Root): Promise<LoadedRoot> {
    return this.cache.load(loader, directory, { upgrade: true });
  }

  async loadBoth(root: Root): Promise<RootTrees> {
    const current = await this.load(root);
    return { current, fresh: currentManifest(root).size === 0 ? current : await this.loadFresh(root) };
  }
}

/** Gives `work` the roots, opened so that they see remote modules in the cache. */
export async function withSession<T>(
  inputs: RootsOrPaths,
  options: RemoteRootOptions,
  work: (session: Session, roots: Root[]) => Promise<T>,
): Promise<T> {
  const given = [...rootsOf(inputs, options)];
  const shared = given[0]?.loader.options.remoteModules;
  const cache =
    shared instanceof ModuleCache ? shared : new ModuleCache(withEnvironment({ loader: given[0]?.loader, ...options }));
  const withCache = memoize((loader: Loader) => withModules(loader, cache));
  const roots = given.map(({ loader, directory }) => withCache(loader).root(directory));
  try {
    return await work(new Session(cache), roots);
  } finally {
    if (cache !== shared) cache.close();
  }
}

function withModules(loader: Loader, remoteModules: ModuleCache): Loader {
  return loader.options.remoteModules === remoteModules ? loader : loader.with({ remoteModules });
}

/** What went wrong with loading and fetching a tree. Other warnings are for `check`. */
export function loadProblems({ diagnostics }: LoadedRoot): Diagnostic[] {
  return diagnostics.filter((item) => item.severity === "error" || item.code in INSTALL_CODES || isGap(item));
}
