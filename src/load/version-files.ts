import { join, sep } from "node:path";
import * as toml from "smol-toml";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import { ENGINE_NAMES, ENGINES, type EngineName } from "../engines/engines.js";
import { Problem } from "../util/problem.js";
import { parseVersion } from "../versions/version.js";
import { FileProblem, type Files } from "./files.js";
import { lookUpwards } from "./repository/repository.js";

/** An engine that a version manager's file names. */
export interface Pin {
  readonly engine: EngineName;
  /** Undefined for a choice such as `latest` or `1.9`, which only the version manager can settle. */
  readonly release: string | undefined;
  readonly file: string;
}

/** The name of a tool, and the version that is asked for. */
type Tool = readonly [name: string, version: string];

function lines(text: string): string[] {
  return text.split(/[\r\n]/).flatMap((line) => line.replace(/#.*/s, "").trim() || []);
}

function oneVersionOf(engine: EngineName): (text: string) => Tool[] {
  return (text) => [[engine, lines(text)[0] ?? ""]];
}

function toolVersions(text: string): Tool[] {
  return lines(text).map((line) => {
    const [name = "", version = ""] = line.split(/\s+/);
    return [name, version];
  });
}

function miseTools(text: string): Tool[] | Problem {
  if (!/terraform|tofu/.test(text)) return [];
  try {
    return Object.entries(toml.parse(text).tools ?? {}).map(([name, setting]) => {
      const [first] = [setting].flat();
      return [name, String(typeof first === "object" && "version" in first ? first.version : first)];
    });
  } catch {
    // The library's message quotes the file, which may hold secrets in its `env` table.
    return new Problem("It is not valid TOML.");
  }
}

/** The files, by their path from the folder that they apply to. Within one folder, an earlier one wins. */
const READERS = new Map<string, (text: string) => Tool[] | Problem>([
  ...ENGINE_NAMES.map((engine) => [ENGINES[engine].versionFile, oneVersionOf(engine)] as const),
  [".tool-versions", toolVersions],
  [".mise.local.toml", miseTools],
  ["mise.local.toml", miseTools],
  [".mise.toml", miseTools],
  ["mise.toml", miseTools],
  [".mise/config.toml", miseTools],
  ["mise/config.toml", miseTools],
  [".config/mise.toml", miseTools],
  [".config/mise/config.toml", miseTools],
]);

/** mise may also say where to get a tool: `aqua:hashicorp/terraform`. */
function engineOfTool(tool: string): EngineName | undefined {
  const name = tool.replace(/^\w+:(?:.*\/)?/, "");
  return ENGINE_NAMES.find((engine) => ENGINES[engine].toolNames.includes(name));
}

/** `1.9.8` for `1.9.8` and `v1.9.8`, and nothing for text that does not name one release. */
export function exactRelease(text: string): string | undefined {
  const release = /^v?(\d+\.\d+\.\d+(?:-[\w.]+)?)$/.exec(text)?.[1];
  return release === undefined || parseVersion(release, "core") instanceof Problem ? undefined : release;
}

/** If `path` is a version file, the folder to which it applies, with all below it. */
export function versionFileScope(path: string): string | undefined {
  const endings = Array.from(READERS.keys(), (name) => sep + name.replaceAll("/", sep));
  // `.config/mise.toml` also ends in `mise.toml`.
  const ending = endings.findLast((candidate) => path.endsWith(candidate));
  return ending && (path.slice(0, -ending.length) || sep);
}

/** What the version files of one folder say. */
interface VersionFiles {
  readonly pins: readonly Pin[];
  /** A warning for each file that seems to name an engine, and cannot be read. */
  readonly diagnostics: readonly Diagnostic[];
}

function readFolder(files: Files, folder: string, names: readonly string[]): VersionFiles {
  const pins: Pin[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const [path, read] of READERS) {
    if (!names.includes(path.split("/")[0] ?? "")) continue;
    const file = join(folder, path);
    const source = files.source(file, true);
    if (source instanceof FileProblem) continue;
    const tools = read(source.text.slice(source.contentStart));
    if (tools instanceof Problem) {
      const detail = `${tools.message} So it does not decide the engine or its release. Mend it, or pass --engine.`;
      diagnostics.push(diagnostic("invalid-version-file", { source, start: 0, end: 0 }, detail));
      continue;
    }
    for (const [tool, version] of tools) {
      const engine = engineOfTool(tool);
      if (engine) pins.push({ engine, release: exactRelease(version), file });
    }
  }
  return { pins, diagnostics };
}

/** The version files of the nearest folder that names `engine`, or that names any engine. */
function nearestVersionFiles(files: Files, start: string, engine?: EngineName): VersionFiles {
  const found = lookUpwards(files, `version-files:${engine}`, start, (folder, names) => {
    const { pins, diagnostics } = readFolder(files, folder, names);
    const wanted = pins.filter((pin) => !engine || pin.engine === engine);
    return wanted.length + diagnostics.length > 0 ? { pins: wanted, diagnostics } : undefined;
  });
  return found ?? { pins: [], diagnostics: [] };
}

export function nearestPins(files: Files, start: string, engine?: EngineName): readonly Pin[] {
  return nearestVersionFiles(files, start, engine).pins;
}

/** The warnings about the version files that would decide a folder's engine. */
export function versionFileWarnings(files: Files, start: string): readonly Diagnostic[] {
  return nearestVersionFiles(files, start).diagnostics;
}
