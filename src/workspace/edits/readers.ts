import { dirname } from "node:path";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import type { Source } from "../../diagnostics/source.js";
import type { Loader } from "../../load/loader.js";
import { loadRoot } from "../../load/read-root.js";
import { repositoryOf } from "../../load/repository/index.js";
import type { LoadedRoot, Root } from "../../load/root.js";
import { addToGroup, addToSet } from "../../util/collections.js";
import { byKey, memoize } from "../../util/memoize.js";
import { Workspace } from "../workspace.js";
import { type Draft, hasEngineFiles, underOtherEngine } from "./draft.js";

/** The whole repositories of some folders, with what their project files exclude. With no repository, the project or else the folder. */
export function repositoryAround(loader: Loader, folders: Iterable<string>): Workspace {
  const tops = [...new Set(Array.from(folders, (folder) => repositoryOf(loader.files, folder).top))];
  return loader.files.remember(
    `repository-around:${tops.join("\0")}`,
    () => new Workspace(tops, { loader, projectExcludes: false }),
  );
}

/** Which roots of the repository read which files, under any engine that they support. */
export class Readers {
  /** What kept a part of the repository from being searched. */
  readonly diagnostics: readonly Diagnostic[];
  /** By the real path of a file, or of a folder whose listing counts. */
  private readonly byPath = new Map<string, Set<Root>>();
  private readonly linkIds = memoize(byKey<string | undefined>);
  private namesByLinkId: Map<string, string[]> | undefined;

  constructor(
    private readonly given: readonly [Root, ...Root[]],
    folders: Iterable<string>,
    unchanged: Draft,
  ) {
    const [{ loader }] = given;
    const workspace = repositoryAround(loader, folders);
    const roots = new Map(workspace.entryPoints().map((directory) => [directory, loader.root(directory)]));
    for (const root of given) roots.set(root.directory, root);
    for (const root of roots.values()) {
      const loaded = loadRoot(root);
      this.add(root, loaded);
      const other = hasEngineFiles(loaded) ? underOtherEngine(loaded, unchanged) : undefined;
      if (other) this.add(root, other);
    }
    this.diagnostics = workspace.complete ? [] : workspace.diagnostics;
  }

  /** The roots that read a file, given by its real path, or that would if it were there. */
  of(path: string): Set<Root> {
    const places = this.namesOf(path).flatMap((name) => [name, dirname(name)]);
    return new Set(places.flatMap((place) => [...(this.byPath.get(place) ?? [])]));
  }

  /** A file's path and those of its hard links, the same for each of them. */
  namesOf(path: string): string[] {
    const id = this.linkId(path);
    if (id === undefined) return [path];
    this.namesByLinkId ??= this.findLinks();
    return this.namesByLinkId.get(id) ?? [path];
  }

  /** Notes what a tree of a root reads. */
  add(root: Root, { config, files, workingFolder, lockFilePath, variableFiles }: LoadedRoot): void {
    const note = (path: string): void => void addToSet(this.byPath, path, root);
    const noteSource = ({ filename, pieces }: Source): void => {
      if (!pieces) note(files.physicalPath(filename));
      for (const source of new Set(pieces?.map(({ origin }) => origin.source))) noteSource(source);
    };
    for (const module of new Set(config.withTests().map((node) => node.module))) {
      note(module.directory);
      for (const { source } of module.files) noteSource(source);
    }
    for (const { file } of config.tests) noteSource(file.source);
    const others = [
      root.directory,
      lockFilePath,
      ...variableFiles.map(({ file }) => file),
      ...(workingFolder.reads ?? []),
    ];
    for (const path of others) note(files.physicalPath(path));
  }

  private linkId(path: string): string | undefined {
    const [{ files }] = this.given;
    return this.linkIds(path, () =>
      files.kind(path) === "file" ? files.fileSystem.fileStatus?.(path).hardLinkId : undefined,
    );
  }

  private findLinks(): Map<string, string[]> {
    const names = new Map<string, string[]>();
    for (const path of this.byPath.keys()) {
      const id = this.linkId(path);
      if (id !== undefined) addToGroup(names, id, path);
    }
    return names;
  }
}
