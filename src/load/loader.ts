import { basename, dirname, join, resolve } from "node:path";
import type { EngineName } from "../addresses/host.js";
import type { LoadedConfig, ModuleWalker } from "../config/build-config.js";
import { buildModule, type Module } from "../config/module.js";
import type { TestFile } from "../config/test-files/test-file.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Environment } from "../util/environment.js";
import { diskFileSystem, type FileSystem } from "./file-system.js";
import { FileProblem, Files } from "./files.js";
import { FolderReader } from "./folder-reader.js";
import { Memo } from "./memo.js";
import { MemoryFileSystem } from "./memory-file-system.js";
import { notAFolder, readRoot } from "./read-root.js";
import { detectEngine } from "./root-folder.js";
import type { VariableOption } from "./variable-inputs.js";
import { defaultWalker } from "./walker.js";

/** How to load. The defaults are those of the command. */
export interface LoadOptions {
  /** By default, each root's own files decide. */
  readonly engine?: EngineName | undefined;
  /** If given, each `required_version` is tested against it. */
  readonly engineVersion?: string | undefined;
  /** Values for root variables, as `--var` and `--var-file` give them. A later one wins. */
  readonly variables?: readonly VariableOption[] | undefined;
  /** For options that many roots share: a named value is given only to the roots that declare it. */
  readonly sharedVariables?: boolean | undefined;
  /** Whether to load test files and the modules of their runs. True by default. */
  readonly tests?: boolean | undefined;
  /** Where test files are, besides the root's own folder. `tests` by default. */
  readonly testDirectory?: string | undefined;
  /** For `TF_VAR_*`, `TF_DATA_DIR` and `TF_WORKSPACE`. `process.env` by default. */
  readonly env?: Environment | undefined;
  readonly fileSystem?: FileSystem | undefined;
}

/** A loaded root folder. */
export interface LoadedRoot extends LoadedConfig {
  /** Absolute, with links resolved. */
  readonly directory: string;
  readonly engine: EngineName;
}

/** Loads any number of roots, parsing each file once. After a change it redoes only what depends on the changed path. */
export class Loader {
  /** @internal */
  readonly memo = new Memo();
  /** @internal */
  readonly files: Files;
  /** @internal */
  readonly folders: FolderReader;
  /** @internal */
  readonly env: Environment;
  private readonly unsaved: MemoryFileSystem;

  constructor(readonly options: LoadOptions = {}) {
    this.unsaved = new MemoryFileSystem({}, options.fileSystem ?? diskFileSystem);
    this.files = new Files(this.unsaved, this.memo);
    this.folders = new FolderReader(this.files, this.memo);
    this.env = options.env ?? process.env;
  }

  /** The tree of a root folder. The same object comes back until something that it depends on changes. */
  loadConfig(directory: string): LoadedRoot {
    const path = resolve(directory);
    return this.memo.get(`config:${path}`, () => this.readConfig(path));
  }

  /** One folder alone. If it cannot be read, the module is empty and its diagnostics say why. */
  loadModule(directory: string): Module {
    const path = resolve(directory);
    const engine = this.engineOf(path);
    const module = this.readModule(path, engine);
    return module instanceof FileProblem
      ? buildModule([], { directory: path, engine, unreadable: [notAFolder(module)] })
      : module;
  }

  /** Says that a file or folder was changed, added or removed. Results that were handed out stay as they are. */
  invalidate(path: string): void {
    const physical = this.physicalPath(resolve(path));
    this.memo.invalidate(physical);
    const real = this.files.realPath(physical);
    if (typeof real === "string" && real !== physical) this.memo.invalidate(real);
  }

  /** Uses `text` in place of a file's content, as for an unsaved buffer. Undefined goes back to the file. */
  setText(path: string, text: string | undefined): void {
    const physical = this.physicalPath(resolve(path));
    const real = this.files.realPath(physical);
    this.unsaved.write(typeof real === "string" ? real : physical, text);
    this.memo.invalidate(typeof real === "string" ? real : physical);
  }

  /** Resolves the links among a path's folders, as far as they exist. */
  private physicalPath(path: string): string {
    const folder = dirname(path);
    if (folder === path) return path;
    const real = this.files.realPath(folder);
    return join(typeof real === "string" ? real : this.physicalPath(folder), basename(path));
  }

  /** @internal The engine that a folder is read for when it is a root. */
  engineOf(directory: string): EngineName {
    if (this.options.engine) return this.options.engine;
    const real = this.files.realPath(directory);
    if (real instanceof FileProblem) return "terraform";
    return this.memo.get(`engine:${real}`, () => detectEngine(this.files, real, this.folders.namesIn(real)));
  }

  /** @internal */
  readModule(directory: string, engine: EngineName): Module | FileProblem {
    return this.folders.module(directory, engine);
  }

  /** @internal The test files of a root, given by its real path. */
  readTests(root: string, engine: EngineName, unreadable: Diagnostic[]): TestFile[] {
    return this.folders.tests(root, this.options.testDirectory, engine, unreadable);
  }

  /** @internal Like `loadConfig`, but the tree is not kept, and another walker may find its modules. */
  readConfig(path: string, walkerFor = (root: string): ModuleWalker => defaultWalker(this, root)): LoadedRoot {
    return readRoot(this, path, walkerFor);
  }
}

/** Loads a root folder, the modules that it calls and its tests. Problems are diagnostics: it does not throw. */
export function loadConfig(directory: string, options?: LoadOptions): LoadedRoot {
  return new Loader(options).loadConfig(directory);
}

/** Loads one folder, and follows none of its calls. */
export function loadModule(directory: string, options?: LoadOptions): Module {
  return new Loader(options).loadModule(directory);
}
