import { BlockList, isIP } from "node:net";
import type { Environment } from "../../util/environment.js";

function isInBlock(address: string, block: string): boolean {
  const [base = "", bits] = block.split("/");
  const family = isIP(address);
  if (family === 0 || isIP(base) !== family || !(Number(bits) <= (family === 4 ? 32 : 128))) return false;
  const list = new BlockList();
  list.addSubnet(base, Math.abs(Math.trunc(Number(bits))), family === 4 ? "ipv4" : "ipv6");
  return list.check(address, family === 4 ? "ipv4" : "ipv6");
}

function isExempt(url: URL, entry: string): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  if (entry === "*" || entry === host) return true;
  if (entry.includes("/")) return isInBlock(host, entry);
  const [, name = "", port] = /^\*?(.*?)(?::(\d+))?$/.exec(entry) ?? [];
  if (name === "" || (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80")))) return false;
  return url.hostname === name || url.hostname.endsWith(name.startsWith(".") ? name : `.${name}`);
}

/** The proxy for a URL by Go's rules, which the engines follow: `NO_PROXY` takes domains and CIDR blocks, and loopback is direct. */
export function proxyFor(url: URL, env: Environment): string | undefined {
  const proxy = url.protocol === "https:" ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  if (!proxy || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname)) return undefined;
  const exemptions = (env.NO_PROXY || env.no_proxy || "").toLowerCase().split(",");
  if (exemptions.some((entry) => isExempt(url, entry.trim()))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}
