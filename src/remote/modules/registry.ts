import type { RegistrySource, RemoteSource } from "../../addresses/module-source.js";
import { Problem } from "../../util/problem.js";
import { compareVersions, parseVersion, type Version } from "../../versions/version.js";
import { InstallError } from "../failure.js";
import type { RegistryClient } from "../registry/client.js";
import { jsonOf } from "../registry/http.js";
import { field, listAt } from "../registry/json.js";
import { parseLocation } from "./location.js";

function pathOf({ namespace, name, system }: RegistrySource): string {
  return `${namespace}/${name}/${system}`;
}

/** The valid ones among listed versions, oldest first, and spelled as the engines spell them in URLs and manifests. */
export function orderedVersions(listed: readonly string[]): string[] {
  return listed
    .map((text) => parseVersion(text, "module"))
    .filter((version): version is Version => !(version instanceof Problem))
    .sort(compareVersions)
    .map(String);
}

export async function listVersions(client: RegistryClient, source: RegistrySource): Promise<string[]> {
  const document = await client.ask(source.host, "modules.v1", `${pathOf(source)}/versions`).catch((thrown) => {
    if (!(thrown instanceof InstallError) || thrown.status !== 404) throw thrown;
    const detail = `${source.host} has no module ${pathOf(source)}. Check the source and, for a private module, the token.`;
    throw new InstallError("not-in-registry", detail, 404);
  });
  const [module] = listAt(jsonOf(document), "modules");
  return orderedVersions(listAt(module, "versions").map((entry) => String(field(entry, "version"))));
}

/** Where the registry says that a release is. Each engine looks first where it would look itself. */
export async function locateRelease(
  client: RegistryClient,
  source: RegistrySource,
  version: string,
): Promise<RemoteSource> {
  const document = await client.ask(source.host, "modules.v1", `${pathOf(source)}/${version}/download`);
  const header = document.headers["x-terraform-get"];
  const readsBody = document.body.length > 0 && (client.engine === "opentofu" || !header);
  return parseLocation((readsBody && field(jsonOf(document), "location")) || header, document.url);
}
