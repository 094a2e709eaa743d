import { Problem } from "../util/wording.js";
import { checkSubdirectory, cleanPath, joinSubdirectory, splitQuery, splitSubdirectory } from "./source-text.js";

/** A module that is downloaded straight from a URL. Its texts may hold secrets: show them through `maskSource`. */
export interface RemoteSource {
  readonly kind: "remote";
  /** The engine's spelling, as in `modules.json`. */
  readonly normalized: string;
  /** `normalized` without the subdirectory. */
  readonly package: string;
  /** The module's folder in the package, or `""`. */
  readonly subdirectory: string;
  /** What fetches the package: the name before `::`, or else the URL's scheme. It may be one that no engine has. */
  readonly getter: string;
  /** `package` without its `getter::`, and with its query. */
  readonly url: string;
  /** The branch, tag or commit that a Git source asks for. */
  readonly ref: string | undefined;
}

const FORCED_GETTER = /^([a-zA-Z\d]+)::(.+)$/;
const SCHEME = /^([a-zA-Z][a-zA-Z\d+.-]*):/;
const AUTHORITY = /^(?:[\w.:~!$&'()*+,;=%@-]*@)?(?:\[[\da-fA-F:.]+(?:%25[\w.-]+)?\]|[^\s@%[\]\\^`{|}:]*)(?::\d*)?$/;

/** Parses a URL or a shorthand for one. Gives undefined for text that looks like neither. */
export function parseRemoteSource(text: string): RemoteSource | Problem | undefined {
  const [packageText, writtenSubdirectory] = splitSubdirectory(text);
  const [writtenGetter, address] = splitGetter(packageText);
  const isUrl = SCHEME.test(address);
  const expanded = isUrl ? address : expandShorthand(address);
  if (typeof expanded !== "string") return expanded;

  const [expandedPackage, impliedSubdirectory] = splitSubdirectory(expanded);
  const [impliedGetter, url] = isUrl ? [undefined, expandedPackage] : splitGetter(expandedPackage);
  const subdirectory = impliedSubdirectory
    ? cleanPath(`${impliedSubdirectory}/${writtenSubdirectory}`)
    : writtenSubdirectory;
  const malformed = isUrl || url.startsWith("https:") ? checkUrl(url) : undefined;
  const problem = malformed ?? checkSubdirectory(writtenSubdirectory) ?? checkSubdirectory(subdirectory);
  if (problem) return problem;

  const forced = writtenGetter ?? impliedGetter;
  const getter = forced ?? SCHEME.exec(url)?.[1]?.toLowerCase() ?? "";
  const whole = forced ? `${forced}::${url}` : url;
  const ref = (getter === "git" && new URLSearchParams(splitQuery(url)[1]).get("ref")) || undefined;
  const normalized = joinSubdirectory(whole, subdirectory);
  return { kind: "remote", normalized, package: whole, subdirectory, getter, url, ref };
}

function splitGetter(text: string): [getter: string | undefined, rest: string] {
  const match = FORCED_GETTER.exec(text);
  return match ? [match[1], match[2] as string] : [undefined, text];
}

/** `URL` cannot judge this: the engines follow Go, which refuses much that the web's parser mends. */
function checkUrl(url: string): Problem | undefined {
  if (/[^ -~\u0080-\uffff]/.test(url)) {
    return new Problem("The URL holds a line break or another control character: remove it.");
  }
  const [hierarchy = "", authority = ""] = /^[^:]*:(?:\/\/([^/?#]*)|\/)[^?]*/.exec(url) ?? [];
  if (/%(?![\da-f]{2})/i.test(hierarchy)) return new Problem('The URL has a stray "%": write it as "%25".');
  if (AUTHORITY.test(authority)) return undefined;
  return new Problem(
    'The URL has an invalid host, port or login: put "/" between the host and the path, and percent-encode special characters in a password.',
  );
}

/** Expands an address with no scheme, such as `github.com/org/repo`, to `[getter::]URL`, if it is a known form. */
function expandShorthand(text: string): string | Problem | undefined {
  const [path, query] = splitQuery(text);
  if (path.startsWith("github.com/")) return expandGitHub(path, query === "?" ? "" : query);
  const scp = /^git@([^:]+):\/?(.+)$/.exec(path);
  if (scp) return expandScp(scp[1] as string, scp[2] as string, query);
  if (path.startsWith("bitbucket.org/")) return `git::https://${withGitSuffix(escapeUrlPath(path))}${query}`;
  if (path.includes("googleapis.com/")) return expandGcs(path, query);
  if (path.includes(".amazonaws.com/")) return expandS3(path, query);
  return text.startsWith("/") ? `file://${text}` : undefined;
}

function expandGitHub(path: string, query: string): string | Problem {
  const parts = escapeUrlPath(path).split("/");
  if (parts.length < 3) return new Problem('The GitHub address names no repository: write "github.com/owner/repo".');
  const subdirectory = parts.length > 3 ? `//${parts.slice(3).join("/")}` : "";
  return `git::https://${withGitSuffix(parts.slice(0, 3).join("/"))}${subdirectory}${query}`;
}

function expandScp(host: string, path: string, query: string): string | Problem {
  if (/;|%(?![\da-f]{2})/i.test(query)) {
    return new Problem('The query string has a stray ";" or "%": join arguments with "&", and write "%" as "%25".');
  }
  const parameters = new URLSearchParams(query);
  parameters.sort();
  // Go's escaping differs from the web's in these two characters.
  const sorted = parameters.toString().replaceAll("*", "%2A").replaceAll("%7E", "~");
  return `git::ssh://git@${host}/${escapePath(path).replace(/^\//, "")}${sorted && `?${sorted}`}`;
}

function expandGcs(path: string, query: string): string | Problem {
  const parts = escapeUrlPath(path).split("/");
  if (parts.length >= 5) return `gcs::https://www.googleapis.com/storage/${parts.slice(2).join("/")}${query}`;
  return new Problem('The Cloud Storage address is incomplete: write "www.googleapis.com/storage/v1/bucket/object".');
}

function expandS3(path: string, query: string): string | Problem {
  const [host = "", ...keyParts] = escapeUrlPath(path).split("/");
  const labels = host.split(".");
  const bucket = labels.length > 3 ? labels.splice(0, 1) : [];
  if (labels.length === 3 || (labels.length === 4 && labels[0] === "s3")) {
    return `s3::https://${labels.slice(0, -2).join(".")}.amazonaws.com/${[...bucket, ...keyParts].join("/")}${query}`;
  }
  return new Problem('The host is not one of S3\'s: write "bucket.s3.region.amazonaws.com/key".');
}

function withGitSuffix(path: string): string {
  return path.endsWith(".git") ? path : `${path}.git`;
}

/** Escapes a path in which `%` is an ordinary character. */
function escapePath(path: string): string {
  return path.replace(/[^\w.~$&+,/:;=@-]+/g, percentEncode);
}

/** Escapes a path that may hold escapes already. */
function escapeUrlPath(path: string): string {
  return path.replace(/[^\w.~$&+,/:;=@!'()*[\]%#-]+/g, percentEncode);
}

function percentEncode(text: string): string {
  return Buffer.from(text).toString("hex").toUpperCase().replace(/../g, "%$&");
}
