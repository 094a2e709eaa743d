import { join, resolve } from "node:path";
import { displayHost } from "../../../addresses/host.js";
import { type Provider, parseProviderSource } from "../../../addresses/provider.js";
import { ENGINES, type EngineName } from "../../../engines/engines.js";
import { type CliConfig, homeDirectory, type InstallationMethod } from "../../../load/engine/cli-config.js";
import type { Files } from "../../../load/files/files.js";
import type { Root } from "../../../load/root.js";
import type { Environment } from "../../../util/program.js";
import { Problem } from "../../../util/wording.js";
import { packagesOf } from "./layout.js";

const DIRECT: InstallationMethod = { kind: "direct", location: "", include: [], exclude: [] };

function impliedMirrors(engine: EngineName, env: Environment): string[] {
  const home = homeDirectory(env);
  const below = (base: string | undefined, ...paths: string[]): string[] =>
    base ? paths.map((path) => join(base, path)) : [];
  const local = "terraform.d/plugins";
  if (process.platform === "win32") return [local, ...below(env.APPDATA, local, "HashiCorp/Terraform/plugins")];
  const { xdg } = ENGINES[engine].cli;
  const usual = [
    local,
    ...below(home, ".terraform.d/plugins"),
    ...(xdg ? below(env.XDG_DATA_HOME, `${xdg.folder}/plugins`) : []),
  ];
  if (process.platform === "darwin")
    return [
      ...usual,
      ...[home, "/"].flatMap((base) => below(base, "Library/Application Support/io.terraform/plugins")),
    ];
  const system = (env.XDG_DATA_DIRS || "/usr/local/share:/usr/share").split(":");
  const bases = [env.XDG_DATA_HOME || below(home, ".local/share")[0], ...system];
  return [...usual, ...bases.flatMap((base) => below(base, "terraform/plugins"))];
}

/** Where the engine looks for the providers of one root. Relative paths start at the root, where the engine runs. */
export class Installation {
  /** `.terraform/providers` */
  readonly providersDirectory: string;
  readonly cacheDirectory: string | undefined;
  /** The user's own builds, by FQN. */
  readonly overrides: ReadonlyMap<string, { readonly provider: Provider; readonly path: string }>;
  /** In order of preference. A folder's `location` is absolute. */
  readonly methods: readonly InstallationMethod[];
  private readonly implied: boolean;

  constructor(
    readonly files: Files,
    readonly root: Root,
    config: CliConfig,
    env: Environment,
  ) {
    const { directory, engine } = root;
    this.providersDirectory = join(root.dataDirectory, "providers");
    this.cacheDirectory = config.pluginCacheDirectory && resolve(directory, config.pluginCacheDirectory);
    this.overrides = new Map(
      [...config.devOverrides].flatMap(([address, path]) => {
        const provider = parseProviderSource(address, engine);
        return provider instanceof Problem ? [] : [[provider.toString(), { provider, path: resolve(directory, path) }]];
      }),
    );
    this.implied = !config.installationMethods;
    const methods = config.installationMethods ?? [
      ...impliedMirrors(engine, env).map((location) => ({ ...DIRECT, kind: "filesystem_mirror" as const, location })),
      DIRECT,
    ];
    this.methods = methods.map((method) =>
      method.kind === "filesystem_mirror" ? { ...method, location: resolve(directory, method.location) } : method,
    );
  }

  /** The methods that may supply a provider. With no `provider_installation`, a local mirror that has it hides its registry. */
  methodsFor(provider: Provider): InstallationMethod[] {
    if (this.implied) {
      const mirrors = this.methods.filter(
        (method) => method !== DIRECT && packagesOf(this.files, method.location, provider).length > 0,
      );
      return mirrors.length > 0 ? mirrors : [DIRECT];
    }
    const matches = (pattern: string): boolean => {
      const [type, namespace, host = ENGINES[this.root.engine].defaultHost] = pattern
        .toLowerCase()
        .split("/")
        .reverse();
      const parts = [displayHost(host).replace(/:443$/, ""), namespace, type];
      const actual = [provider.host, provider.namespace, provider.type];
      return parts.every((part, index) => part === "*" || part === actual[index]);
    };
    return this.methods.filter(
      ({ include, exclude }) => (include.length === 0 || include.some(matches)) && !exclude.some(matches),
    );
  }
}
