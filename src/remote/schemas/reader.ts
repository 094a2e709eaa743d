import { basename } from "node:path";
import type { Provider } from "../../addresses/provider.js";
import { BUILT_IN_SCHEMA } from "../../config/schemas/built-in.js";
import type { ProviderSchema, ProviderSchemas } from "../../config/schemas/schema-types.js";
import { type Diagnostic, diagnostic, hasErrors, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import { loadedRootsOf, type RootOptions, type RootOrPath } from "../../load/loader.js";
import { currentLockFile, type LockEntry } from "../../load/lock/lock-file.js";
import type { LoadedRoot } from "../../load/root.js";
import { type ProviderRequirement, providerRequirements } from "../../requirements/requirements.js";
import { byKey, memoize } from "../../util/memoize.js";
import { cacheDirectory } from "../cache.js";
import { asInstallError } from "../failure.js";
import { packagesIn, select } from "../providers/packages/discovery.js";
import { fingerprint } from "../providers/packages/hashes.js";
import { checksumMismatch, Hasher } from "../providers/packages/verify.js";
import { executableIn } from "../providers/sources/layout.js";
import type { Installation } from "../providers/sources/methods.js";
import { ProviderSources } from "../providers/sources/sources.js";
import { RegistryClients } from "../registry/client.js";
import { type NetworkOptions, withEnvironment } from "../registry/options.js";
import { PluginClient } from "./client/client.js";
import { type AskOptions, askForSchema, PluginError, type ProviderPlugin } from "./plugin.js";
import { SchemaStore } from "./store.js";

/** How to get schemas. */
export interface SchemaOptions extends AskOptions, Pick<NetworkOptions, "env" | "cacheDirectory"> {
  /** Gives a plugin to ask in place of a provider's package. Its answer is not cached. */
  readonly standIn?: ((provider: Provider) => ProviderPlugin | undefined) | undefined;
}

/** The schemas of a root's providers. */
export interface SchemasResult {
  readonly schemas: ProviderSchemas;
  /** Why any is missing. */
  readonly diagnostics: readonly Diagnostic[];
  /** Whether there is one for each required provider. */
  readonly complete: boolean;
}

/** Gets schemas from installed providers. Share one among the roots of a run, so that each package is asked once. */
export class SchemaReader {
  private readonly sources: ProviderSources;
  private readonly store: SchemaStore;
  private readonly hasher = new Hasher();
  private readonly stored = memoize(byKey<ProviderSchema | undefined>);
  private readonly asked = memoize(byKey<Promise<ProviderSchema>>);

  constructor(private readonly options: SchemaOptions = {}) {
    this.sources = new ProviderSources(new RegistryClients({ env: options.env }));
    this.store = new SchemaStore(cacheDirectory(options));
  }

  /** Starts each required provider whose schema is not cached, once its hash matches the lock file. */
  async read(root: LoadedRoot): Promise<SchemasResult> {
    const installation = this.sources.installation(root);
    const lock = currentLockFile(root);
    const diagnostics = [...this.sources.clients.for(root.engine).config.diagnostics, ...(lock?.diagnostics ?? [])];
    const schemas = new Map<string, ProviderSchema>();
    if (hasErrors(diagnostics)) return { schemas, diagnostics, complete: false };
    const answers = await Promise.all(
      Array.from(providerRequirements(root.config), async ([fqn, need]) => {
        const answer = await this.schemaOf(need, lock?.entries.get(fqn), installation).catch((thrown) => {
          const { message } = thrown instanceof PluginError ? thrown : asInstallError(thrown);
          return diagnostic("provider-failed", need.origins[0]?.range, `${fqn}: ${message}`);
        });
        return [fqn, answer] as const;
      }),
    );
    for (const [fqn, answer] of answers) {
      if ("severity" in answer) diagnostics.push(answer);
      else schemas.set(fqn, answer);
    }
    return { schemas, diagnostics: tidyDiagnostics(diagnostics), complete: schemas.size === answers.length };
  }

  private async schemaOf(
    need: ProviderRequirement,
    entry: LockEntry | undefined,
    installation: Installation,
  ): Promise<ProviderSchema | Diagnostic> {
    const { provider, origins } = need;
    const standIn = this.options.standIn?.(provider);
    if (standIn) return askForSchema(standIn, this.options);
    const { status, reason, package: chosen } = select(need, entry, packagesIn(installation, provider), installation);
    if (status === "built-in") return BUILT_IN_SCHEMA;
    const executable = chosen?.layout === "unpacked" && executableIn(installation.files, chosen.path, provider);
    if (executable && status === "overridden") return this.asked(executable, () => this.start(executable));
    if (executable && entry) return this.fromPackage(entry, chosen.path, executable);

    let advice = reason;
    if (!entry && !installation.overrides.has(`${provider}`))
      advice = 'Only a locked provider is started. Run "tftree lock", and then "tftree get --providers".';
    else if (entry && !chosen && need.constraints.allows(entry.version)) advice += ' Run "tftree get --providers".';
    return diagnostic("provider-not-installed", origins[0]?.range, `${provider}: ${advice}`);
  }

  private async fromPackage(
    entry: LockEntry,
    folder: string,
    executable: string,
  ): Promise<ProviderSchema | Diagnostic> {
    const { store } = this;
    const keyOf = (hash: string): string => `${hash} ${basename(executable)}`;
    const cached = (hash: string) => this.stored(keyOf(hash), () => store.schema(keyOf(hash)));
    // Hashing a large package takes longer than all the rest, and nothing is started on this path.
    const print = fingerprint(folder);
    const last = store.lastHash(print);
    const unchanged = last && entry.hashes.includes(last) && cached(last);
    if (unchanged) return unchanged;

    const hash = await this.hasher.hash(folder);
    if (!entry.hashes.includes(hash) || fingerprint(folder) !== print) return checksumMismatch(entry, folder);
    store.saveHash(print, hash);
    return (
      cached(hash) ??
      this.asked(keyOf(hash), async () => {
        const schema = await this.start(executable);
        store.saveSchema(keyOf(hash), schema);
        return schema;
      })
    );
  }

  private async start(executable: string): Promise<ProviderSchema> {
    this.options.signal?.throwIfAborted();
    return askForSchema(new PluginClient(executable), this.options);
  }
}

/** The schema of each provider that a root requires, used or not. This starts other people's programs. */
export function readSchemas(given: RootOrPath, options: SchemaOptions & RootOptions = {}): Promise<SchemasResult> {
  const [root] = [...loadedRootsOf(given, options)] as [LoadedRoot];
  return new SchemaReader(withEnvironment(options)).read(root);
}
