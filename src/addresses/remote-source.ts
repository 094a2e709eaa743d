import { Problem } from "../util/problem.js";
import { expandShorthand } from "./shorthand.js";
import { checkSubdirectory, cleanPath, joinSubdirectory, splitQuery, splitSubdirectory } from "./subdirectory.js";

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
