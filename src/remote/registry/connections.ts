import { setMaxListeners } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import type { Agent, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import * as http from "node:http";
import * as https from "node:https";
import type { SecureContext } from "node:tls";
import { createSecureContext, rootCertificates } from "node:tls";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import type { Environment } from "../../util/environment.js";
import { InstallError } from "../failure.js";
import { proxyFor } from "./proxy.js";

export function timedOut(seconds: number): Error {
  const message = `no answer within ${seconds} s (TF_REGISTRY_CLIENT_TIMEOUT sets this limit)`;
  return Object.assign(new Error(message), { code: "ETIMEDOUT" });
}

/** Sends single requests over connections that stay open, through the proxies of the environment. */
export class Connections {
  /** By protocol and proxy. `drop` ends all the connections of a proxy. */
  private readonly pools = new Map<string, { agent: Agent; drop?: () => void }>();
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

  private poolFor(url: URL): { agent: Agent; drop?: () => void } {
    const proxy = proxyFor(url, this.env);
    const key = `${url.protocol}${proxy}`;
    const secure = url.protocol === "https:";
    const known = this.pools.get(key);
    if (known) return known;
    if (!proxy) this.pools.set(key, { agent: new (secure ? https : http).Agent({ keepAlive: true }) });
    else if (/^https?:/i.test(proxy) && URL.canParse(proxy)) {
      const controller = new AbortController();
      const { signal } = controller;
      setMaxListeners(0, signal);
      const Tunnel = secure ? HttpsProxyAgent : HttpProxyAgent;
      const drop = (): void => {
        if (!signal.aborted) this.pools.delete(key);
        controller.abort();
      };
      this.pools.set(key, { agent: new Tunnel(proxy, { keepAlive: true, signal }), drop });
    } else {
      throw new InstallError(
        "download-failed",
        "The proxy in HTTPS_PROXY or HTTP_PROXY must be an HTTP or HTTPS address.",
      );
    }
    return this.poolFor(url);
  }

  /** The engines trust `SSL_CERT_FILE`. Naming any authority to Node replaces its own, so those are named again. */
  private trust(): SecureContext | undefined {
    const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = this.env;
    if (!SSL_CERT_FILE) return undefined;
    const read = (path: string | undefined): string[] => (path && existsSync(path) ? [readFileSync(path, "utf8")] : []);
    this.context ??= createSecureContext({
      ca: [...read(SSL_CERT_FILE), ...read(NODE_EXTRA_CA_CERTS), ...rootCertificates],
    });
    return this.context;
  }
}
