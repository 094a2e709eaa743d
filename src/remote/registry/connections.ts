import { setMaxListeners } from "node:events";
import type { Agent, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import * as http from "node:http";
import * as https from "node:https";
import { createSecureContext, type SecureContext } from "node:tls";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import type { Environment } from "../../util/environment.js";
import { diskFiles } from "../disk.js";
import { InstallError } from "../failure.js";
import { proxyFor } from "./proxy.js";
import { trustedAuthorities } from "./trust.js";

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
