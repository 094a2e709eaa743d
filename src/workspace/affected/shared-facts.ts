import type { Root } from "../../load/root.js";
import { readerOf } from "../../load/terragrunt/reader.js";
import type { Workspace } from "../workspace.js";
import { anyWayOut, PathSigns } from "./path-signs.js";
import { MAY_READ } from "./read-calls.js";
import { RepositoryFiles } from "./repository-files.js";

/** What the work on all roots of a workspace shares. It keeps what it reads, so make a new one after a change. */
export class SharedFacts {
  readonly repository: RepositoryFiles;
  /** The signs of a text that reads files if it is rendered as a template. */
  readonly callsInText: PathSigns;
  readonly anyWayOut: PathSigns;
  private readonly rootFolders: ReadonlySet<string>;
  private readonly searchedFolders: ReadonlySet<string>;

  /** `formerModules` are folders that may have lost their configuration files. */
  constructor(
    workspace: Workspace,
    formerModules: Iterable<string> = [],
    /** True if the question is what tftree would read otherwise, and not what needs a plan. */
    readonly onlyCode = false,
  ) {
    const { files } = workspace.loader;
    const searched = workspace.directories
      .map((path) => files.realPath(path))
      .filter((real) => typeof real === "string");
    this.rootFolders = new Set(workspace.roots().flatMap((root) => [root.directory, ownFolder(root)]));
    this.searchedFolders = new Set(workspace.folders());
    this.repository = new RepositoryFiles(files, searched, new Set([...this.rootFolders, ...formerModules]));
    this.callsInText = new PathSigns(this.repository, MAY_READ);
    this.anyWayOut = anyWayOut(this.repository);
  }

  /** Whether the search has found a module here that is no root. */
  isLibrary(folder: string): boolean {
    return this.searchedFolders.has(folder) && !this.rootFolders.has(folder);
  }
}

/** Where a root's own files are stored. For a unit of a Terragrunt stack that is not the root's folder. */
export function ownFolder(root: Root): string {
  return root.kind === "unit" ? readerOf(root.loader).stacks.locate(root.directory) : root.directory;
}
