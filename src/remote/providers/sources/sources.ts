import { asciiHost, displayHost } from "../../../addresses/host.js";
import { Provider } from "../../../addresses/provider.js";
import type { InstallationMethod } from "../../../load/engine/cli-config.js";
import type { Files } from "../../../load/files/files.js";
import type { LoadedRoot, Root } from "../../../load/root.js";
import { byKey, memoize } from "../../../util/memoize.js";
import { displayPath } from "../../../util/paths.js";
import { InstallError, unlessMissing } from "../../failure.js";
import { diskFiles } from "../../machine.js";
import { callerOf, type RegistryClient, type RegistryClients, registryHost } from "../../registry/client.js";
import { displayUrl, field, httpUrl, listAt } from "../../registry/documents.js";
import { jsonOf } from "../../registry/http.js";
import { canonicalVersion, type LocalPackage, packagesOf } from "./layout.js";
import { Installation } from "./methods.js";
import { ProviderRegistry } from "./registry-source.js";

/** A zip that a server offers. */
export interface RemoteZip {
  readonly layout: "remote";
  readonly url: URL;
  /** The download must match one of these, unless there are none. */
  readonly expected: readonly string[];
  /** The `zh:` hash of every file of the release. Only a registry gives them. */
  readonly releaseHashes: readonly string[];
  /** By platform, the `h1:` hashes that the registry lists for those files. Only OpenTofu reads them. */
  readonly platformHashes?: ReadonlyMap<string, string>;
  /** The ID of the key that signed `releaseHashes`. */
  readonly signedBy: string | undefined;
}

/** Where one version of a provider can be had for one platform. */
export type ProviderOffer = RemoteZip | LocalPackage;

/** A registry or a mirror, asked about one provider. */
export interface PackageSource {
  /** For messages. */
  readonly name: string;
  /** As listed: some may be malformed. */
  versions(): Promise<{ versions: string[]; warnings?: string[] }>;
  offer(version: string, platform: string): Promise<ProviderOffer | undefined>;
}

function folderSource(files: Files, folder: string, provider: Provider): PackageSource {
  const packages = packagesOf(files, folder, provider);
  return {
    name: displayPath(folder),
    versions: async () => ({ versions: packages.map(({ version }) => version) }),
    offer: async (version, platform) => packages.find((item) => item.version === version && item.platform === platform),
  };
}

function mirrorSource(client: RegistryClient, location: string, { host, namespace, type }: Provider): PackageSource {
  const base = httpUrl(location.replace(/\/?$/, "/"), undefined, 'The "url" of a network mirror');
  if (base.protocol !== "https:")
    throw new InstallError("download-failed", `The network mirror ${displayUrl(base)} must use HTTPS.`);
  const ask = (name: string) =>
    client
      .askAt(displayHost(base.host), new URL(`./${asciiHost(host)}/${namespace}/${type}/${name}.json`, base))
      .catch(unlessMissing);
  return {
    name: displayUrl(base),
    async versions() {
      const document = await ask("index");
      return { versions: Object.keys((document && field(jsonOf(document), "versions")) ?? {}) };
    },
    async offer(version, platform) {
      const document = await ask(version);
      const archive = document && field(field(jsonOf(document), "archives"), platform);
      if (!document || !archive) return undefined;
      const url = httpUrl(field(archive, "url"), document.url, "The mirror's link to the package");
      const expected = listAt(archive, "hashes").map(String);
      return { layout: "remote", url, expected, releaseHashes: [], signedBy: undefined };
    },
  };
}

/** Finds providers where `init` would: in registries and mirrors, by the rules of the CLI configuration. */
export class ProviderSources {
  /** The disk as it was when this run first looked. */
  readonly files = diskFiles();
  private readonly installations = memoize(byKey<Installation>);
  private readonly sources = memoize(byKey<PackageSource>);

  constructor(
    readonly clients: RegistryClients,
    /** Ask each provider's own registry, whatever the CLI configuration says. */
    private readonly direct = false,
  ) {}

  installation(root: Root): Installation {
    const { config, env } = this.clients.for(root.engine);
    return this.installations(
      `${root.engine} ${root.directory}`,
      () => new Installation(this.files, root, config, env),
    );
  }

  /** What all methods offer together, and the registry's warnings. Throws if none has the provider. */
  async versions(root: LoadedRoot, provider: Provider): Promise<{ versions: string[]; warnings: string[] }> {
    const sources = this.sourcesFor(root, provider);
    const answers = await Promise.all(sources.map((source) => source.versions()));
    const versions = new Set(
      answers.flatMap((answer) => answer.versions).flatMap((text) => canonicalVersion(text) ?? []),
    );
    if (versions.size === 0)
      throw new InstallError("not-in-registry", `No release of it is in ${namesOf(sources)}. Check its "source".`);
    return { versions: [...versions], warnings: answers.flatMap(({ warnings = [] }) => warnings) };
  }

  /** From the first method that has the package. */
  async offer(root: LoadedRoot, provider: Provider, version: string, platform: string): Promise<ProviderOffer> {
    const sources = this.sourcesFor(root, provider);
    for (const source of sources) {
      const offer = await source.offer(version, platform);
      if (offer) return offer;
    }
    throw new InstallError("not-in-registry", `There is no such package in ${namesOf(sources)}.`);
  }

  /** The platforms for which a version is in a mirror on this machine. */
  mirroredPlatforms(root: Root, provider: Provider, version: string): string[] {
    const mirrors = this.methodsFor(root, provider).filter(({ kind }) => kind === "filesystem_mirror");
    const packages = mirrors.flatMap(({ location }) => packagesOf(this.files, location, provider));
    return [...new Set(packages.filter((item) => item.version === version).map(({ platform }) => platform))];
  }

  private methodsFor(root: Root, provider: Provider): Pick<InstallationMethod, "kind" | "location">[] {
    return this.direct ? [{ kind: "direct", location: "" }] : this.installation(root).methodsFor(provider);
  }

  private sourcesFor(root: LoadedRoot, provider: Provider): PackageSource[] {
    const methods = this.methodsFor(root, provider);
    if (methods.length === 0)
      throw new InstallError(
        "not-in-registry",
        'No method of "provider_installation" in the CLI configuration covers it.',
      );
    const client = this.clients.for(root.engine);
    return methods.map(({ kind, location }) => {
      const host = kind === "direct" ? registryHost(provider.host, callerOf(root)) : "";
      return this.sources(`${root.engine} ${kind} ${location} ${host} ${provider}`, () => {
        if (kind === "direct")
          return new ProviderRegistry(client, new Provider(host, provider.namespace, provider.type));
        if (kind === "filesystem_mirror") return folderSource(this.files, location, provider);
        if (kind === "network_mirror") return mirrorSource(client, location, provider);
        throw new InstallError("unsupported-source", 'tftree cannot read an "oci_mirror". Use "tofu init".');
      });
    });
  }
}

function namesOf(sources: readonly PackageSource[]): string {
  return sources.map(({ name }) => name).join(" or ");
}
