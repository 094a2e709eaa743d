import type { Provider } from "../../addresses/provider.js";
import { InstallError } from "../failure.js";
import type { RegistryClient } from "./client.js";
import { jsonOf } from "./http.js";
import { field, listAt } from "./json.js";

/** One entry of a provider's list of versions. The version is as listed, and may be malformed. */
export interface ProviderRelease {
  readonly version: string;
  readonly protocols: readonly string[];
  /** `linux_amd64` */
  readonly platforms: readonly string[];
}

/** What a provider's own registry lists, and its warnings for the user. */
export async function providerVersions(
  client: RegistryClient,
  { host, namespace, type }: Provider,
): Promise<{ releases: ProviderRelease[]; warnings: string[] }> {
  const document = await client.ask(host, "providers.v1", `${namespace}/${type}/versions`).catch((thrown) => {
    if (!(thrown instanceof InstallError) || thrown.status !== 404) throw thrown;
    throw new InstallError("not-in-registry", `${host} has no provider ${namespace}/${type}. Check its "source".`, 404);
  });
  const answer = jsonOf(document);
  const releases = listAt(answer, "versions").map((entry) => ({
    version: String(field(entry, "version")),
    protocols: listAt(entry, "protocols").map(String),
    platforms: listAt(entry, "platforms").map((platform) => `${field(platform, "os")}_${field(platform, "arch")}`),
  }));
  return { releases, warnings: listAt(answer, "warnings").map(String) };
}
