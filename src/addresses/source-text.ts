import { posix } from "node:path";
import { Problem } from "../util/wording.js";

/** The shortest spelling of a path, with no slash at its end. */
export function cleanPath(path: string): string {
  const clean = posix.normalize(path);
  return clean.length > 1 && clean.endsWith("/") ? clean.slice(0, -1) : clean;
}

/** Splits at the first `?`, which stays with the query. */
export function splitQuery(text: string): [beforeQuery: string, query: string] {
  const question = text.indexOf("?");
  return question < 0 ? [text, ""] : [text.slice(0, question), text.slice(question)];
}

/** Splits `package//subdirectory?query` into `package?query` and the cleaned subdirectory, or `""`. */
export function splitSubdirectory(text: string): [packageText: string, subdirectory: string] {
  const [path, query] = splitQuery(text);
  const scheme = path.indexOf("://");
  const slashes = path.indexOf("//", scheme < 0 ? 0 : scheme + 3);
  if (slashes < 0) return [text, ""];
  const subdirectory = path.slice(slashes + 2);
  return [path.slice(0, slashes) + query, subdirectory && cleanPath(subdirectory)];
}

/** The reverse of `splitSubdirectory`. */
export function joinSubdirectory(packageText: string, subdirectory: string): string {
  if (subdirectory === "") return packageText;
  const [path, query] = splitQuery(packageText);
  return `${path}//${subdirectory}${query}`;
}

/** The engines let a bare `..` through here, so an installer must still check where the path ends up. */
export function checkSubdirectory(subdirectory: string): Problem | undefined {
  if (!subdirectory.startsWith("../")) return undefined;
  return new Problem('The subdirectory after "//" leads out of the package: name a folder inside it.');
}

/** A module in a folder that is given relative to its caller. */
export interface LocalSource {
  readonly kind: "local";
  /** The engine's spelling, as in `modules.json`: a clean path that starts with `./` or `../`. */
  readonly normalized: string;
}

const LOCAL = /^\.\.?[/\\]/;
const ALREADY_CLEAN = /^(?:\.|\.\.(?:\/\.\.)*)(?:\/[^./\\][^/\\]*)+$/;

export function isLocalSource(text: string): boolean {
  return LOCAL.test(text);
}

export function parseLocalSource(text: string): LocalSource {
  if (ALREADY_CLEAN.test(text)) return { kind: "local", normalized: text };
  const path = cleanPath(text.replaceAll("\\", "/"));
  return { kind: "local", normalized: path.startsWith("../") ? path : `./${path}` };
}

const MASK = "***";

/** Any other query value may be a key, a token or a signature. */
const PUBLIC_PARAMETERS = /^(ref|rev|depth|tag|digest|version|archive|checksum|filename|region|aws_profile)$/;

/** A source address that is safe to show: passwords, tokens and keys become `***`. The address may be invalid. */
export function maskSource(text: string): string {
  if (isLocalSource(text)) return text;
  const masked = maskUserInfo(text);
  const question = masked.indexOf("?");
  if (question < 0) return masked;
  const parameters = masked.slice(question + 1).split(/(?<=[&;?])/);
  return masked.slice(0, question + 1) + parameters.map(maskParameter).join("");
}

function maskParameter(parameter: string): string {
  const equals = parameter.indexOf("=");
  const name = parameter.slice(0, equals);
  if (equals < 0 || PUBLIC_PARAMETERS.test(name)) return parameter;
  return `${name}=${MASK}${/[&;?]$/.exec(parameter)?.[0] ?? ""}`;
}

function maskUserInfo(text: string): string {
  const [prefix = "", scheme = ""] = /^\s*(?:\w+::)*(?:([\w+.-]*):\/\/)?/.exec(text) ?? [];
  const rest = text.slice(prefix.length);
  const firstAt = rest.indexOf("@");
  if (firstAt < 0) return text;
  const start = rest.slice(0, firstAt);
  // A password may hold a raw "/", "?" or "@"; a colon before a port or a drive's path starts none.
  const hasPassword = /^[^/?:[]*:(?!\d+[/?])/.test(start) && !/^[a-zA-Z]:[/\\]/.test(start);
  if (!hasPassword && (/[/?]/.test(start) || start === "git" || /(^|\+)ssh$/.test(scheme))) return text;
  const end = rest.slice(firstAt).search(hasPassword ? /\?|$/ : /[/?]|$/);
  // The user name goes too: a token is often given there, with a dummy password.
  return prefix + MASK + rest.slice(rest.lastIndexOf("@", firstAt + end));
}
