import { basename, dirname, resolve } from "node:path";
import { maskSource } from "../addresses/module-source.js";
import type { ModuleAnswer, ModuleRequest, ModuleWalker } from "../config/build-config.js";
import { diagnostic } from "../diagnostics/diagnostic.js";
import { didYouMean, quote } from "../util/wording.js";
import { FileProblem } from "./files.js";
import type { Loader } from "./loader.js";
import { manifestPath, readManifest, staleness } from "./manifest.js";

const INSTALL_ADVICE = 'What it needs is missing from this answer. Run "tftree get", or pass --get.';

/** Follows local sources on the spot, and remote ones through the root's `modules.json`. */
export function defaultWalker(loader: Loader, root: string): ModuleWalker {
  let installed: ReturnType<typeof readManifest> | undefined;
  // The engines start from an installed module's recorded path, even where that is a link to a folder elsewhere.
  const recordedPaths = new Map<string, string>();
  return (request) => {
    if (request.source.kind === "local") return localModule(loader, request, recordedPaths.get(request.parent.key));
    const { key, call, source, versionConstraints, parent } = request;
    const { engine } = parent.module;
    installed ??= readManifest(loader.files, manifestPath(root, loader.env));
    const record = installed.manifest.get(key);
    if (!record) {
      const detail = `${quote(maskSource(source.normalized))} has not been downloaded. ${INSTALL_ADVICE}`;
      return {
        status: "not-installed",
        diagnostics: [...installed.diagnostics, diagnostic("module-not-installed", call.range, detail)],
      };
    }
    const reason = staleness(record, source, versionConstraints, engine);
    const directory = resolve(root, record.Dir);
    recordedPaths.set(key, directory);
    const module = reason === undefined ? loader.readModule(directory, engine) : undefined;
    if (module && !(module instanceof FileProblem)) return { module, version: record.Version };
    return {
      status: "stale",
      diagnostics: [diagnostic("module-stale", call.range, `${reason ?? module?.message} ${INSTALL_ADVICE}`)],
    };
  };
}

/** The answer for a call with a local source. Its path starts at `from`, by default the caller's real folder. */
export function localModule(loader: Loader, { parent, call, source }: ModuleRequest, from?: string): ModuleAnswer {
  const directory = resolve(from ?? parent.module.directory, source.normalized);
  const module = loader.readModule(directory, parent.module.engine);
  if (!(module instanceof FileProblem)) return { module };
  const siblings = loader.files.listOrEmpty(dirname(directory));
  const names = siblings.filter(({ kind }) => kind !== "file").map(({ name }) => name);
  const detail =
    module.message + (didYouMean(basename(directory), names) || " The source is relative to the folder of this file.");
  return { status: "unreadable", diagnostics: [diagnostic("unreadable-module", call.source?.expression, detail)] };
}
