import { basename, dirname, join, resolve } from "node:path";
import type { EngineName } from "../addresses/host.js";
import { buildConfig, type LoadedConfig, type ModuleWalker } from "../config/build-config.js";
import { Config } from "../config/config.js";
import { ENGINES, otherEngine } from "../config/engines.js";
import { parseFile } from "../config/file.js";
import { configurationFiles, testFiles } from "../config/file-names.js";
import { buildModule, type Module } from "../config/module.js";
import { parseTestFile, type TestFile } from "../config/test-files/test-file.js";
import { type Diagnostic, diagnostic } from "../diagnostics/diagnostic.js";
import type { Source } from "../diagnostics/source.js";
import { confinedFiles } from "./confined-files.js";
import { type DirectoryEntry, diskFileSystem, type FileSystem } from "./file-system.js";
import { FileProblem, Files } from "./files.js";
import type { Environment } from "./manifest.js";
import { Memo } from "./memo.js";
import { MemoryFileSystem } from "./memory-file-system.js";
import { checkMockData } from "./mock-data.js";
import { childPath, displayPath } from "./paths.js";
import { detectEngine, selectedWorkspace } from "./root-folder.js";
import {
  automaticVariableFiles,
  environmentVariables,
  gatherVariables,
  type VariableOption,
} from "./variable-inputs.js";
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

function fileNames(entries: readonly DirectoryEntry[]): string[] {
  return entries.filter(({ kind }) => kind !== "directory").map(({ name }) => name);
}

/** Loads any number of roots, parsing each file once. After a change it redoes only what depends on the changed path. */
export class Loader {
  /** @internal */
  readonly memo = new Memo();
  /** @internal */
  readonly files: Files;
  /** @internal */
  readonly env: Environment;
  private readonly unsaved: MemoryFileSystem;

  constructor(readonly options: LoadOptions = {}) {
    this.unsaved = new MemoryFileSystem({}, options.fileSystem ?? diskFileSystem);
    this.files = new Files(this.unsaved, this.memo);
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
      ? buildModule([], { directory: path, engine, unreadable: [folderDiagnostic(module)] })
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
    return this.memo.get(`engine:${real}`, () => detectEngine(this.files, real, this.namesIn(real)));
  }

  /** @internal */
  readModule(directory: string, engine: EngineName): Module | FileProblem {
    const real = this.files.realPath(directory);
    if (real instanceof FileProblem) return real;
    return this.memo.get(`module:${engine}:${real}`, () => {
      const entries = this.files.list(real);
      if (entries instanceof FileProblem) return entries;
      const unreadable: Diagnostic[] = [];
      const files = this.parseAll(
        real,
        entries,
        configurationFiles(fileNames(entries), ENGINES[engine]),
        engine,
        parseFile,
        unreadable,
      );
      return buildModule(files, { directory: real, engine, unreadable });
    });
  }

  /** @internal Like `loadConfig`, but the tree is not kept, and another walker may find its modules. */
  readConfig(
    path: string,
    walkerFor: (root: string) => ModuleWalker = (root) => defaultWalker(this, root),
  ): LoadedRoot {
    const { files, env, options } = this;
    const engine = this.engineOf(path);
    const module = this.readModule(path, engine);
    if (module instanceof FileProblem) {
      return {
        directory: path,
        engine,
        config: Config.empty(engine),
        diagnostics: [folderDiagnostic(module)],
        valid: false,
        complete: false,
      };
    }
    const { directory } = module;
    const names = this.namesIn(directory);
    const diagnostics: Diagnostic[] = [];
    const tests = options.tests === false ? [] : this.readTests(directory, engine, diagnostics);
    const testsComplete = diagnostics.length === 0;
    for (const test of tests) checkMockData(files, directory, test, engine, diagnostics);
    if (
      module.files.length === 0 &&
      module.complete &&
      (tests.length === 0 || !ENGINES[engine].testsAloneAreConfiguration)
    ) {
      diagnostics.push(emptyFolderDiagnostic(directory, names, engine));
    }
    const variableOptions = [
      ...automaticVariableFiles(names).map((name) => ({ file: childPath(directory, name) })),
      ...(options.variables ?? []).filter(
        (option) => !options.sharedVariables || "file" in option || module.variables.has(option.name),
      ),
    ];
    const loaded = buildConfig(module, walkerFor(directory), {
      engineVersion: options.engineVersion,
      externalEncryption: Boolean(env.TF_ENCRYPTION),
      tests,
      variables: gatherVariables(
        files,
        this.memo.get("environment", () => environmentVariables(env)),
        variableOptions,
        diagnostics,
      ),
      files: confinedFiles(files, directory),
      workspace: () => selectedWorkspace(files, directory, env),
      diagnostics,
    });
    return { directory, engine, ...loaded, complete: loaded.complete && testsComplete };
  }

