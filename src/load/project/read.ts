import { dirname, resolve } from "node:path";
import { CODES } from "../../diagnostics/codes.js";
import { type Diagnostic, type Report, reportTo, tidyDiagnostics } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import { ENGINE_NAMES } from "../../engines/engines.js";
import { parseBody } from "../../hcl/parse-body.js";
import { readBody, type Schema } from "../../hcl/schema.js";
import type { Attribute, Block } from "../../hcl/syntax.js";
import { childPath, isWithin } from "../../util/paths.js";
import { didYouMean, quote } from "../../util/wording.js";
import { exactRelease } from "../engine/version-files.js";
import { FileProblem, type Files } from "../files/files.js";
import { lookUpwards } from "../repository/repository.js";
import { Globs } from "./globs.js";
import { NO_PROJECT, PROJECT_FILE_NAME, type Project, type RootsBlock, type RuleSetting } from "./project.js";
import { checkRootSettings, ROOTS_SCHEMA } from "./root-settings.js";
import { SettingReader } from "./setting-reader.js";

const FILE_SCHEMA: Schema = {
  attributes: ["engine", "engine_version", "exclude", "modules", "platforms"],
  blocks: { roots: ["glob"], rule: ["code"] },
};
const RULE_SCHEMA: Schema = { attributes: ["severity", "paths"], required: ["severity"] };

/** Reads a `.tftree.hcl`. A setting that is wrong is reported and left out. */
function parseProject(source: Source): Project {
  const diagnostics: Diagnostic[] = [];
  const report = reportTo(diagnostics);
  const directory = dirname(source.filename);
  const content = readBody(parseBody(source, report), FILE_SCHEMA, report);
  const read = new SettingReader(report);
  const settings = {
    engine: read.choice(content.get("engine"), ENGINE_NAMES),
    engineVersion: decodeRelease(content.get("engine_version"), read),
    exclude: read.paths(content.get("exclude")).map(({ written }) => written),
    modules: read.globs(content.get("modules"), directory),
    platforms: decodePlatforms(content.get("platforms"), read),
    roots: content.blocksOf("roots").flatMap((block) => decodeRoots(block, directory, report) ?? []),
    rules: content.blocksOf("rule").flatMap((block) => decodeRule(block, directory, report) ?? []),
  };
  return { file: source.filename, directory, ...settings, diagnostics: tidyDiagnostics(diagnostics) };
}

function decodeRelease(attribute: Attribute | undefined, read: SettingReader): string | undefined {
  const written = read.text(attribute);
  if (!written) return undefined;
  const release = exactRelease(written.text);
  if (!release) read.refuse(written.range, 'Set "engine_version" to one release, such as "1.11.5".');
  return release;
}

function decodePlatforms(attribute: Attribute | undefined, read: SettingReader): string[] {
  return read.texts(attribute).flatMap(({ text, range }) => {
    if (isPlatform(text)) return [text];
    read.refuse(range, `A platform is written like "linux_amd64", not ${quote(text)}.`);
    return [];
  });
}

export function isPlatform(text: string): boolean {
  return /^[a-z\d]+_[a-z\d]+$/.test(text);
}

function decodeRoots(block: Block, directory: string, report: Report): RootsBlock | undefined {
  const range = block.labelRanges[0] ?? block.header;
  const { attributes } = readBody(block.body, ROOTS_SCHEMA, report);
  const valid = attributes.filter((attribute) => checkRootSettings(attribute, report));
  const glob = new SettingReader(report).path({ text: block.labels[0] ?? "", range });
  return glob && { folders: new Globs(directory, [glob.text]), attributes: valid, range };
}

function decodeRule(block: Block, directory: string, report: Report): RuleSetting | undefined {
  const code = block.labels[0] ?? "";
  const range = block.labelRanges[0] ?? block.header;
  const read = new SettingReader(report);
  // A code that is like no known one may be that of a custom rule.
  const suggestion = Object.hasOwn(CODES, code) ? "" : didYouMean(code, Object.keys(CODES));
  if (suggestion) read.refuse(range, `There is no code ${quote(code)}.${suggestion}`);
  const content = readBody(block.body, RULE_SCHEMA, report);
  const severity = read.choice(content.get("severity"), ["off", "warning", "error"] as const);
  const paths = content.get("paths");
  return severity && { code, severity, paths: paths && read.globs(paths, directory), range };
}

function readProject(files: Files, folder: string): Project {
  const file = childPath(folder, PROJECT_FILE_NAME);
  const source = files.source(file);
  if (source instanceof FileProblem) {
    return { ...NO_PROJECT, file, directory: folder, diagnostics: [source.toDiagnostic()] };
  }
  return parseProject(source);
}

function nearestProject(files: Files, start: string): Project | undefined {
  return lookUpwards(files, "project", start, (folder, names) =>
    names.includes(PROJECT_FILE_NAME) ? readProject(files, folder) : undefined,
  );
}

/** The project file at or above the working directory or, for a folder that lies outside of that, the folder's own. */
export function projectOf(files: Files, folder: string): Project {
  const project = nearestProject(files, files.physicalPath(resolve()));
  if (project && isWithin(folder, project.directory)) return project;
  return nearestProject(files, folder) ?? NO_PROJECT;
}
