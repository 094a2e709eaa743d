import { dirname, join, sep } from "node:path";
import * as toml from "smol-toml";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import { ENGINE_NAMES, ENGINES, type EngineName } from "../../engines/engines.js";
import { Problem } from "../../util/wording.js";
import { parseVersion } from "../../versions/version.js";
import { FileProblem, type Files } from "../files/files.js";
import { lookUpwards } from "../repository/repository.js";

type Tool = EngineName | "terragrunt";

/** A tool that a version manager's file names. */
export interface ToolRelease {
  readonly tool: Tool;
  /** Undefined for a choice such as `latest` or `1.9`, which only the version manager can settle. */
  readonly release: string | undefined;
  /** For a choice such as `1.9`: that text. */
  readonly series?: string | undefined;
  readonly file: string;
}

/** The name of a tool, and the version that is asked for. */
type ToolLine = readonly [name: string, version: string];

function lines(text: string): string[] {
  return text.split(/[\r\n]/).flatMap((line) => line.replace(/#.*/s, "").trim() || []);
}

function oneVersionOf(tool: Tool): (text: string) => ToolLine[] {
  return (text) => [[tool, lines(text)[0] ?? ""]];
}

function toolVersions(text: string): ToolLine[] {
  return lines(text).map((line) => {
    const [name = "", version = ""] = line.split(/\s+/);
    return [name, version];
  });
}

function parseToml(text: string): toml.TomlTable | Problem {
  try {
    return toml.parse(text);
  } catch {
    // The library's message quotes the file, which may hold secrets in its `env` table.
    return new Problem("It is not valid TOML.");
  }
}

/** For mise's settings and its lock files. A tool may have several versions, of which the first is used. */
function miseTools(text: string): ToolLine[] | Problem {
  const settings = /terraform|tofu|terragrunt/.test(text) ? parseToml(text) : {};
  if (settings instanceof Problem) return settings;
  return Object.entries(settings.tools ?? {}).flatMap(([name, setting]) =>
    [setting]
      .flat()
      .map((one): ToolLine => [name, String(typeof one === "object" && "version" in one ? one.version : one)]),
  );
}

function tfswitchSettings(text: string): ToolLine[] | Problem {
  const settings = parseToml(text);
  if (settings instanceof Problem) return settings;
  const { product, version } = settings;
  return (product ?? version) ? [[String(product ?? "terraform"), String(version)]] : [];
}

const MISE_FILES = [
  ".mise",
  "mise",
  "mise/config",
  ".mise/config",
  ".config/mise",
  ".config/mise/mise",
  ".config/mise/config",
];
const MISE_FRAGMENTS = ".config/mise/conf.d";
/** The files, by their path from the folder that they apply to. Within one folder, an earlier one wins. */
const READERS = new Map<string, (text: string) => ToolLine[] | Problem>([
  ...ENGINE_NAMES.map((engine) => [ENGINES[engine].versionFile, oneVersionOf(engine)] as const),
  [".terragrunt-version", oneVersionOf("terragrunt")],
  [".tfswitchrc", oneVersionOf("terraform")],
  [".tfswitch.toml", tfswitchSettings],
  ...[".local.toml", ".toml"].flatMap((ending) => MISE_FILES.map((stem) => [stem + ending, miseTools] as const)),
  [MISE_FRAGMENTS, miseTools],
  [".tool-versions", toolVersions],
]);
const FIRST_NAMES = new Set(Array.from(READERS.keys(), (path) => path.split("/")[0]));

/** mise may also say where to get a tool: `aqua:hashicorp/terraform`. */
function toolNamed(written: string): Tool | undefined {
  const name = written.replace(/^\w+:(?:.*\/)?/, "");
  return name === "terragrunt" ? name : ENGINE_NAMES.find((engine) => ENGINES[engine].toolNames.includes(name));
}

/** The lock file of one of mise's files: `mise.local.lock` for `.mise.local.toml`. */
function miseLockOf(path: string): string {
  const folder = dirname(path).replace(/[/\\]conf\.d$/, "");
  return join(folder, path.endsWith(".local.toml") ? "mise.local.lock" : "mise.lock");
}

/** `1.9.8` for `1.9.8` and `v1.9.8`, and nothing for text that does not name one release. */
export function exactRelease(text: string): string | undefined {
  const release = /^v?(\d+\.\d+\.\d+(?:-[\w.]+)?)$/.exec(text)?.[1];
  return release === undefined || parseVersion(release, "core") instanceof Problem ? undefined : release;
}

/** If `path` is a version file, the folder to which it applies, with all below it. */
export function versionFileScope(path: string): string | undefined {
  const usual = path.replace(/mise(\.local)?\.lock$/, "mise$1.toml").replace(/(?<=conf\.d)[/\\][^/\\]+\.toml$/, "");
  // `.config/mise.toml` also ends in `mise.toml`.
  const endings = Array.from(READERS.keys(), (name) => sep + name.replaceAll("/", sep)).filter((end) =>
    usual.endsWith(end),
  );
  if (endings.length === 0) return undefined;
  const folder = usual.slice(0, -Math.max(...endings.map(({ length }) => length))) || sep;
  // So does `mise/mise.lock`, the lock file of `mise/config.toml`.
  return path.endsWith(".lock") ? folder.replace(/[/\\]\.?mise$/, "") : folder;
}

/** What the version files of one folder say. */
interface VersionFiles {
  readonly releases: readonly ToolRelease[];
  /** A warning for each file that seems to name a tool, and cannot be read. */
  readonly diagnostics: readonly Diagnostic[];
}

/** What mise has locked for a version such as `1.9` or `latest`. */
function lockedRelease(files: Files, tool: Tool, asked: string, settingsFile: string): ToolRelease | undefined {
  const file = miseLockOf(settingsFile);
  const locked = miseTools(files.textOrEmpty(file));
  const fits = ([name, version]: ToolLine): boolean =>
    toolNamed(name) === tool &&
    (asked === "latest" || `${version}.`.startsWith(`${asked.replace(/^prefix:|^v/, "")}.`));
  const [, version] = (locked instanceof Problem ? undefined : locked.find(fits)) ?? [];
  return version === undefined ? undefined : { tool, release: exactRelease(version), file };
}

function readFolder(files: Files, folder: string, names: readonly string[]): VersionFiles {
  const releases: ToolRelease[] = [];
  const diagnostics: Diagnostic[] = [];
  const fragments = (path: string): string[] =>
    files
      .namesIn(path)
      .filter((name) => name.endsWith(".toml"))
      .map((name) => join(path, name))
      .reverse();
  for (const [path, read] of names.some((name) => FIRST_NAMES.has(name)) ? READERS : []) {
    if (!names.includes(path.split("/")[0] ?? "")) continue;
    for (const file of path === MISE_FRAGMENTS ? fragments(join(folder, path)) : [join(folder, path)]) {
      const source = files.source(file, true);
      if (source instanceof FileProblem && source.isWithheld) diagnostics.push(source.toDiagnostic());
      if (source instanceof FileProblem) continue;
      const found = read(source.text.slice(source.contentStart));
      if (found instanceof Problem) {
        const detail = `${found.message} So it does not decide the engine or its release. Mend it, or pass --engine.`;
        diagnostics.push(diagnostic("invalid-version-file", { source, start: 0, end: 0 }, detail));
        continue;
      }
      for (const [name, version] of found) {
        const [tool, release] = [toolNamed(name), exactRelease(version)];
        if (!tool) continue;
        const locked = !release && read === miseTools ? lockedRelease(files, tool, version, file) : undefined;
        releases.push(locked ?? { tool, release, series: /^v?(\d+(?:\.\d+)?)$/.exec(version)?.[1], file });
      }
    }
  }
  return { releases, diagnostics };
}

/** The version files of the nearest folder that names `tool` or, by default, any engine. */
function nearestVersionFiles(files: Files, start: string, tool?: Tool): VersionFiles {
  const found = lookUpwards(files, `version-files:${tool}`, start, (folder, names) => {
    const { releases, diagnostics } = readFolder(files, folder, names);
    const wanted = releases.filter((one) => (tool ? one.tool === tool : one.tool !== "terragrunt"));
    return wanted.length + diagnostics.length > 0 ? { releases: wanted, diagnostics } : undefined;
  });
  return found ?? { releases: [], diagnostics: [] };
}

/** What the version managers would choose for a tool in a folder. */
export function nearestRelease(files: Files, start: string, tool: Tool): ToolRelease | undefined {
  return nearestVersionFiles(files, start, tool).releases[0];
}

/** The engine that the nearest version files name. If they name both, that says only that both are installed. */
export function nearestEngine(files: Files, start: string): { engine: EngineName; file: string } | undefined {
  const [first, ...others] = nearestVersionFiles(files, start).releases;
  const engine = ENGINE_NAMES.find((name) => name === first?.tool && others.every(({ tool }) => tool === name));
  return first && engine && { engine, file: first.file };
}

/** The warnings about the version files that would decide a folder's engine. */
export function versionFileWarnings(files: Files, start: string): readonly Diagnostic[] {
  return nearestVersionFiles(files, start).diagnostics;
}
