import { join } from "node:path";
import { isOverrideFile } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import type { FileSystem } from "../../load/file-system.js";
import type { Files } from "../../load/files.js";
import { loadRoot } from "../../load/read-root.js";
import { isIgnoredForUser } from "../../load/repository/index.js";
import type { LoadedRoot } from "../../load/root.js";

function isPersonalOverride(files: Files, path: string): boolean {
  return isOverrideFile(path) && isIgnoredForUser(files, path);
}

function hidingPersonalOverrides(files: Files): FileSystem {
  const base = files.fileSystem;
  return {
    readDirectory: (path) =>
      base.readDirectory(path).filter(({ name }) => !isPersonalOverride(files, join(path, name))),
    readFile: (path, maxBytes) => base.readFile(path, maxBytes),
    realPath: (path) => base.realPath(path),
    kind: (path) => base.kind(path),
  };
}

/** The tree as everybody else has it: with no override file that Git ignores. */
export function withoutPersonalOverrides(loaded: LoadedRoot): LoadedRoot {
  const { files, loader, directory } = loaded;
  const isPersonal = (module: Module): boolean =>
    module.files.some(({ source }) => isPersonalOverride(files, source.filename));
  if (!loaded.config.withTests().some(({ module }) => isPersonal(module))) return loaded;
  return loadRoot(loader.with({ fileSystem: hidingPersonalOverrides(files) }).root(directory));
}
