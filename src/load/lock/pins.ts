import { Provider } from "../../addresses/provider.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { ENGINES, type EngineName, otherEngine } from "../../engines/engines.js";
import type { Requirements } from "../../requirements/requirements.js";
import { Problem, someOf } from "../../util/wording.js";
import { parseVersion, type Version } from "../../versions/version.js";
import type { LoadedRoot } from "../root.js";
import type { State } from "../state/state.js";
import { type LockEntry, type LockFile, lockFileOf } from "./lock-file.js";

/** What `init` must find in a lock file, and what it finds there. */
export interface Pins {
  /** By FQN, all that the configuration or the state needs, apart from the built-in provider. */
  readonly needed: ReadonlyMap<string, Provider>;
  /** By the FQN that is needed: entries that the other engine wrote, for its own registry. */
  readonly foreign: ReadonlyMap<string, LockEntry>;
  /** The entries that nothing needs. */
  readonly unused: readonly LockEntry[];
}

/** The entry that pins a provider: its own or, in a file from before a change of engine, that of the other registry. */
export function pinOf(lockFile: LockFile | undefined, provider: Provider, engine: EngineName): LockEntry | undefined {
  const own = lockFile?.entries.get(provider.toString());
  if (own || provider.host !== ENGINES[engine].defaultHost) return own;
  return lockFile?.entries.get(`${otherEngine(ENGINES[engine]).defaultHost}/${provider.namespace}/${provider.type}`);
}

/** The provider that `init` installs for one in the state: OpenTofu moves HashiCorp's own to its registry. */
export function installedForState(provider: Provider, requirements: Requirements, engine: EngineName): Provider {
  const { defaultHost, registry } = ENGINES[engine];
  const isAdopted = provider.host === registry.adoptsProvidersOf && provider.namespace === "hashicorp";
  if (!isAdopted || requirements.has(provider.toString())) return provider;
  return new Provider(defaultHost, provider.namespace, provider.type);
}

/** Sets a lock file's entries against a root's needs. */
export function matchPins(root: {
  readonly engine: EngineName;
  readonly lockFile: LockFile | undefined;
  readonly requirements: Requirements;
  readonly state: State | undefined;
}): Pins {
  const { engine, lockFile, requirements, state } = root;
  const forState = (state?.providers ?? [])
    .filter(({ provider }) => !provider.isLegacy)
    .map(({ provider }) => installedForState(provider, requirements, engine));
  const providers = [...Array.from(requirements.values(), ({ provider }) => provider), ...forState];
  const needed = new Map(providers.filter(({ isBuiltIn }) => !isBuiltIn).map((provider) => [`${provider}`, provider]));
  const foreign = new Map<string, LockEntry>();
  const unused = new Set(lockFile?.entries.values());
  for (const [fqn, provider] of needed) {
    const entry = pinOf(lockFile, provider, engine);
    if (entry) unused.delete(entry);
    if (entry && !entry.provider.equals(provider)) foreign.set(fqn, entry);
  }
  return { needed, foreign, unused: [...unused] };
}

/** The one warning for all entries of the other engine's registry. `advice` is made of whole sentences. */
export function foreignPinsWarning({ foreign }: Pins, engine: EngineName, advice: string): Diagnostic | undefined {
  const entries = [...foreign.values()];
  const [first] = entries;
  if (!first) return undefined;
  const { title, defaultHost } = ENGINES[engine];
  const pins = someOf(entries, ({ provider, version }) => `${provider.namespace}/${provider.type} ${version}`);
  const detail = `This root runs ${title}, which takes providers from ${defaultHost}, but ${first.provider.host} is named for ${pins}.`;
  return diagnostic("lock-other-registry", first.range, `${detail} ${advice}`);
}

/** The version of a provider in a root's lock file. */
export function lockedVersion(root: LoadedRoot, provider: Provider): Version | undefined {
  const entry = pinOf(lockFileOf(root), provider, root.engine);
  const version = entry && parseVersion(entry.version, "provider");
  return version instanceof Problem ? undefined : version;
}
