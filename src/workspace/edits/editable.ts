import { basename, sep } from "node:path";
import type { Source } from "../../diagnostics/source.js";
import type { Loader } from "../../load/loader.js";
import { isIgnoredForUser } from "../../load/repository/index.js";
import { LOCK_FILE_NAME } from "../../load/root-folder.js";
import { displayPath, upwards } from "../../util/paths.js";
import { isGenerated } from "./generated.js";
import type { EditRefusal } from "./refusal.js";

/** Why a file, given by its real path, is left alone. `folders` are the real paths of those that may be changed. */
export function whyNotEditable(
  loader: Loader,
  folders: ReadonlySet<string>,
  path: string,
  source: Source,
): EditRefusal | undefined {
  const { files, options } = loader;
  const because = (reason: EditRefusal["reason"], words: string): EditRefusal => ({
    reason,
    path,
    message: `${displayPath(path)} ${words}.`,
  });
  if (options.remoteModules?.holds(path) || path.split(sep).includes(".terraform")) {
    return because("downloaded", "is part of a downloaded module");
  }
  if (![...upwards(path)].some((folder) => folders.has(folder)))
    return because("outside", "is outside the folders given");
  if (files.fileSystem.fileStatus?.(path).readOnly) return because("read-only", "is read-only");
  if (!source.wellEncoded) return because("not-utf-8", "is not UTF-8, so it would not be written back as it is");
  // A lock file is meant to be written by programs, and the engine obeys it even if Git ignores it.
  if (basename(source.filename) === LOCK_FILE_NAME) return undefined;
  if (isGenerated(files, path, source)) return because("generated", "is generated, so change what it is made from");
  return isIgnoredForUser(files, path)
    ? because("ignored", "is ignored by Git, so nobody else would get the change")
    : undefined;
}
