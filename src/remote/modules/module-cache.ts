import type { RegistrySource, RemoteSource } from "../../addresses/module-source.js";
import { type Diagnostic, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import type { Loader } from "../../load/loader.js";
import { currentManifest } from "../../load/modules/manifest.js";
import type {
  FindRemote,
  RemoteFolder,
  RemoteMissing,
  RemoteModules,
  RemoteRequest,
} from "../../load/modules/remote-modules.js";
import type { LoadedRoot } from "../../load/root.js";
import { upwards } from "../../util/paths.js";
import { callerOf, type RegistryClients } from "../registry/client.js";
import { type ModuleCacheOptions, requestId } from "./downloads.js";
import type { GitRef } from "./git/source.js";
import { Packages } from "./packages.js";
import { resolveRoot } from "./resolve.js";

/** The tags and branches of a Git repository. */
export interface GitRefs {
  readonly tags: readonly GitRef[];
  readonly branches: readonly GitRef[];
}

/**
 * Reads remote modules straight from the user's cache, and downloads what that lacks. It writes nothing into a root.
 * Give it to a `Loader` as `remoteModules`. Any number of loaders can share one.
 */
export class ModuleCache implements RemoteModules {
  readonly #packages: Packages;
  readonly #answers = new Map<string, RemoteFolder | RemoteMissing>();
  readonly #packageFolders = new Set<string>();

  constructor(options: ModuleCacheOptions = {}) {
    this.#packages = new Packages({ ...options, trustsPins: true });
  }

  /** @internal */
  get clients(): RegistryClients {
    return this.#packages.clients;
  }

  /** Warnings about the CLI configuration and its credentials helper. */
  get diagnostics(): readonly Diagnostic[] {
    return this.clients.diagnostics;
  }

  /**
   * Loads a root with the modules that `init` would give it: those that are installed and still fit, and others from
   * the cache. From then on the loader's own `loadConfig` gives the same tree. With `upgrade` the tree is that of
   * `init -upgrade`, and the loader is not told of it. A failed download is a diagnostic; only a cancellation rejects.
   */
  async load(loader: Loader, directory: string, { upgrade = false }: { upgrade?: boolean } = {}): Promise<LoadedRoot> {
    const given = loader.root(directory);
    const manifest = currentManifest(given);
    const onPackage = (folder: string): void => void this.#packageFolders.add(folder);
    const { root, remoteSteps, answers, warnings } = await resolveRoot(this.#packages, given, {
      manifest,
      upgrade,
      onPackage,
    });
    if (!upgrade) {
      const kept = new Set(remoteSteps.filter((step) => step.kept).map(({ request }) => requestId(request)));
      for (const [id, answer] of answers) if (!kept.has(id)) this.#answers.set(id, answer);
      loader.forgetMissingModules();
    }
    return { ...root, diagnostics: tidyDiagnostics([...root.diagnostics, ...warnings]) };
  }

  /** @internal For the loader. It knows only the roots that `load` has been given. */
  find(request: RemoteRequest, installed: FindRemote): RemoteFolder | RemoteMissing {
    const own = installed(request);
    // A call in a package from the cache is new, whatever is installed under its key.
    if ("directory" in own && !this.holds(request.range.source.filename)) return own;
    return this.#answers.get(requestId(request)) ?? own;
  }

  /** For the loader: whether a path lies in a package that this cache has given out. */
  holds(path: string): boolean {
    return [...upwards(path)].some((folder) => this.#packageFolders.has(folder));
  }

  /** The releases of a registry module that a root calls, oldest first. Rejects with an `InstallError`. */
  versions(source: RegistrySource, root: LoadedRoot): Promise<string[]> {
    return this.#packages.versions(source, callerOf(root));
  }

  /** The tags and branches of a Git source that a root calls. Rejects with an `InstallError`. */
  async refs(source: RemoteSource, root: LoadedRoot): Promise<GitRefs> {
    const { tags, branches } = await this.#packages.git.refs(source, root.directory);
    return { tags, branches };
  }

  /** Removes its temporary files. Packages of a `fetcher` are among them, so call it when their trees are done with. */
  close(): void {
    this.#packages.close();
  }
}