  /** @internal The test files of a root, given by its real path. */
  readTests(root: string, engine: EngineName, unreadable: Diagnostic[]): TestFile[] {
    const { testDirectory } = this.options;
    const own = this.files.list(root);
    // Most folders have no tests, which their listing shows sooner than a failed look-up.
    const lacksFolder =
      !testDirectory && !(own instanceof FileProblem) && !own.some(({ name }) => /^tests$/i.test(name));
    return [...new Set([root, lacksFolder ? root : resolve(root, testDirectory ?? "tests")])].flatMap((folder) => {
      const real = this.files.realPath(folder);
      const entries = real instanceof FileProblem ? real : this.files.list(real);
      if (entries instanceof FileProblem) {
        if (!entries.isMissing)
          unreadable.push(diagnostic("unreadable-file", undefined, `Test files cannot be listed: ${entries.message}`));
        return [];
      }
      const names = testFiles(fileNames(entries), ENGINES[engine]);
      return this.parseAll(folder, real === folder ? entries : undefined, names, engine, parseTestFile, unreadable);
    });
  }

  private namesIn(realDirectory: string): string[] {
    const entries = this.files.list(realDirectory);
    return entries instanceof FileProblem ? [] : fileNames(entries);
  }

  /** With the folder's `entries`, only files that are links need their real path looked up. */
  private parseAll<T>(
    folder: string,
    entries: readonly DirectoryEntry[] | undefined,
    names: readonly string[],
    engine: EngineName,
    parse: (source: Source, engine: EngineName) => T,
    unreadable: Diagnostic[],
  ): T[] {
    const links = new Set(entries ? entries.filter(({ kind }) => kind === "link").map(({ name }) => name) : names);
    const parsed: T[] = [];
    for (const name of names) {
      const path = childPath(folder, name);
      const real = links.has(name) ? this.files.realPath(path) : path;
      const file =
        real instanceof FileProblem
          ? real
          : this.memo.get(`file:${engine}:${path}:${real === path ? "" : real}`, () => {
              // A link with a configuration file's name may lead to any file on the machine.
              const source = this.files.source(path, real !== path && !/\.(tf|tofu)/.test(basename(real)), real);
              return source instanceof FileProblem ? source : parse(source, engine);
            });
      if (file instanceof FileProblem) unreadable.push(file.toDiagnostic());
      else parsed.push(file);
    }
    return parsed;
  }
}

function folderDiagnostic(problem: FileProblem): Diagnostic {
  return diagnostic("not-a-folder", undefined, `${problem.message} Name the folder that holds the configuration.`);
}

function emptyFolderDiagnostic(directory: string, names: readonly string[], name: EngineName): Diagnostic {
  const other = otherEngine(ENGINES[name]);
  const advice =
    configurationFiles(names, other).length > 0
      ? `Only ${other.title} reads its files: pass --engine ${other.name}.`
      : "Name a folder that has some, or pass -r to find the roots below it.";
  return diagnostic("no-configuration", undefined, `${displayPath(directory)} has no .tf files. ${advice}`);
}

/** Loads a root folder, the modules that it calls and its tests. Problems are diagnostics: it does not throw. */
export function loadConfig(directory: string, options?: LoadOptions): LoadedRoot {
  return new Loader(options).loadConfig(directory);
}

/** Loads one folder, and follows none of its calls. */
export function loadModule(directory: string, options?: LoadOptions): Module {
  return new Loader(options).loadModule(directory);
}
