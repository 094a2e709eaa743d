import { Parser } from "htmlparser2";
import { maskSource, parseModuleSource, type RemoteSource } from "../../addresses/module-source.js";
import { DEFAULT_ENGINE } from "../../engines/engines.js";
import { Problem } from "../../util/problem.js";
import { quote } from "../../util/wording.js";
import { InstallError } from "../failure.js";
import type { RegistryClient } from "../registry/client.js";
import { textOf } from "../registry/http.js";
import { displayUrl, httpUrl } from "../registry/url.js";

/** The source that a server at `base` names as the place of a package. */
export function parseLocation(location: unknown, base: URL): RemoteSource {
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
