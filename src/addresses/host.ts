import { domainToASCII, domainToUnicode } from "node:url";
import { Problem } from "../util/wording.js";

const PLAIN = /^[a-zA-Z\d.-]*$/;
const FORBIDDEN_ASCII = /[^a-zA-Z\d.\u0080-\uffff-]/;
const MISPLACED_DASH = /^-|-$|^..--/;
/** Node reads a name that ends in a number as an IPv4 address; a last label of letters prevents that. */
const LAST_LABEL = ".a";

/** Folds case and Unicode as IDNA does, or gives undefined for a name that IDNA refuses. */
export function foldDomain(name: string): string | undefined {
  if (FORBIDDEN_ASCII.test(name)) return undefined;
  const folded =
    PLAIN.test(name) && !name.includes("--")
      ? name.toLowerCase()
      : domainToUnicode(name + LAST_LABEL).slice(0, -LAST_LABEL.length);
  const labels = folded.replace(/\.$/, "").split(".");
  const valid = !FORBIDDEN_ASCII.test(folded) && labels.every((label) => label !== "" && !MISPLACED_DASH.test(label));
  return valid ? folded : undefined;
}

/** Normalises `host[:port]` to the form that the engines display: lower case, Unicode, and no `:443`. */
export function parseHost(text: string): string | Problem {
  // The text is not quoted in a message, since it may be `user:password@host`.
  const [name, portText] = splitPort(text);
  if (text.includes("@")) {
    return new Problem("A registry host cannot hold a user name or password: put a token in the CLI configuration.");
  }
  const port = portText === "" ? 443 : Number(portText.slice(1));
  if (!/^(:[+-]?\d+)?$/.test(portText) || port > 65535) {
    return new Problem("The port of the registry host is not valid: write a number up to 65535, or leave it out.");
  }
  if (/(^|\.)xn--/.test(name)) {
    return new Problem('The registry host is in punycode ("xn--"): write it in its Unicode form.');
  }
  const folded = foldDomain(name);
  if (folded === undefined) {
    return new Problem(
      `${JSON.stringify(name)} is not a host name: use letters, digits and inner dashes, in parts joined by dots.`,
    );
  }
  return port === 443 ? folded : `${folded}:${port}`;
}

/** The punycode form of a host from `parseHost`, for URLs and the names of environment variables. */
export function asciiHost(host: string): string {
  const [name, port] = splitPort(host);
  if (PLAIN.test(name)) return host;
  const ascii = domainToASCII(name + LAST_LABEL);
  return ascii.slice(0, -LAST_LABEL.length) + port;
}

/** The display form of a host that may be in punycode, or the host unchanged if it is not valid. */
export function displayHost(host: string): string {
  const [name, port] = splitPort(host);
  return (foldDomain(name) ?? name) + port;
}

function splitPort(text: string): [name: string, colonAndPort: string] {
  const colon = text.indexOf(":");
  return colon < 0 ? [text, ""] : [text.slice(0, colon), text.slice(colon)];
}
