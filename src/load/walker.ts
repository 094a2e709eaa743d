import { basename, dirname, resolve } from "node:path";
import type { ModuleAnswer, ModuleRequest, ModuleWalker } from "../config/build-config.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../util/wording.js";
import { FileProblem } from "./files.js";
import { readModule } from "./folder-reader.js";
import type { FindRemote } from "./remote-modules.js";
import type { Root } from "./root.js";
import type { Overlay, WorkingFolder } from "./working-folder.js";

/** Follows local sources on the spot, and remote ones through `find`. */
export function defaultWalker(root: Root, { overlay }: WorkingFolder, find: FindRemote): ModuleWalker {
  // The engines start from an installed module's recorded path, even where that is a link to a folder elsewhere.
  const recordedPaths = new Map<string, string>();
  return (request) => {
    const { key, address, call, source, versionConstraints, parent } = request;
    if (source.kind === "local") return localModule(root, request, recordedPaths.get(parent.key), overlay);
    const found = find({
      root: root.directory,
      engine: root.engine,
      key,
      address,
      source,
      versionConstraints,
      range: call.range,
      sourceRange: call.source?.expression ?? call.range,
      versionRange: call.version?.expression,
    });
    if ("status" in found) return found;
    recordedPaths.set(key, found.directory);
    const module = readModule(root.files, found.directory, root.engine);
    if (!(module instanceof FileProblem)) return { module, version: found.version };
    return { status: "stale", diagnostics: [diagnostic("module-stale", call.range, module.message)] };
  };
}

/** The answer for a call with a local source. Its path starts at `from`, by default the caller's real folder. */
export function localModule(
  { files }: Pick<Root, "files">,
  { parent, call, source }: ModuleRequest,
  from?: string,
  overlay?: Overlay,
): ModuleAnswer {
  const directory = resolve(from ?? parent.module.directory, source.normalized);
  const module = readModule(files, directory, parent.module.engine, overlay);
  if (!(module instanceof FileProblem)) return { module };
  const siblings = files.listOrEmpty(dirname(directory));
  const names = siblings.filter(({ kind }) => kind !== "file").map(({ name }) => name);
  const detail =
    module.message + (didYouMean(basename(directory), names) || " The source is relative to the folder of this file.");
  return { status: "unreadable", diagnostics: [diagnostic("unreadable-module", call.source?.expression, detail)] };
}
