import type { RegistrySource, RemoteSource } from "../../addresses/module-source.js";
import { ENGINES } from "../../engines/engines.js";
import { Problem } from "../../util/problem.js";
import { compareVersions, parseVersion, type Version } from "../../versions/version.js";
import { InstallError, unlessMissing } from "../failure.js";
import type { RegistryClient } from "../registry/client.js";
import { jsonOf } from "../registry/http.js";
import { field, listAt } from "../registry/json.js";
import { httpUrl } from "../registry/url.js";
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
  const document = await client.ask(source.host, "modules.v1", `${pathOf(source)}/versions`).catch(unlessMissing);
  if (!document) {
    const detail = `${source.host} has no module ${pathOf(source)}. Check the source and, for a private module, the token.`;
    throw new InstallError("not-in-registry", detail, 404);
  }
  const [module] = listAt(jsonOf(document), "modules");
  return orderedVersions(listAt(module, "versions").map((entry) => String(field(entry, "version"))));
}

/** An archive that the registry serves itself. */
export interface DirectLocation {
  readonly kind: "direct";
  readonly url: URL;
  /** The host whose token the download gets, if the registry asks for that. */
  readonly tokenHost: string | undefined;
}

/** Where the registry says that a release is. Each engine looks first where it would look itself. */
export async function locateRelease(
  client: RegistryClient,
  source: RegistrySource,
  version: string,
): Promise<RemoteSource | DirectLocation> {
  const document = await client.ask(source.host, "modules.v1", `${pathOf(source)}/${version}/download`);
  const header = document.headers["x-terraform-get"];
  const { prefersLocationInBody, sharesCredentialsWithDownloads } = ENGINES[client.engine].registry;
  const body = document.body.length > 0 && (prefersLocationInBody || !header) ? jsonOf(document) : undefined;
  const location = field(body, "location");
  const usesToken = sharesCredentialsWithDownloads ? field(body, "use_registry_credentials") : undefined;
  if (typeof usesToken !== "boolean") return parseLocation(location || header, document.url);
  const url = httpUrl(location, document.url, "The package's location");
  return { kind: "direct", url, tokenHost: usesToken ? source.host : undefined };
}
