import { asciiHost, displayHost, parseHost } from "../../addresses/host.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { EngineName } from "../../engines/engines.js";
import { type CliConfig, cliConfigDirectory, readCliConfig } from "../../load/engine/cli-config.js";
import type { LoadedRoot } from "../../load/root.js";
import { constantSetting } from "../../load/state/state.js";
import { byKey, memoize } from "../../util/memoize.js";
import type { Environment } from "../../util/program.js";
import { Problem } from "../../util/wording.js";
import { InstallError } from "../failure.js";
import { diskFiles } from "../machine.js";
import { ANY_MACHINE, askCredentialsHelper, readNetrc } from "./credentials.js";
import { httpUrl } from "./documents.js";
import { type Document, HttpClient, jsonOf, type RequestOptions } from "./http.js";
import type { NetworkOptions } from "./options.js";

const BACKEND_ALIAS = "localterraform.com";
const DEFAULT_BACKEND_HOST = "app.terraform.io";

/** The root for which something is fetched. */
export interface CallingRoot {
  readonly engine: EngineName;
  /** Git's settings may depend on the folder. */
  readonly directory: string;
  /** The host of its `cloud` or `remote` backend. */
  readonly backendHost?: string | undefined;
}

function backendHostOf(root: LoadedRoot): string | undefined {
  const { cloud, backend } = root.config.module;
  const block = cloud?.block ?? (backend?.type === "remote" ? backend.block : undefined);
  if (!block) return undefined;
  const written = constantSetting(block, "hostname");
  if (written instanceof Problem) return undefined;
  const host = parseHost(written || (cloud && root.loader.env.TF_CLOUD_HOSTNAME) || DEFAULT_BACKEND_HOST);
  return host instanceof Problem ? undefined : host;
}

export function callerOf(root: LoadedRoot): CallingRoot {
  return { engine: root.engine, directory: root.directory, backendHost: backendHostOf(root) };
}

/** The host to ask for an address. HCP Terraform and its like let `localterraform.com` stand for themselves. */
export function registryHost(host: string, { backendHost }: Pick<CallingRoot, "backendHost">): string {
  if (host !== BACKEND_ALIAS) return host;
  if (backendHost) return backendHost;
  const detail = `${BACKEND_ALIAS} stands for the host of the root's "cloud" block or "remote" backend, and this root names none.`;
  throw new InstallError("discovery-failed", detail);
}

export type Service = "modules.v1" | "providers.v1";

interface Services {
  readonly base: URL;
  readonly urls: ReadonlyMap<string, unknown>;
}

function forHost<T>(given: Readonly<Record<string, T>> | undefined, host: string): T | undefined {
  return Object.entries(given ?? {}).find(([name]) => displayHost(name).replace(/:443$/, "") === host)?.[1];
}

/** Talks to registries as one engine would: with its CLI configuration, credentials and service discovery. */
export class RegistryClient {
  readonly env: Environment;
  readonly config: CliConfig;
  /** What is wrong with the CLI configuration, and with its credentials helper so far. */
  readonly diagnostics: Diagnostic[];
  /** For downloads, which get no token. */
  readonly http: HttpClient;
  private readonly files = diskFiles();
  private readonly helperTokens = memoize(byKey<Promise<string | undefined>>);
  private readonly discovered = memoize(byKey<Promise<Services>>);
  private readonly documents = memoize(byKey<Promise<Document>>);
  private netrc: ReadonlyMap<string, string> | undefined;

  constructor(
    readonly engine: EngineName,
    readonly options: NetworkOptions = {},
  ) {
    this.env = options.env ?? process.env;
    this.config = readCliConfig(this.files, engine, this.env);
    this.diagnostics = [...this.config.diagnostics];
    const { offline, signal, retryCount = this.config.retryCount } = options;
    const timeoutSeconds = options.timeoutSeconds ?? this.config.timeoutSeconds;
    this.http = new HttpClient({ env: this.env, offline, signal, retryCount, timeoutSeconds });
  }

  /** Asks a host's service, once for each path. The path's parts must be safe in a URL. */
  async ask(host: string, service: Service, path: string): Promise<Document> {
    return this.askAt(host, new URL(path, await this.serviceUrl(host, service)));
  }

