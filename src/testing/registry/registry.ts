import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ENGINES } from "../../engines/engines.js";
import type { PackageFiles } from "./archives.js";
import { Catalogue, type Reply } from "./catalogue.js";
import { selfSignedCertificate } from "./certificate.js";
import type { ProviderRelease } from "./provider-release.js";

/** A request that the registry has received. */
export interface LoggedRequest {
  readonly method: string;
  /** Without the query. */
  readonly path: string;
  /** With its `?`, or "". */
  readonly query: string;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
}

/** Sees each request with the answer that it would get, and may give another. A promise that never settles is a hang. */
export type Interceptor = (request: LoggedRequest, usual: Reply) => Reply | undefined | Promise<Reply | undefined>;

/** How a loopback registry behaves. */
export interface RegistryOptions {
  /** The hosts that `env` points here. By default `registry.test` and both engines' own. */
  readonly hosts?: readonly string[];
  /** Milliseconds before each answer. */
  readonly latency?: number;
  /** If given, the registry protocols answer 401 without it. Downloads need none. */
  readonly token?: string;
  /** Serve HTTPS, which service discovery and a network mirror need. `env` makes clients trust it. */
  readonly tls?: boolean;
}

/** A registry of modules and providers, and a network mirror, on 127.0.0.1. Start one with `startRegistry`. */
export class LoopbackRegistry {
  /** Oldest first. Set its length to 0 to start afresh. */
  readonly requests: LoggedRequest[] = [];
  /** Set this to script faults. */
  intercept: Interceptor | undefined;
  /** `127.0.0.1:PORT`. With `tls`, a source address can name it. */
  readonly host: string;
  /** With no slash at its end. */
  readonly url: string;
  /** The `url` for a `network_mirror` block. */
  readonly mirrorUrl: string;
  /** The `host` blocks that send an engine here. */
  readonly cliConfig: string;
  /** Variables that point tftree and both engines here, and give tftree a cache that goes with the registry. */
  readonly env: Readonly<Record<string, string>>;
  private readonly catalogue = new Catalogue();
  private readonly folder = mkdtempSync(join(tmpdir(), "tftree-registry-"));

  /** @internal */
  constructor(
    private readonly server: Server,
    private readonly options: RegistryOptions & { readonly hosts: readonly string[] },
    certificate: string | undefined,
  ) {
    this.host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    this.url = `${certificate ? "https" : "http"}://${this.host}`;
    this.mirrorUrl = `${this.url}/mirror/`;
    const services = `{ "modules.v1" = "${this.url}/v1/modules/", "providers.v1" = "${this.url}/v1/providers/" }`;
    this.cliConfig = options.hosts.map((host) => `host "${host}" {\n  services = ${services}\n}\n`).join("");
    this.env = {
      CHECKPOINT_DISABLE: "1",
      TF_CLI_CONFIG_FILE: this.save("cli.tfrc", this.cliConfig),
      TFTREE_CACHE_DIR: join(this.folder, "cache"),
      ...(certificate && { SSL_CERT_FILE: this.save("certificate.pem", certificate) }),
    };
    server.on("request", (request, response) => void this.respond(request, response));
  }

  /** Publishes `namespace/name/system`, as files or as the location that the registry gives for it. */
  addModule(address: string, version: string, content: PackageFiles | string): this {
    this.catalogue.addModule(address, version, content);
    return this;
  }

  /** Publishes `namespace/type`, with checksums and a signature, in the registry and in the mirror. */
  addProvider(address: string, version: string, release: ProviderRelease = {}): this {
    this.catalogue.addProvider(address, version, release);
    return this;
  }

  /** Serves anything at a path that starts with `/`, and gives its URL. */
  addFile(path: string, content: string | Uint8Array | Reply): string {
    this.catalogue.addFile(
      path,
      typeof content === "string" || content instanceof Uint8Array ? { body: content } : content,
    );
    return this.url + path;
  }

  /** Stops the server, and removes the files that `env` names. */
  async close(): Promise<void> {
    const closed = new Promise((resolve) => this.server.close(resolve));
    this.server.closeAllConnections();
    await closed;
    rmSync(this.folder, { recursive: true, force: true });
  }

  private save(name: string, text: string): string {
    writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  private async respond({ method = "", url = "", headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    const { pathname: path, search: query } = new URL(url, this.url);
    const request = { method, path, query, headers };
    this.requests.push(request);
    const { latency, token } = this.options;
    if (latency) await setTimeout(latency);
    const refused = token && /^\/(v1|mirror)\//.test(path) && headers.authorization !== `Bearer ${token}`;
    const usual = refused ? { status: 401 } : await this.catalogue.answer(path.replaceAll("%2B", "+"));
    const reply = (await this.intercept?.(request, usual)) ?? usual;
    const body = typeof reply.body === "object" ? reply.body : Buffer.from(reply.body ?? "");
    response.writeHead(reply.status ?? 200, { "content-length": body.length, ...reply.headers });
    if (reply.cutAfter === undefined || method === "HEAD") response.end(body);
    else response.write(body.subarray(0, reply.cutAfter), () => response.destroy());
  }
}

/** Starts a registry on a free loopback port. Remember to `close` it. */
export async function startRegistry(options: RegistryOptions = {}): Promise<LoopbackRegistry> {
  const { hosts = ["registry.test", ...Object.values(ENGINES).map(({ defaultHost }) => defaultHost)] } = options;
  const identity = options.tls ? selfSignedCertificate(hosts) : undefined;
  const server = identity ? createSecureServer(identity) : createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  return new LoopbackRegistry(server, { ...options, hosts }, identity?.cert);
}
