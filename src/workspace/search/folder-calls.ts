import type { ModuleSource } from "../../addresses/module-source.js";
import { isLocalSource } from "../../addresses/source-text.js";
import type { ModuleCall } from "../../config/blocks/module-call.js";
import { DEFAULT_ENGINE, type EngineName } from "../../engines/engines.js";
import { FileProblem } from "../../load/files/files.js";
import type { Loader } from "../../load/loader.js";
import { readModule, readTests } from "../../load/modules/folder-reader.js";
import { loadDeployment, loadRoot } from "../../load/read-root.js";
import { addToGroup } from "../../util/collections.js";
import { reach } from "../../util/graphs.js";
import { CallGraph, type CallNode, type Progress, sourceOf, sourcePath, writtenSource } from "../call-graph.js";

/** Most sources are remote, and are not worth parsing here. */
const ABSOLUTE_SOURCE = /^(?:\w+::)?(?:\/|file:)/i;

/** A folder as one engine reads it. */
export interface FolderNode extends CallNode<FolderNode> {
  /** Those of its test runs. Undefined if it has no test files. */
  readonly testCalls: readonly ModuleCall[] | undefined;
}

const folderOf = ({ module }: FolderNode): string => module.directory;

/** Who calls whom among the folders of a search, and those that they lead to. Folders are real paths. */
export class FolderCalls extends CallGraph<FolderNode> {
  private readonly byFolder = new Map<string, FolderNode[]>();

  constructor(
    private readonly loader: Loader,
    folders: readonly string[],
    onProgress?: Progress,
  ) {
    super();
    const own = folders.map((folder, index) => {
      onProgress?.(index, folders.length, "folders");
      return loader.root(folder);
    });
    // A module is read for the engine of its caller. Most modules show no engine, so those that do come first.
    for (const { directory, engine } of [...own.filter((root) => root.engine !== DEFAULT_ENGINE), ...own]) {
      if (!this.byFolder.has(directory)) this.add(directory, engine);
    }
  }

  /** Reads a folder and all that it leads to. */
  add(folder: string, engine: EngineName): FolderNode | undefined {
    const node = this.nodeAt(folder, engine);
    this.walk();
    return node;
  }

  /** Loads a folder's tree for each of its deployments, to learn where its computed calls lead. */
  addTrees(folder: string): void {
    const root = this.loader.root(folder);
    const named = root.deployments().filter(({ name }) => name !== undefined);
    for (const { config } of [loadRoot(root), ...named.map((deployment) => loadDeployment(root, deployment))]) {
      for (const { parent, call, source } of config.withTests()) {
        const caller = this.nodeAt(parent?.module.directory ?? folder, root.engine);
        if (caller && call && source) this.linkSource(caller, call, source);
      }
    }
    this.walk();
  }

  nodesAt(folder: string): readonly FolderNode[] {
    return this.byFolder.get(folder) ?? [];
  }

  /** The other folders that call a folder, or load it in a test. */
  callersOf(folder: string): string[] {
    const callers = this.nodesAt(folder).flatMap((node) => node.callers.map(({ parent }) => folderOf(parent)));
    return callers.filter((caller) => caller !== folder);
  }

  hasTests(folder: string): boolean {
    return this.nodesAt(folder).some(({ testCalls }) => testCalls);
  }

  /** The folders that have a computed call, or lead to one. */
  withComputedCalls(): Set<string> {
    return reach(
      this.computed.map(({ node }) => folderOf(node)),
      (folder) => this.callersOf(folder),
    );
  }

  /** The modules that some calls load in place. One that an absolute path names is installed, as a remote one is. */
  loadedBy(calls: Iterable<ModuleCall>): FolderNode[] {
    return this.targetsOf([...calls].filter((call) => isLocalSource(writtenSource(call) ?? "./")));
  }

  /** The folders that a folder's own tests load, and all that those call. */
  testHelpersOf(folder: string): Set<string> {
    const loaded = this.loadedBy(this.nodesAt(folder).flatMap(({ testCalls = [] }) => testCalls));
    const below = (node: FolderNode): FolderNode[] =>
      folderOf(node) === folder ? [] : this.loadedBy(node.module.calls.values());
    return new Set(Array.from(reach(loaded, below), folderOf));
  }

  /** Those of `folders` that call each other and that nothing else calls. `tops` are the folders that need no caller. */
  uncalledCycles(folders: readonly string[], tops: Iterable<string>): string[] {
    const calledBy = (folder: string): string[] =>
      this.targetsOf(this.nodesAt(folder).flatMap((node) => this.enter(node))).map(folderOf);
    const settled = reach(tops, calledBy);
    const cycles = new Set<string>();
    for (const folder of folders) {
      if (settled.has(folder)) continue;
      const below = reach([folder], calledBy);
      const above = [...reach([folder], (other) => this.callersOf(other))];
      if (above.every((caller) => below.has(caller))) for (const member of above) cycles.add(member);
      for (const target of below) settled.add(target);
    }
    return folders.filter((folder) => cycles.has(folder));
  }

  protected enter({ module, testCalls = [] }: FolderNode): ModuleCall[] {
    return [...module.calls.values(), ...testCalls];
  }

  protected follow(node: FolderNode, call: ModuleCall, text: string): void {
    const source = (isLocalSource(text) || ABSOLUTE_SOURCE.test(text)) && sourceOf(text, call, node.module);
    if (source) this.linkSource(node, call, source);
  }

  private linkSource(node: FolderNode, call: ModuleCall, source: ModuleSource): void {
    const path = sourcePath(source, node.module);
    const target = path && this.nodeAt(path, node.module.engine);
    if (target) this.link(node, call, target);
  }

  private targetsOf(calls: readonly ModuleCall[]): FolderNode[] {
    return calls
      .flatMap((call) => [...this.calleesOf(call).modules])
      .flatMap((module) => this.modules.get(module) ?? []);
  }

  private nodeAt(path: string, engine: EngineName): FolderNode | undefined {
    const { loader } = this;
    const module = readModule(loader.files, path, engine);
    if (module instanceof FileProblem) return undefined;
    return this.nodeFor(module, () => {
      const { directory } = module;
      const tests = readTests({ files: loader.files, loader, engine }, { directory }, []);
      const testCalls = tests.flatMap(({ runs }) => runs.flatMap(({ call }) => call ?? []));
      const node = { module, callers: [], testCalls: tests.length > 0 ? testCalls : undefined };
      addToGroup(this.byFolder, directory, node);
      return node;
    });
  }
}
