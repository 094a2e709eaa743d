import { basename, dirname, resolve } from "node:path";
import type { ModuleAnswer, ModuleRequest, ModuleWalker } from "../../config/build-config.js";
import { diagnostic } from "../../diagnostics/diagnostic.js";
import { displayPath, isWithin } from "../../util/paths.js";
import { didYouMean, quote } from "../../util/wording.js";
import { FileProblem } from "../files/files.js";
import { repositoryOf, whyNotCheckedOut } from "../repository/index.js";
import type { Root } from "../root.js";
import { NAME_OLDER_RELEASE } from "../terragrunt/releases.js";
import type { Overlay, WorkingFolder } from "../working-folder.js";
import { readModule } from "./folder-reader.js";
import type { FindRemote, RemoteFolder } from "./remote-modules.js";

/** Follows local sources on the spot, and remote ones through `find`. */
export function defaultWalker(root: Root, { overlay, top }: WorkingFolder, find: FindRemote): ModuleWalker {
  const { files, engine } = root;
  /** By key: the remote module that a module is, or lies below. */
  const nearestRemote = new Map<string, RemoteFolder>();

  return (request) => {
    const { key, address, call, source, versionConstraints, parent } = request;
    if (source.kind === "local") {
      const remote = nearestRemote.get(parent.key);
      if (remote) nearestRemote.set(key, remote);
      // The engines start from an installed module's recorded path, even where that is a link to a folder elsewhere.
      const from = remote && parent.source?.kind !== "local" ? remote.directory : parent.module.directory;
      const directory = resolve(from, source.normalized);
      if (remote?.packageDirectory && !isWithin(directory, remote.packageDirectory)) return leavesPackage(request);
      if (!remote && top && !isWithin(directory, top)) return leavesCopy(request, top, top === root.directory);
      return localModule(root, request, directory, overlay);
    }
    const found = find({
      root: root.directory,
      engine,
      key,
      address,
      source,
      versionConstraints,
      range: call.range,
      sourceRange: call.source?.expression ?? call.range,
      versionRange: call.version?.expression,
    });
    if ("status" in found) return found;
    nearestRemote.set(key, found);
    const module = readModule(files, found.directory, engine);
    if (!(module instanceof FileProblem)) return { module, version: found.version };
    return { status: "stale", diagnostics: [diagnostic("module-stale", call.range, module.message)] };
  };
}

function localModule(root: Root, request: ModuleRequest, directory: string, overlay?: Overlay): ModuleAnswer {
  const { files } = root;
  const module = readModule(files, directory, request.parent.module.engine, overlay);
  const isAbsent = module instanceof FileProblem ? module.isMissing : module.files.length === 0 && module.complete;
  const byHook = overlay?.mayGainFiles
    ? "There is no module there, unless a hook writes one. tftree runs no hooks."
    : undefined;
  const detail =
    isAbsent && (whyNotCheckedOut(repositoryOf(files, root.directory), files.physicalPath(directory)) ?? byHook);
  if (detail) {
    const diagnostics = [diagnostic("module-not-checked-out", request.call.source?.expression, detail)];
    return { status: "not-installed", diagnostics };
  }
  if (!(module instanceof FileProblem)) return { module };
  const siblings = files.listOrEmpty(dirname(directory));
  const names = siblings.filter(({ kind }) => kind !== "file").map(({ name }) => name);
  const advice = didYouMean(basename(directory), names) || " The source is relative to the folder of this file.";
  return unreadable(request, module.message + advice);
}

function leavesPackage({ call, source }: ModuleRequest): ModuleAnswer {
  const detail = `${quote(source.normalized)} is outside the package that holds this call, and so is not downloaded with it. Call that package with a "//subdirectory".`;
  return { status: "not-installed", diagnostics: [diagnostic("unsafe-package", call.source?.expression, detail)] };
}

function leavesCopy(request: ModuleRequest, top: string, hasNoSource: boolean): ModuleAnswer {
  const detail = `${quote(request.source.normalized)} is outside ${displayPath(top)}, which is all that Terragrunt copies.`;
  const advice = `Put "//" in the unit's source, after a folder that holds both modules.`;
  const release = hasNoSource ? ` This holds from Terragrunt 1.0 on. ${NAME_OLDER_RELEASE}` : "";
  return unreadable(request, `${detail} ${advice}${release}`);
}

function unreadable({ call }: ModuleRequest, detail: string): ModuleAnswer {
  return { status: "unreadable", diagnostics: [diagnostic("unreadable-module", call.source?.expression, detail)] };
}
