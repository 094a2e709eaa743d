// Asks where a module is: its registry, or a URL that only names another source.
import { Parser } from "htmlparser2";
import {
  maskSource,
  parseModuleSource,
  type RegistrySource,
  type RemoteSource,
} from "../../addresses/module-source.js";
import { DEFAULT_ENGINE, ENGINES } from "../../engines/engines.js";
import { Problem, quote } from "../../util/wording.js";
import { compareVersions, parseVersion, type Version } from "../../versions/version.js";
import { InstallError, unlessMissing } from "../failure.js";
import type { RegistryClient } from "../registry/client.js";
import { displayUrl, field, httpUrl, listAt } from "../registry/documents.js";
import { jsonOf, textOf } from "../registry/http.js";

/** The source that a server at `base` names as the place of a package. */
function parseLocation(location: unknown, base: URL): RemoteSource {
  const problem = (text: string): InstallError => new InstallError("download-failed", `${displayUrl(base)} ${text}.`);
  if (typeof location !== "string" || location === "") throw problem("does not say where the package is");
  const text = /^\.{0,2}\//.test(location) ? httpUrl(location, base, "The package's location").href : location;
  const source = parseModuleSource(text, DEFAULT_ENGINE);
  if (source instanceof Problem || source.kind !== "remote")
    throw problem(
      `gives ${quote(maskSource(location))} as the package's location, which is no URL that can be fetched`,
    );
  if (source.getter === "file") throw problem("gives a folder of this machine as the package's location");
  return source;
}

function metaLocation(html: string): string | undefined {
  let location: string | undefined;
  new Parser({
    onopentag(tag, { name, content }) {
      if (tag === "meta" && name === "terraform-get") location ??= content;
    },
  }).end(html);
  return location;
}

/** Asks a URL that is no archive for the real source. */
export async function askForLocation(address: string, client: RegistryClient): Promise<RemoteSource> {
  const url = httpUrl(address, undefined, "The source");
  url.search += `${url.search ? "&" : ""}terraform-get=1`;
  const answer = await client.http.document(url, client.loginFor(url));
  const location = answer.headers["x-terraform-get"] || metaLocation(textOf(answer));
  if (location) return parseLocation(location, answer.url);
  const advice = 'For a Git repository put "git::" before the URL; for an archive add "?archive=zip" or the like.';
  throw new InstallError(
    "download-failed",
    `${maskSource(address)} is no archive and names no other source. ${advice}`,
  );
}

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
