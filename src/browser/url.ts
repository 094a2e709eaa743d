// Stands for node:url.
import { toUnicode } from "punycode/punycode.js";

export function domainToASCII(domain: string): string {
  return URL.canParse(`https://${domain}`) ? new URL(`https://${domain}`).hostname : "";
}

export function domainToUnicode(domain: string): string {
  return toUnicode(domainToASCII(domain));
}

export function pathToFileURL(path: string): URL {
  return new URL(`file://${path.split("/").map(encodeURIComponent).join("/")}`);
}
