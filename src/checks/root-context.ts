import { DEFAULT_HOSTS, type EngineName } from "../addresses/host.js";
import { Provider } from "../addresses/provider.js";
import type { Config } from "../config/config.js";
import type { Module } from "../config/module.js";
import type { LoadedRoot, Loader } from "../load/loader.js";
import { type LockFile, readLockFile } from "../load/lock-file.js";
import type { State } from "../load/state.js";
import { providerRequirements, type Requirements } from "../requirements/requirements.js";

/** A root, with what both rules and fixes need to know of it. */
export interface RootFacts extends LoadedRoot {
  /** The tree and then the trees of its test runs, parents first. */
  readonly nodes: readonly Config[];
  readonly requirements: Requirements;
  readonly lockFile: LockFile | undefined;
  /** Whether the root has test files that were not loaded. */
  readonly skippedTests: boolean;
  /** Whether a node came in a downloaded package, and so is not the user's to edit. */
  isDownloaded(node: Config): boolean;
}

/** What a rule knows of one root. */
export interface RootContext extends RootFacts {
  readonly state: State | undefined;
  /** @internal True only the first time in a run that it is given this module and key. */
  isNew(module: Module, key: string): boolean;
}

export function factsOf(root: LoadedRoot, loader: Loader): RootFacts {
  const { config, directory, engine } = root;
  const nodes = config.withTests();
  const downloaded = new Set<Config | undefined>();
  for (const node of nodes) {
    if (downloaded.has(node.parent) || (node.source && node.source.kind !== "local")) downloaded.add(node);
  }
  const isFolder = config.module.directory !== "";
  return {
    ...root,
    nodes,
    requirements: providerRequirements(config),
    lockFile: isFolder ? readLockFile(loader.files, directory, engine) : undefined,
    skippedTests: loader.options.tests === false && loader.readTests(directory, engine, []).length > 0,
    isDownloaded: (node) => downloaded.has(node),
  };
}

/** The provider that `init` installs for one in the state: OpenTofu moves HashiCorp's own to its registry. */
export function installedForState(provider: Provider, { engine, requirements }: RootContext): Provider {
  return requirements.has(provider.toString()) ? provider : onOwnRegistry(provider, engine);
}

function onOwnRegistry(provider: Provider, engine: EngineName): Provider {
  const moves = provider.host === DEFAULT_HOSTS.terraform && provider.namespace === "hashicorp";
  return moves ? new Provider(DEFAULT_HOSTS[engine], provider.namespace, provider.type) : provider;
}
