import { join } from "node:path";
import { configurationFiles, isConfigurationFile, isOverrideFile } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import { ENGINES, type EngineName, otherEngine } from "../../engines/engines.js";
import type { FileSystem } from "../../load/files/file-system.js";
import type { Files } from "../../load/files/files.js";
import { MemoryFileSystem } from "../../load/files/memory-file-system.js";
import type { Loader } from "../../load/loader.js";
import { loadRoot } from "../../load/read-root.js";
import { isIgnoredForUser } from "../../load/repository/index.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { memoize } from "../../util/memoize.js";

/** The files as they would be with some texts in place. Nothing is written. */
export class Draft {
  private readonly loaderFor = memoize((loader: Loader) =>
    memoize((engine: EngineName | undefined) => this.derive(loader, engine)),
  );

  /** `texts` is by real path. */
  constructor(readonly texts: ReadonlyMap<string, string> = new Map()) {}

  /** A root as it would be. Given an engine, as that one would read it. */
  open(root: Root, engine = root.engine): Root {
    const other = engine === root.engine ? undefined : engine;
    return this.loaderFor(root.loader)(other).root(root.directory);
  }

  private derive(loader: Loader, engine: EngineName | undefined): Loader {
    if (this.texts.size === 0 && !engine) return loader;
    const fileSystem = new MemoryFileSystem(Object.fromEntries(this.texts), loader.files.fileSystem);
    return loader.with(engine ? { fileSystem, engine, engineVersion: undefined } : { fileSystem });
  }
}

/** @internal Whether a folder of the tree has files that only one engine reads. */
export function hasEngineFiles({ config, files }: LoadedRoot): boolean {
  const folders = new Set(
    config.withTests().flatMap(({ status, module }) => (status === "loaded" ? module.directory : [])),
  );
  return [...folders].some((folder) => {
    const names = files.namesIn(folder).filter(isConfigurationFile);
    return Object.values(ENGINES).some((engine) => configurationFiles(names, engine).length < names.length);
  });
}

/**
 * The root as the other engine reads it, if it supports that one too: it loads there with no error, and it either has
 * files for each engine or nothing in the repository names its engine.
 */
export function underOtherEngine(root: LoadedRoot, draft: Draft): LoadedRoot | undefined {
  const isUndecided = root.engineEvidence.kind === "default" || root.engineEvidence.kind === "option";
  if (!isUndecided && !hasEngineFiles(root)) return undefined;
  const other = loadRoot(draft.open(root, otherEngine(ENGINES[root.engine]).name));
  return other.valid ? other : undefined;
}

export function isSameList(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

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