  /** Asks any URL with the token of `host`, once. */
  askAt(host: string, url: URL): Promise<Document> {
    return this.documents(`${host} ${url}`, async () => {
      const credentials = await this.credentialsFor(host);
      try {
        return await this.http.document(url, credentials);
      } catch (thrown) {
        if (!(thrown instanceof InstallError) || (thrown.status !== 401 && thrown.status !== 403)) throw thrown;
        const variable = `TF_TOKEN_${asciiHost(host).replaceAll("-", "__").replaceAll(".", "_")}`;
        const advice = credentials.authorization
          ? `Check that the token for ${host} is valid and may read this.`
          : `There is no token for ${host}: set ${variable}, or add a "credentials" block to the CLI configuration.`;
        throw new InstallError(thrown.code, `${thrown.message} ${advice}`, thrown.status);
      }
    });
  }

  /** The services that replace discovery for a host, if any do. */
  configuredServices(host: string): ReadonlyMap<string, string> | undefined {
    const given = forHost(this.options.services, host);
    return given ? new Map(Object.entries(given)) : this.config.services.get(host);
  }

  /** A host's token, for a request. */
  async credentialsFor(host: string): Promise<RequestOptions> {
    const token = (await this.token(host))?.trim();
    return { authorization: token && `Bearer ${token}` };
  }

  /** The login for an archive's URL, unless it has its own. */
  loginFor(url: URL): RequestOptions {
    if (url.username) return {};
    this.netrc ??= readNetrc(this.files, this.env);
    const given = forHost(this.options.logins, url.host) ?? forHost(this.options.logins, url.hostname);
    const login = given
      ? `${given.login}:${given.password}`
      : (this.netrc.get(url.host) ?? this.netrc.get(url.hostname) ?? this.netrc.get(ANY_MACHINE));
    return { authorization: login && `Basic ${Buffer.from(login).toString("base64")}` };
  }

  private async token(host: string): Promise<string | undefined> {
    const { files, engine, env, config } = this;
    const token = forHost(this.options.tokens, host) ?? config.tokens.get(host);
    const helper = config.credentialsHelper;
    if (token !== undefined || !helper || this.options.offline) return token;
    const configDirectory = cliConfigDirectory(files, engine, env);
    return this.helperTokens(host, async () => {
      const answer = await askCredentialsHelper(helper, asciiHost(host), { files, configDirectory, env });
      if (!(answer instanceof Problem)) return answer;
      // As with the engines: a public registry needs no token.
      this.diagnostics.push(diagnostic("credentials-helper-failed", undefined, answer.message));
      return undefined;
    });
  }

  private async serviceUrl(host: string, service: Service): Promise<URL> {
    const { base, urls } = await this.discovered(host, () => this.discover(host));
    if (!urls.has(service)) {
      const where = this.configuredServices(host) ? 'its "host" block' : "its discovery document";
      throw new InstallError("discovery-failed", `${host} does not offer "${service}": ${where} has no such service.`);
    }
    const url = httpUrl(urls.get(service), base, `The "${service}" service of ${host}`);
    if (!url.pathname.endsWith("/")) url.pathname += "/";
    return url;
  }

  private async discover(host: string): Promise<Services> {
    const url = httpUrl(`https://${asciiHost(host)}/.well-known/terraform.json`, undefined, host);
    const configured = this.configuredServices(host);
    if (configured) return { base: url, urls: configured };
    try {
      const document = await this.askAt(host, url);
      if (!/^application\/json\s*(;|$)/i.test(String(document.headers["content-type"])))
        throw new InstallError("discovery-failed", `${url} did not answer with the type application/json.`);
      return { base: document.url, urls: new Map(Object.entries(jsonOf(document) ?? {})) };
    } catch (thrown) {
      if (!(thrown instanceof InstallError) || thrown.code === "not-in-cache") throw thrown;
      throw new InstallError("discovery-failed", `Service discovery for ${host} failed. ${thrown.message}`);
    }
  }
}

/** One client for each engine that a run meets, since the two keep their settings in different files. */
export class RegistryClients {
  private readonly clients = new Map<EngineName, RegistryClient>();

  constructor(readonly options: NetworkOptions = {}) {}

  for(engine: EngineName): RegistryClient {
    const client = this.clients.get(engine) ?? new RegistryClient(engine, this.options);
    this.clients.set(engine, client);
    return client;
  }

  /** What is wrong with the CLI configurations that have been read. */
  get diagnostics(): Diagnostic[] {
    return [...this.clients.values()].flatMap(({ diagnostics }) => diagnostics);
  }
}
