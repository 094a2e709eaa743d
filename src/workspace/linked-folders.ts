import { basename, dirname, resolve } from "node:path";
import { isLocalSource } from "../addresses/source-text.js";
import { isConfigurationFile } from "../config/file-names.js";
import { isVariableFile, LOCK_FILE_NAME } from "../load/folder-kinds.js";
import type { Loader } from "../load/loader.js";
import { childPath } from "../util/paths.js";
import { writtenSource } from "./call-graph.js";

/** Names that people give to a folder of shared files, and not to one that is deployed. */
const SHARED_NAME = /^_|^(?:shared|common)$/;

/** Only a folder that is planned has one of these for itself alone. */
function showsUse(name: string): boolean {
  return isVariableFile(name) || name === LOCK_FILE_NAME || /^terraform\.tfstate|\.tfbackend$/.test(name);
}

/** The real paths of the files that are linked into another of `folders`. */
function linkedFiles({ files }: Loader, folders: readonly string[]): Set<string> {
  const targets = new Set<string>();
  for (const folder of folders) {
    for (const { name, kind } of files.listOrEmpty(folder)) {
      if (kind !== "link" || !(isConfigurationFile(name) || showsUse(name))) continue;
      const target = files.realPath(childPath(folder, name));
      if (typeof target === "string" && dirname(target) !== folder) targets.add(target);
    }
  }
  return targets;
}

/** Where not all files are linked, the folder may be a root that shares some. Then it takes a further sign. */
function isOnlyForLinking(loader: Loader, folder: string, linked: ReadonlySet<string>): boolean {
  const own = loader.files.listOrEmpty(folder).filter(({ kind }) => kind !== "link");
  const unlinked = own.map(({ name }) => name).filter((name) => !linked.has(childPath(folder, name)));
  if (unlinked.some(showsUse)) return false;
  if (!unlinked.some(isConfigurationFile)) return true;
  const { calls, backend, cloud } = loader.loadModule(folder);
  const hasBrokenCall = Array.from(calls.values(), writtenSource).some(
    (source = "") => isLocalSource(source) && loader.files.kind(resolve(folder, source)) !== "directory",
  );
  const store = backend ?? cloud;
  const hasOwnState = store !== undefined && !linked.has(store.range.source.filename);
  return !hasOwnState && (hasBrokenCall || SHARED_NAME.test(basename(folder)));
}

/** The folders whose files exist to be linked into other folders, and so are never read alone. */
export function foldersOfLinkedFiles(loader: Loader, folders: readonly string[]): Set<string> {
  const linked = linkedFiles(loader, folders);
  const sources = new Set([...linked].filter((file) => isConfigurationFile(basename(file))).map(dirname));
  return new Set(folders.filter((folder) => sources.has(folder) && isOnlyForLinking(loader, folder, linked)));
}
