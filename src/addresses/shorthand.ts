import { Problem } from "../util/problem.js";
import { splitQuery } from "./subdirectory.js";

/** Expands an address with no scheme, such as `github.com/org/repo`, to `[getter::]URL`, if it is a known form. */
export function expandShorthand(text: string): string | Problem | undefined {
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
