import { type Diagnostic, diagnostic } from "../../../diagnostics/diagnostic.js";
import { currentLockFile, type LockEntry } from "../../../load/lock/lock-file.js";
import type { LoadedRoot } from "../../../load/root.js";
import { byKey, memoize } from "../../../util/memoize.js";
import { displayPath } from "../../../util/paths.js";
import { failureDiagnostic } from "../../failure.js";
import { currentPlatform } from "../../machine.js";
import { RegistryClients } from "../../registry/client.js";
import type { NetworkOptions } from "../../registry/options.js";
import { packagesOf } from "../sources/layout.js";
import { ProviderSources } from "../sources/sources.js";
import { fingerprint, hashFolder } from "./hashes.js";

/** Hashes each package once, however many roots link to it, and again if it changes. */
export class Hasher {
  private readonly hashes = memoize(byKey<Promise<string>>);

  async hash(folder: string): Promise<string> {
    return this.hashes(fingerprint(folder), () => hashFolder(folder));
  }
}

export function checksumMismatch({ provider, version, hashes, range }: LockEntry, folder: string): Diagnostic {
  const detail = hashes.some((hash) => hash.startsWith("h1:"))
    ? `matches no "h1:" hash of this entry. It was changed, or the entry has none for ${currentPlatform()}. Run "tftree get --providers".`
    : 'cannot be verified, since this entry has no "h1:" hash. Run "tftree lock".';
  return diagnostic("provider-checksum-mismatch", range, `${provider} ${version} in ${displayPath(folder)} ${detail}`);
}

/** Compares installed packages with lock files. Share one among roots, so that each package is read once. */
export class PackageVerifier {
  private readonly clients: RegistryClients;
  private readonly hasher = new Hasher();

  constructor(options: Pick<NetworkOptions, "env"> = {}) {
    this.clients = new RegistryClients(options);
  }

  /** Reports each package in the root's `.terraform/providers` that the engine would refuse for its content. */
  async verify(root: LoadedRoot): Promise<Diagnostic[]> {
    const { files, overrides, providersDirectory } = new ProviderSources(this.clients).installation(root);
    const entries = currentLockFile(root)?.entries ?? [];
    const findings = Array.from(entries, async ([fqn, entry]) => {
      const installed = packagesOf(files, providersDirectory, entry.provider).find(
        (item) => item.version === entry.version && item.platform === currentPlatform() && item.layout === "unpacked",
      );
      if (!installed || entry.hashes.length === 0 || overrides.has(fqn)) return [];
      return this.hasher.hash(installed.path).then(
        (hash) => (entry.hashes.includes(hash) ? [] : [checksumMismatch(entry, installed.path)]),
        (thrown) => [failureDiagnostic(thrown, entry.range)],
      );
    });
    return (await Promise.all(findings)).flat();
  }
}
