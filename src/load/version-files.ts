import { join, sep } from "node:path";
import * as toml from "smol-toml";
import { ENGINE_NAMES, ENGINES, type EngineName } from "../engines/engines.js";
import { Problem } from "../util/problem.js";
import { parseVersion } from "../versions/version.js";
import { FileProblem, type Files } from "./files.js";
import { lookUpwards } from "./repository.js";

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
  return text.split("\n").flatMap((line) => line.replace(/#.*/s, "").trim() || []);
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

function miseTools(text: string): Tool[] {
  if (!/terraform|tofu/.test(text)) return [];
  try {
    return Object.entries(toml.parse(text).tools ?? {}).map(([name, setting]) => {
      const [first] = [setting].flat();
      return [name, String(typeof first === "object" && "version" in first ? first.version : first)];
    });
  } catch {
    // mise refuses such a file itself, so it decides nothing.
    return [];
  }
}

/** The files, by their path from the folder that they apply to. Within one folder, an earlier one wins. */
const READERS = new Map<string, (text: string) => Tool[]>([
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

function pinsIn(files: Files, folder: string, names: readonly string[]): Pin[] {
  const pins: Pin[] = [];
  for (const [path, read] of READERS) {
    if (!names.includes(path.split("/")[0] ?? "")) continue;
    const file = join(folder, path);
    const source = files.source(file, true);
    if (source instanceof FileProblem) continue;
    for (const [tool, version] of read(source.text.slice(source.contentStart))) {
      const engine = engineOfTool(tool);
      if (engine) pins.push({ engine, release: exactRelease(version), file });
    }
  }
  return pins;
}

/** What the version files say in the nearest folder that names `engine`, or that names any engine. */
export function nearestPins(files: Files, start: string, engine?: EngineName): readonly Pin[] {
  const found = lookUpwards(files, `pins:${engine}`, start, (folder, names) => {
    const pins = pinsIn(files, folder, names).filter((pin) => !engine || pin.engine === engine);
    return pins.length > 0 ? pins : undefined;
  });
  return found ?? [];
}
