import { setMaxListeners } from "node:events";
import type { Agent, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import * as http from "node:http";
import * as https from "node:https";
import { BlockList, isIP } from "node:net";
import { delimiter, join, resolve } from "node:path";
import * as tls from "node:tls";
import { createSecureContext, type SecureContext } from "node:tls";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import type { Files } from "../../load/files/files.js";
import type { Environment } from "../../util/program.js";
import { InstallError } from "../failure.js";
import { diskFiles } from "../machine.js";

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

/** Where Linux distributions and the BSDs keep their authorities. */
const SYSTEM_FILES = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
  "/etc/pki/tls/cacert.pem",
  "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
  "/etc/ssl/cert.pem",
  "/usr/local/etc/ssl/cert.pem",
];
const SYSTEM_FOLDERS = ["/etc/ssl/certs", "/etc/pki/tls/certs"];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Node reads the stores of macOS and Windows from 22.15 on. */
function storeOfSystem(): string[] {
  const { getCACertificates } = tls as { getCACertificates?: (type: "system") => string[] };
  return process.platform === "linux" ? [] : (getCACertificates?.("system") ?? []);
}

/** The authorities that the engines trust, and those that Node does, as PEM. */
function trustedAuthorities(files: Files, env: Environment): string[] {
  const bundle = env.SSL_CERT_FILE || SYSTEM_FILES.find((path) => files.kind(path) === "file");
  const folders = env.SSL_CERT_DIR ? env.SSL_CERT_DIR.split(delimiter).filter(Boolean) : SYSTEM_FOLDERS;
  const inFolders = folders.flatMap((folder) =>
    files.listOrEmpty(resolve(folder)).map(({ name }) => join(folder, name)),
  );
  const texts = [bundle, env.NODE_EXTRA_CA_CERTS, ...inFolders].map((path) =>
    path ? files.textOrEmpty(resolve(path)) : "",
  );
  const all = [...texts, ...storeOfSystem(), ...tls.rootCertificates].flatMap((text) => text.match(CERTIFICATE) ?? []);
  // Most are in several places, and each takes time to load.
  return [...new Map(all.map((pem) => [pem.replace(/\s/g, ""), pem])).values()];
}

/** Node gives up on each of a host's addresses after 250 ms, which is less than a far server needs. */
const AGENT_OPTIONS = { keepAlive: true, autoSelectFamilyAttemptTimeout: 2000 };

interface Pool {
  readonly agent: Agent;
  /** Ends all the connections of a proxy. */
  readonly drop?: () => void;
}

export function timedOut(seconds: number): Error {
  const message = `no answer within ${seconds} s (TF_REGISTRY_CLIENT_TIMEOUT sets this limit)`;
  return Object.assign(new Error(message), { code: "ETIMEDOUT" });
}

/**
 * Sends single requests over connections that stay open, through the proxies of the environment.
 * It stands on Node's own client, since undici and `fetch` take longer to start than most runs take in all.
 */
export class Connections {
  /** By protocol and proxy. */
  private readonly pools = new Map<string, Pool>();
  private context: SecureContext | undefined;

  constructor(
    private readonly env: Environment,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** The headers must arrive within `seconds`, and the body may then pause for as long. */
  get(url: URL, headers: OutgoingHttpHeaders, seconds: number): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      const secure = url.protocol === "https:";
      const { agent, drop } = this.poolFor(url);
      const options = { headers, agent, signal: this.signal, secureContext: secure ? this.trust() : undefined };
      const request = (secure ? https : http).get(url, options);
      const deadline = setTimeout(() => {
        // A request has no hold on its connection until the proxy has answered.
        if (!request.socket) drop?.();
        request.destroy();
        reject(timedOut(seconds));
      }, seconds * 1000);
      request.on("error", (error) => {
        clearTimeout(deadline);
        reject(error);
      });
      request.on("response", (response) => {
        clearTimeout(deadline);
        request.setTimeout(seconds * 1000, () => response.destroy(timedOut(seconds)));
        resolve(response);
      });
    });
  }

  private poolFor(url: URL): Pool {
    const proxy = proxyFor(url, this.env);
    const key = `${url.protocol}${proxy}`;
    let pool = this.pools.get(key);
    if (!pool) {
      const secure = url.protocol === "https:";
      pool = proxy ? this.proxyPool(key, proxy, secure) : { agent: new (secure ? https : http).Agent(AGENT_OPTIONS) };
      this.pools.set(key, pool);
    }
    return pool;
  }

  private proxyPool(key: string, proxy: string, secure: boolean): Pool {
    if (!/^https?:/i.test(proxy) || !URL.canParse(proxy)) {
      const detail = "The proxy in HTTPS_PROXY or HTTP_PROXY must be an HTTP or HTTPS address.";
      throw new InstallError("download-failed", detail);
    }
    const controller = new AbortController();
    const { signal } = controller;
    setMaxListeners(0, signal);
    const Tunnel = secure ? HttpsProxyAgent : HttpProxyAgent;
    const secureContext = /^https:/i.test(proxy) ? this.trust() : undefined;
    return {
      agent: new Tunnel(proxy, { ...AGENT_OPTIONS, signal, secureContext }),
      drop: () => {
        if (!signal.aborted) this.pools.delete(key);
        controller.abort();
      },
    };
  }

  private trust(): SecureContext {
    this.context ??= createSecureContext({ ca: trustedAuthorities(diskFiles(), this.env) });
    return this.context;
  }
}
