import { byKey, memoize } from "../../util/memoize.js";
import { type PackageFiles, tarballOf } from "./archives.js";
import { type BuiltRelease, buildRelease, type ProviderRelease, packagesOf } from "./provider-release.js";

/** An answer of the registry. The status is 200 by default. */
export interface Reply {
  readonly status?: number;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | Uint8Array;
  /** Sends only this many bytes of the body, and then drops the connection. */
  readonly cutAfter?: number;
}

const NOT_FOUND: Reply = { status: 404 };

function json(value: unknown): Reply {
  return { headers: { "content-type": "application/json" }, body: JSON.stringify(value) };
}

function versionsIn<T>(all: Map<string, Map<string, T>>, address: string): Map<string, T> {
  const versions = all.get(address.toLowerCase()) ?? new Map<string, T>();
  all.set(address.toLowerCase(), versions);
  return versions;
}

/** What a registry holds, and the answer that its protocols give for each path. */
export class Catalogue {
  private readonly modules = new Map<string, Map<string, string>>();
  private readonly providers = new Map<string, Map<string, ProviderRelease>>();
  private readonly files = new Map<string, Reply>();
  private readonly built = memoize(byKey<Promise<BuiltRelease>>);

  addFile(path: string, reply: Reply): void {
    this.files.set(path, reply);
  }

  addModule(address: string, version: string, content: PackageFiles | string): void {
    const archive = `/archives/${address}/${version}.tar.gz`;
    if (typeof content !== "string") this.addFile(archive, { body: tarballOf(content) });
    versionsIn(this.modules, address).set(version, typeof content === "string" ? content : archive);
  }

  addProvider(address: string, version: string, release: ProviderRelease): void {
    versionsIn(this.providers, address).set(version, release);
  }

  async answer(path: string): Promise<Reply> {
    const file = this.files.get(path);
    if (file) return file;
    if (path === "/.well-known/terraform.json")
      return json({ "modules.v1": "/v1/modules/", "providers.v1": "/v1/providers/" });
    const [, module, moduleRest = ""] = /^\/v1\/modules\/([^/]+\/[^/]+\/[^/]+)\/(.+)$/.exec(path) ?? [];
    if (module) return this.moduleAnswer(module, moduleRest);
    const [, provider, rest = ""] =
      /^\/(?:v1\/providers|releases|mirror\/[^/]+)\/([^/]+\/[^/]+)\/(.+)$/.exec(path) ?? [];
    return (provider && (await this.providerAnswer(provider.toLowerCase(), rest))) || NOT_FOUND;
  }

  private moduleAnswer(address: string, rest: string): Reply {
    const versions = this.modules.get(address.toLowerCase());
    if (versions && rest === "versions")
      return json({ modules: [{ versions: Array.from(versions.keys(), (version) => ({ version })) }] });
    const version = rest.replace(/\/download$/, "");
    const location = versions?.get(version) ?? versions?.get(`v${version}`);
    return location === undefined ? NOT_FOUND : { status: 204, headers: { "x-terraform-get": location } };
  }

  private async providerAnswer(address: string, rest: string): Promise<Reply | undefined> {
    const versions = this.providers.get(address);
    if (!versions) return undefined;
    const type = address.slice(address.indexOf("/") + 1);
    const protocolsOf = ({ protocols = ["5.0"] }: ProviderRelease): readonly string[] => protocols;
    if (rest === "index.json") return json({ versions: Object.fromEntries([...versions.keys()].map((v) => [v, {}])) });
    if (rest === "versions") {
      const listed = Array.from(versions, ([version, release]) => ({
        version,
        protocols: protocolsOf(release),
        platforms: packagesOf(type, version, release).map(([name]) => platformOf(name)),
      }));
      return json({ versions: listed, warnings: null });
    }

    const [version = "", ...parts] = rest.replace(/\.json$/, "").split("/");
    const release = versions.get(version);
    if (!release) return undefined;
    const build = () => buildRelease(type, version, release);
    const { zips, sums, signature, key } = await this.built(`${address} ${version}`, build);
    const folder = `/releases/${address}/${version}`;
    const [name, os, arch] = parts;
    if (name === undefined) {
      const archives = zips.map((zip) => [
        zip.platform,
        { url: `${folder}/${zip.filename}`, hashes: [`zh:${zip.shasum}`] },
      ]);
      return json({ archives: Object.fromEntries(archives) });
    }
    if (name === "SHA256SUMS") return { body: sums };
    if (name === "SHA256SUMS.sig") return { body: signature };
    const zip = zips.find(({ filename, platform }) => filename === name || platform === `${os}_${arch}`);
    if (!zip || name !== "download") return zip && { body: zip.bytes };
    return json({
      protocols: protocolsOf(release),
      os,
      arch,
      filename: zip.filename,
      shasum: zip.shasum,
      download_url: `${folder}/${zip.filename}`,
      shasums_url: `${folder}/SHA256SUMS`,
      shasums_signature_url: `${folder}/SHA256SUMS.sig`,
      signing_keys: { gpg_public_keys: [key] },
    });
  }
}

function platformOf(name: string): object {
  const [os, arch] = name.split("_");
  return { os, arch };
}
