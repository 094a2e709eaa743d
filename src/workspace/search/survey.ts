import { basename, dirname, resolve } from "node:path";
import { isLocalSource } from "../../addresses/source-text.js";
import { isConfigurationFile } from "../../config/file-names.js";
import type { Module } from "../../config/module.js";
import type { Diagnostic } from "../../diagnostics/diagnostic.js";
import { isVariableFile, LOCK_FILE_NAME } from "../../load/files/folder-kinds.js";
import type { Loader } from "../../load/loader.js";
import { assemble } from "../../load/modules/remote-modules.js";
import { projectRole, roleOf } from "../../load/role.js";
import type { Role, Root, RootSign } from "../../load/root.js";
import { discoverUnits, type FoundUnits } from "../../load/terragrunt/discovery.js";
import { isSharedByWrapper } from "../../load/wrappers.js";
import { compareText } from "../../util/collections.js";
import { reach } from "../../util/graphs.js";
import { memoize } from "../../util/memoize.js";
import { childPath } from "../../util/paths.js";
import { type Progress, writtenSource } from "../call-graph.js";
import { FolderCalls, type FolderNode } from "./folder-calls.js";
import type { SearchResult } from "./search.js";

/** A folder that is planned by itself. */
export interface WorkspaceRoot extends Root {
  /** What shows that it is deployed, or else that nothing calls it. `lock-file` is such a folder with a lock file. */
  readonly reason: RootSign | "lock-file" | "not-called";
}

const NO_UNITS: FoundUnits = { units: [], parts: new Set(), diagnostics: [] };

/** Sorts the folders that a search has found into roots, library modules and parts of those. */
export class Survey {
  readonly roots: readonly WorkspaceRoot[];
  /** The library modules that nothing calls. */
  private readonly uncalledLibraries: readonly string[];
  private readonly graph: FolderCalls;
  /** Any of them means that roots may be missing. */
  readonly diagnostics: readonly Diagnostic[];
  /** The folders that can be loaded alone, in path order. */
  private readonly folders: readonly string[];
  /** The modules that are loaded only as parts of Terragrunt units. */
  private readonly unitParts: readonly string[];
  private readonly roleOf = memoize(
    (folder: string): Role =>
      roleOf(this.loader.root(folder), this.graph.nodesAt(folder)[0]?.module, this.found.starts),
  );

  constructor(
    private readonly loader: Loader,
    private readonly found: SearchResult,
    onProgress?: Progress,
  ) {
    const linked = foldersOfLinkedFiles(loader, found.folders);
    const isDeclared = (folder: string): boolean => projectRole(loader.root(folder))?.kind === "root";
    const { units, parts, diagnostics } =
      found.terragruntFolders.length > 0 ? discoverUnits(loader, found.terragruntFolders) : NO_UNITS;
    const isPart = (folder: string): boolean =>
      (linked.has(folder) || parts.has(folder) || isSharedByWrapper(loader.files, folder)) && !isDeclared(folder);
    this.diagnostics = diagnostics;
    this.folders = [...new Set([...found.folders.filter((folder) => !isPart(folder)), ...units])].sort(compareText);
    this.unitParts = [...parts].filter((folder) => loader.files.namesIn(folder).some(isConfigurationFile));
    // Most units have no module files of their own.
    const withFiles = new Set(found.folders);
    this.graph = new FolderCalls(
      loader,
      [...this.folders.filter((folder) => withFiles.has(folder)), ...this.unitParts],
      onProgress,
    );
    this.followRoots();

    const roots: WorkspaceRoot[] = [];
    const uncalledLibraries: string[] = [];
    for (const folder of this.folders) {
      const reason = this.reasonOf(folder);
      if (reason) roots.push({ ...loader.root(folder), reason });
      else if (!this.isCalled(folder)) uncalledLibraries.push(folder);
    }
    this.roots = roots;
    this.uncalledLibraries = uncalledLibraries;
  }

  /** The folders that are no roots and can be loaded alone, whether or not anything calls them. */
  libraries(): string[] {
    const roots = new Set(this.roots.map(({ directory }) => directory));
    return this.folders.filter((folder) => !roots.has(folder));
  }

  /** The folders that call each other and that nothing else calls. One of them may be a root with a mistaken call. */
  uncalledCycles(): string[] {
    const cycles = this.graph.uncalledCycles(this.folders, [...this.tops(), ...this.unitParts]);
    return cycles.filter((folder) => this.roleOf(folder).kind !== "library");
  }

