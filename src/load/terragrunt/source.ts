import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { maskSource, parseRegistrySource } from "../../addresses/module-source.js";
import { parseRemoteSource } from "../../addresses/remote-source.js";
import { checkSubdirectory, joinSubdirectory, splitQuery, splitSubdirectory } from "../../addresses/source-text.js";
import { type Diagnostic, diagnostic } from "../../diagnostics/diagnostic.js";
import type { EngineName } from "../../engines/engines.js";
import { isWithin } from "../../util/paths.js";
import { Problem, quote } from "../../util/wording.js";
import { Constraints } from "../../versions/constraints.js";
import type { RemoteRequest } from "../modules/remote-modules.js";
import { type FindRemote, ROOT_SOURCE_KEY } from "../modules/remote-modules.js";
import { whyNotCheckedOut } from "../repository/index.js";
import type { WorkingFolder } from "../working-folder.js";
import { Releases } from "./releases.js";
import type { Setting } from "./settings.js";
import type { Unit } from "./unit.js";

/** Terragrunt takes a plain URL on these hosts for a Git repository. */
const GIT_HOST = /^(?:https?:\/\/)?(github\.com|gitlab\.com|bitbucket\.org)\/([^?]+?)(?:\.git)?(\?.*)?$/;
const REMOTE = /^(?:[a-z\d]+::|[a-z][a-z\d+.-]+:\/\/|[\w.-]+@[\w.-]+:|[\w.-]+\.(?:amazonaws|googleapis)\.com\/)/i;

/** Unlike the engines, Terragrunt takes any source for a path that is not a URL. */
export function isLocalPath(text: string): boolean {
  return /^file:(\/\/|:)/.test(text) || !(REMOTE.test(text) || GIT_HOST.test(splitSubdirectory(text)[0]));
}

/** `git::../..//modules/net?ref=v1` names a commit of a repository on this machine. */
export function isLocalRepository(text: string): boolean {
  return /^git::(\.|\/)/.test(text);
}

/** Where a unit's source was found. Without a `directory`, `gaps` says why not. */
interface FoundSource {
  readonly top?: string | undefined;
  readonly directory?: string;
  readonly source?: WorkingFolder["source"];
  readonly gaps?: readonly Diagnostic[];
  /** The folder that was looked for in vain. */
  readonly missing?: string;
}

export function findSource(unit: Unit, engine: EngineName, find: FindRemote): FoundSource {
  const { evaluation, source: setting, stored } = unit;
  const { files } = evaluation.reader;
  const text = setting ? setting.text() : "";
  // Before 1.0, Terragrunt ran a unit with no source in its own folder, where a call may lead anywhere.
  if (!setting || text === "")
    return { top: new Releases(unit).mayBe(">= 1.0.0") ? stored : undefined, directory: stored };
  if (text === undefined) return { gaps: [setting.unknownWarning("The unit's module is missing from this answer.")] };
  const range = setting.origin;
  const refuse = (detail: string): Diagnostic[] => [diagnostic("terragrunt-invalid", range, detail)];

  if (isLocalPath(text)) {
    const folders = unit.localFolders(text);
    const [top, directory] = [files.realPath(folders.top), files.realPath(folders.directory)];
    if (typeof top === "string" && typeof directory === "string" && files.kind(directory) === "directory")
      return { top: isWithin(directory, top) ? top : undefined, directory };
    if (typeof top === "string" && files.kind(top) !== "directory")
      return { gaps: [diagnostic("terragrunt-unsupported", range, "This source is a file, and tftree unpacks none.")] };
    // A folder outside the repository is another checkout, which this machine need not have.
    const isInside = evaluation.repository.contains(folders.top);
    const excuse = isInside ? whyNotCheckedOut(evaluation.repository, folders.directory) : undefined;
    const code = isInside && !excuse ? "terragrunt-invalid" : "terragrunt-missing-input";
    const detail = excuse ?? `There is no folder ${evaluation.show(folders.directory)}.`;
    return { gaps: [diagnostic(code, range, detail)], missing: folders.directory };
  }

  const asked = remoteRequest(setting, { root: evaluation.directory, key: ROOT_SOURCE_KEY, engine });
  if (asked instanceof Problem) return { gaps: [diagnostic("terragrunt-unsupported", range, asked.message)] };
  const found = find(asked.request);
  if ("status" in found) return { source: { ...asked, version: undefined }, gaps: found.diagnostics };
  const source = { ...asked, version: found.version };
  const top = files.realPath(found.packageDirectory ?? found.directory);
  const directory = files.realPath(join(found.directory, asked.subdirectory));
  if (typeof top === "string" && typeof directory === "string" && isWithin(directory, top))
    return { top, directory, source };
  return { source, gaps: refuse(`The source has no folder ${quote(asked.subdirectory)}.`) };
}

/** What to ask for a remote source, and the folder that it names in the package. Relative paths begin at `start`. */
export function remoteRequest(
  setting: Setting,
  asker: Pick<RemoteRequest, "root" | "key" | "engine">,
  start = asker.root,
): { request: RemoteRequest; subdirectory: string } | Problem {
  const remote = parseRemotePackage(setting.text() ?? "", asker.engine, start);
  if (remote instanceof Problem) return remote;
  const { subdirectory, ...wanted } = remote;
  const range = setting.origin;
  const places = { address: "source", range, sourceRange: range, versionRange: undefined };
  return { request: { ...asker, ...wanted, ...places }, subdirectory };
}

type RemotePackage = Pick<RemoteRequest, "source" | "versionConstraints"> & { readonly subdirectory: string };

function parseRemotePackage(text: string, engine: EngineName, unit: string): RemotePackage | Problem {
  const [packageText, written] = splitSubdirectory(text.replace(/^tfr:\/\/\//, "tfr://"));
  const subdirectory = written.replace(/^\/+/, "");
  const outside = checkSubdirectory(`${subdirectory}/`);
  if (outside) return outside;
  if (text.startsWith("tfr://")) {
    const [address, query] = splitQuery(packageText.slice("tfr://".length));
    const source = parseRegistrySource(address.replace(/\/$/, ""), engine);
    const version = new URLSearchParams(query).get("version");
    const versionConstraints = version === null ? undefined : Constraints.parse(version, "module", engine);
    if (source instanceof Problem) return source;
    return versionConstraints instanceof Problem ? versionConstraints : { source, versionConstraints, subdirectory };
  }
  if (isLocalRepository(text)) {
    const [folder, query] = splitQuery(packageText.slice("git::".length));
    const url = `git::${pathToFileURL(resolve(unit, folder))}${query}`;
    return parseRemotePackage(joinSubdirectory(url, subdirectory), engine, unit);
  }
  // The engines have their own short form for GitHub and Bitbucket, in which a longer path names a folder.
  const [, host, path, query = ""] = GIT_HOST.exec(packageText) ?? [];
  const short =
    host === "gitlab.com" ? `git::https://${host}/${path}.git${query}` : packageText.replace(/^https?:\/\//, "");
  const source = parseRemoteSource(host ? short : packageText);
  if (!source) return new Problem(`${quote(maskSource(text))} is not a source that tftree can download.`);
  return source instanceof Problem ? source : { source, versionConstraints: undefined, subdirectory };
}
