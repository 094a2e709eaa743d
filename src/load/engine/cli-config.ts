import { join, resolve } from "node:path";
import { displayHost, parseHost } from "../../addresses/host.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { ENGINES, type EngineName } from "../../engines/engines.js";
import type { Environment } from "../../util/program.js";
import { Problem, quote } from "../../util/wording.js";
import { FileProblem, type Files } from "../files/files.js";
import {
  type CliSetting,
  membersOf,
  parseSettings,
  SettingsSyntaxError,
  settingsAt,
  textsAt,
} from "./cli-config-syntax.js";

/** One block of `provider_installation`. Patterns are as written, such as `example.com/*` followed by a type. */
export interface InstallationMethod {
  readonly kind: "direct" | "filesystem_mirror" | "network_mirror" | "oci_mirror";
  /** The `path` or `url` of a mirror, as written. */
  readonly location: string;
  readonly include: readonly string[];
  readonly exclude: readonly string[];
}

/** The engine's CLI configuration, with what the environment adds to it. Hosts are in the form of `parseHost`. */
export interface CliConfig {
  /** By host. `TF_TOKEN_*` wins over `credentials` blocks. */
  readonly tokens: ReadonlyMap<string, string>;
  readonly credentialsHelper: { readonly name: string; readonly args: readonly string[] } | undefined;
  /** By host: the URL of each service of its `host` block. */
  readonly services: ReadonlyMap<string, ReadonlyMap<string, string>>;
  /** Undefined without a `provider_installation` block, which is when the implied mirrors apply. */
  readonly installationMethods: readonly InstallationMethod[] | undefined;
  /** Folders by provider address, both as written. */
  readonly devOverrides: ReadonlyMap<string, string>;
  readonly pluginCacheDirectory: string | undefined;
  /** OpenTofu's `registry_protocols`, or the variables that replace it. */
  readonly retryCount: number | undefined;
  readonly timeoutSeconds: number | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

const METHOD_KINDS: readonly string[] = ["direct", "filesystem_mirror", "network_mirror", "oci_mirror"];
const WINDOWS = process.platform === "win32";

export function homeDirectory(env: Environment): string | undefined {
  return (WINDOWS ? env.USERPROFILE : env.HOME) || undefined;
}

function firstExisting(files: Files, candidates: readonly (string | undefined)[]): string | undefined {
  const paths = candidates.flatMap((path) => (path ? [resolve(path)] : []));
  return paths.find((path) => !(files.kind(path) instanceof FileProblem));
}

function xdgPaths(engine: EngineName, env: Environment): { folder: string; file: string } | undefined {
  const { xdg } = ENGINES[engine].cli;
  if (!xdg || !env.XDG_CONFIG_HOME) return undefined;
  const folder = join(env.XDG_CONFIG_HOME, xdg.folder);
  return { folder, file: join(folder, xdg.file) };
}

/** `~/.terraform.d`, or what stands in for it, if it exists. */
export function cliConfigDirectory(files: Files, engine: EngineName, env: Environment): string | undefined {
  if (WINDOWS) return firstExisting(files, [env.APPDATA && join(env.APPDATA, "terraform.d")]);
  return firstExisting(files, [env.HOME && join(env.HOME, ".terraform.d"), xdgPaths(engine, env)?.folder]);
}

/** The files that the engine reads. A later one wins. */
function configPaths(files: Files, engine: EngineName, env: Environment): string[] {
  const named = env.TF_CLI_CONFIG_FILE || env.TERRAFORM_CONFIG;
  if (named) return [resolve(named)];
  const { windowsFiles, unixFiles } = ENGINES[engine].cli;
  const home = WINDOWS ? env.APPDATA : env.HOME;
  const inHome = (WINDOWS ? windowsFiles : unixFiles).map((name) => home && join(home, name));
  const main = firstExisting(files, [...inHome, xdgPaths(engine, env)?.file]);
  const folder = cliConfigDirectory(files, engine, env);
  const entries = folder ? files.listOrEmpty(folder) : [];
  const names = entries.filter(({ name }) => /\.tfrc(\.json)?$/.test(name));
  return [...(main ? [main] : []), ...names.map(({ name }) => join(folder ?? "", name))];
}

function readSettings(files: Files, path: string, diagnostics: Diagnostic[]): CliSetting {
  const consequence = "Its credentials and other settings are not used.";
  const source = files.source(path, true);
  if (source instanceof FileProblem) {
    // Naming the null device is the usual way to have no configuration.
    if (path !== "/dev/null")
      diagnostics.push(diagnostic("invalid-cli-config", undefined, `${source.message} ${consequence}`));
    return [];
  }
  const settings = parseSettings(source.text);
  if (!(settings instanceof SettingsSyntaxError)) return settings;
  const range = { source, start: settings.offset, end: settings.offset };
  diagnostics.push(diagnostic("invalid-cli-config", range, `Expected ${settings.expected} here. ${consequence}`));
  return [];
}

/** The blocks of one type by the host in their label. */
function byHost(settings: CliSetting, type: string, diagnostics: Diagnostic[]): [string, CliSetting][] {
  return membersOf(settingsAt(settings, type)).flatMap(([label, body]): [string, CliSetting][] => {
    const host = parseHost(displayHost(label));
    if (!(host instanceof Problem) && typeof body !== "string") return [[host, body]];
    const detail = `A ${quote(type)} block is not used: its label must be a host name alone, such as "app.terraform.io".`;
    diagnostics.push(diagnostic("invalid-cli-config", undefined, detail));
    return [];
  });
}

function environmentTokens(env: Environment): [string, string][] {
  return Object.entries(env).flatMap(([name, token]): [string, string][] => {
    if (!name.startsWith("TF_TOKEN_") || token === undefined) return [];
    const host = parseHost(displayHost(name.slice("TF_TOKEN_".length).replaceAll("__", "-").replaceAll("_", ".")));
    return host instanceof Problem ? [] : [[host, token]];
  });
}

function textMap(settings: CliSetting): Map<string, string> {
  return new Map(membersOf(settings).filter((member): member is [string, string] => typeof member[1] === "string"));
}

function installationMethods(block: CliSetting): InstallationMethod[] {
  return membersOf(block)
    .filter(([kind]) => METHOD_KINDS.includes(kind))
    .flatMap(([kind, bodies]) =>
      [bodies].flat().map((body) => ({
        kind: kind as InstallationMethod["kind"],
        location: textsAt(body, kind === "filesystem_mirror" ? "path" : "url")[0] ?? "",
        include: textsAt(body, "include"),
        exclude: textsAt(body, "exclude"),
      })),
    );
}

function wholeNumber(...texts: (string | undefined)[]): number | undefined {
  const text = texts.find((candidate) => /^\d+$/.test(candidate ?? ""));
  return text === undefined ? undefined : Number(text);
}

/** The engines do not expand "~": they complain, and then fill a folder of that name in each root. */
function usableCache(path: string | undefined, diagnostics: Diagnostic[]): string | undefined {
  if (!path || !/^~([/\\]|$)/.test(path)) return path || undefined;
  const detail = `The plugin cache ${quote(path)} is not used, since the engines do not expand "~". Write $HOME in its place.`;
  diagnostics.push(diagnostic("invalid-cli-config", undefined, detail));
  return undefined;
}

/** Reads the configuration from where the engine keeps it. A file with a mistake is left out, with a warning. */
export function readCliConfig(files: Files, engine: EngineName, env: Environment): CliConfig {
  const diagnostics: Diagnostic[] = [];
  const settings = configPaths(files, engine, env).map((path) => readSettings(files, path, diagnostics));
  const tokens = byHost(settings, "credentials", diagnostics).flatMap(([host, body]) => {
    const token = settingsAt(body, "token").at(-1);
    if (typeof token === "string") return [[host, token] as const];
    diagnostics.push(
      diagnostic(
        "invalid-cli-config",
        undefined,
        `The "credentials" block for ${host} has no token: write token = "…" in it.`,
      ),
    );
    return [];
  });
  const hosts = byHost(settings, "host", diagnostics);
  const [helper] = membersOf(settingsAt(settings, "credentials_helper"));
  const [installation] = settingsAt(settings, "provider_installation");
  const protocols = ENGINES[engine].cli.hasRegistryProtocols ? settingsAt(settings, "registry_protocols") : [];
  const expand = (text: string | undefined): string | undefined =>
    text?.replace(/\$(?:\{(\w+)\}|(\w+))/g, (_, braced, bare) => env[braced ?? bare] ?? "");
  return {
    tokens: new Map([...tokens, ...environmentTokens(env)]),
    credentialsHelper: helper && { name: helper[0], args: textsAt(helper[1], "args") },
    services: new Map(hosts.map(([host, body]) => [host, textMap(settingsAt(body, "services"))])),
    installationMethods: installation === undefined ? undefined : installationMethods(installation),
    devOverrides: textMap(settingsAt(installation ?? [], "dev_overrides")),
    pluginCacheDirectory: usableCache(
      env.TF_PLUGIN_CACHE_DIR || expand(textsAt(settings, "plugin_cache_dir")[0]),
      diagnostics,
    ),
    retryCount: wholeNumber(env.TF_REGISTRY_DISCOVERY_RETRY, ...textsAt(protocols, "retry_count")),
    timeoutSeconds:
      wholeNumber(env.TF_REGISTRY_CLIENT_TIMEOUT, ...textsAt(protocols, "request_timeout_seconds")) || undefined,
    diagnostics,
  };
}