  /** Enough folders that each other one is in one of their trees, and with `withTestFiles`, each test file too. */
  entryPoints(withTestFiles: boolean): string[] {
    const { graph, loader } = this;
    const hasTests = loader.options.tests !== false;
    const entries = new Set<string>();
    const loaded = new Set<string>();
    const seen = new Set<FolderNode>();
    const load = (folder: string): void => {
      loaded.add(folder);
      const top = graph.nodesAt(folder).length > 0 ? graph.add(folder, loader.root(folder).engine) : undefined;
      const waiting = top ? [top, ...graph.loadedBy(hasTests ? (top.testCalls ?? []) : [])] : [];
      for (const node of waiting) {
        if (seen.has(node)) continue;
        seen.add(node);
        loaded.add(node.module.directory);
        for (const target of graph.loadedBy(node.module.calls.values())) waiting.push(target);
      }
    };
    const enter = (folder: string): void => {
      entries.add(folder);
      load(folder);
    };
    this.tops().forEach(enter);
    this.unitParts.forEach(load);
    if (withTestFiles && hasTests) this.folders.filter((folder) => graph.hasTests(folder)).forEach(enter);
    // What is left is called only by tests, by absolute paths or in a cycle. Those that no other of them calls come first.
    const rest = new Set(this.folders.filter((folder) => !loaded.has(folder)));
    const uncalled = [...rest].filter((folder) => !graph.callersOf(folder).some((caller) => rest.has(caller)));
    for (const folder of [...uncalled, ...rest]) if (!loaded.has(folder)) enter(folder);
    return this.folders.filter((folder) => entries.has(folder));
  }

  /** The roots that may have such a module in their tree. It may list too many, since it builds no tree. */
  rootsThatMayLoad(isWanted: (module: Module) => boolean): Set<string> {
    const { graph } = this;
    const wanted = [...graph.modules.keys()].filter(isWanted).map(({ directory }) => directory);
    const callers = reach(wanted, (folder) => graph.callersOf(folder));
    const sources = new Set(this.unitParts.filter((folder) => callers.has(folder)));
    const mayLoad = (root: Root): boolean =>
      callers.has(root.directory) ||
      (root.kind === "unit" && sources.size > 0 && sources.has(assemble(root).directory));
    return new Set(this.roots.filter(mayLoad).map(({ directory }) => directory));
  }

  private tops(): string[] {
    return [...this.roots.map(({ directory }) => directory), ...this.uncalledLibraries];
  }

  /** A root that another engine's root calls is also read for its own, and a computed call needs a root's values. */
  private followRoots(): void {
    const { graph, loader } = this;
    const isRoot = (folder: string): boolean => this.roleOf(folder).kind === "root";
    for (const folder of this.folders) {
      if (graph.nodesAt(folder).length > 0 && isRoot(folder)) graph.add(folder, loader.root(folder).engine);
    }
    const computed = graph.withComputedCalls();
    const isTop = (folder: string): boolean => isRoot(folder) || graph.hasTests(folder) || !this.isCalled(folder);
    for (const folder of this.folders.filter((item) => computed.has(item) && isTop(item))) graph.addTrees(folder);
  }

  private reasonOf(folder: string): WorkspaceRoot["reason"] | undefined {
    const role = this.roleOf(folder);
    // A Stack that another one takes in is deployed as a part of that.
    if (role.kind === "root") return role.sign === "stack" && this.isCalled(folder) ? undefined : role.sign;
    if (role.kind === "library" || this.isCalled(folder)) return undefined;
    return this.loader.files.namesIn(folder).includes(LOCK_FILE_NAME) ? "lock-file" : "not-called";
  }

  /** A helper that a folder's own tests load may call it back, and that does not make it a child module. */
  private isCalled(folder: string): boolean {
    const callers = this.graph.callersOf(folder);
    if (callers.length === 0 || !this.graph.hasTests(folder)) return callers.length > 0;
    const helpers = this.graph.testHelpersOf(folder);
    return callers.some((caller) => !helpers.has(caller) || this.roleOf(caller).kind === "root");
  }
}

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
function foldersOfLinkedFiles(loader: Loader, folders: readonly string[]): Set<string> {
  const linked = linkedFiles(loader, folders);
  const sources = new Set([...linked].filter((file) => isConfigurationFile(basename(file))).map(dirname));
  return new Set(folders.filter((folder) => sources.has(folder) && isOnlyForLinking(loader, folder, linked)));
}
