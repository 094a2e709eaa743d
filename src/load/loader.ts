import { resolve } from "node:path";
import { buildModule, type Module } from "../config/module.js";
import type { EngineName } from "../engines/engines.js";
import { memoize } from "../util/memoize.js";
import type { Environment } from "../util/program.js";
import type { VariableOption } from "./deployments/variable-inputs.js";
import { diskFileSystem, type FileSystem, partlyOnDisk } from "./files/file-system.js";
import { FileProblem, Files } from "./files/files.js";
import { readModule } from "./modules/folder-reader.js";
import { isInDataDirectory } from "./modules/manifest.js";
import { assemble, forgetMissingModules, type RemoteModules } from "./modules/remote-modules.js";
import { openRoot } from "./open-root.js";
import type { Project } from "./project/project.js";
import { projectOf } from "./project/read.js";
import { loadRoot, notAFolder } from "./read-root.js";
import type { LoadedRoot, Root } from "./root.js";

/** How to load. The defaults are those of the command. */
export interface LoadOptions {
  /** By default the project file, the version files and each root's own files decide. */
  readonly engine?: EngineName | undefined;
  /** The engine's release. By default the project file and the version files decide. */
  readonly engineVersion?: string | undefined;
  /** Values for root variables, as `--var` and `--var-file` give them. A later one wins. */
  readonly variables?: readonly VariableOption[] | undefined;
  /** For options that many roots share: a named value is given only to the roots that declare it. */
  readonly sharedVariables?: boolean | undefined;
  /** Globs for the names of the deployments to take, as `--deployment` gives them. By default all are taken. */
  readonly deployments?: readonly string[] | undefined;
  /** Globs for what to leave out, as `--exclude` gives them. No deployment is guessed from a tfvars file there. */
  readonly exclude?: readonly string[] | undefined;
  /** Whether to load test files and the modules of their runs. True by default. */
  readonly tests?: boolean | undefined;
  /** Where test files are, besides the root's own folder. `tests` by default. */
  readonly testDirectory?: string | undefined;
  /** For `TF_VAR_*`, `TF_DATA_DIR` and `TF_WORKSPACE`. `process.env` by default. */
  readonly env?: Environment | undefined;
  /** The environment variables that Terragrunt's `get_env` may see, as `--env` names them. */
  readonly allowedEnv?: readonly string[] | undefined;
  /** In place of the disk. */
  readonly fileSystem?: FileSystem | undefined;
  /** Where remote modules are found, besides each root's `.terraform` folder. */
  readonly remoteModules?: RemoteModules | undefined;
}

/**
 * Loads any number of roots, parsing each file once. After a change it redoes only what depends on the changed path.
 */
export class Loader {
  // These are private fields so that logging a root prints neither the environment nor every file.
  readonly #options: LoadOptions;
  readonly #files: Files;
  readonly #former = memoize((fileSystem: FileSystem) => this.with({ fileSystem }));
  /** @internal The real paths of the folders that have been searched. Outside Git, they are all that is known to belong together. */
  readonly searched = new Set<string>();

  constructor(options: LoadOptions = {}) {
    const { fileSystem, remoteModules } = options;
    const isCached = (path: string): boolean => remoteModules?.holds(path) ?? false;
    this.#options = options;
    this.#files = new Files(
      fileSystem && remoteModules ? partlyOnDisk(fileSystem, isCached) : (fileSystem ?? diskFileSystem),
      (path) => isCached(path) || isInDataDirectory(path, this.env),
    );
  }

  get options(): LoadOptions {
    return this.#options;
  }

  get env(): Environment {
    return this.#options.env ?? process.env;
  }

  /** @internal The loader's view of its file system, with unsaved text. */
  get files(): Files {
    return this.#files;
  }

  /** A loader with some other options, such as another file system. Files with the same text are not parsed again. */
  with(options: LoadOptions): Loader {
    const other = new Loader({ ...this.options, ...options });
    other.files.shareParsed(this.files);
    for (const folder of this.searched) other.searched.add(folder);
    return other;
  }

  /** @internal The one loader for the old side of a change, so that all who compare with it read it once. */
  formerly(before: FileSystem): Loader {
    return this.#former(before);
  }

  /** What is known of a root before its tree is loaded. The same object comes back until that changes. */
  root(directory: string): Root {
    const path = resolve(directory);
    return this.files.remember(`root:${path}`, () => {
      const real = this.files.realPath(path);
      return real instanceof FileProblem || real === path ? openRoot(this, path) : this.root(real);
    });
  }

  /** The project file that applies to a folder. */
  project(directory = "."): Project {
    return projectOf(this.files, this.files.physicalPath(resolve(directory)));
  }

  /** A root with its tree. The same object comes back until something that it depends on changes. */
  loadConfig(directory: string): LoadedRoot {
    const path = resolve(directory);
    return this.files.remember(`config:${path}`, () => loadRoot(this.root(path)));
  }

  /** One folder alone. If it cannot be read, the module is empty and its diagnostics say why. */
  loadModule(directory: string): Module {
    const root = this.root(directory);
    const { engine } = root;
    const folder = assemble(root);
    const module = readModule(this.files, folder.directory, engine, folder.overlay);
    return module instanceof FileProblem
      ? buildModule([], { directory: root.directory, engine, unreadable: [notAFolder(module)] })
      : module;
  }

  /** Says that a file or folder was changed, added or removed. Results that were handed out stay as they are. */
  invalidate(path: string): void {
    this.files.invalidate(resolve(path));
  }

  /** Uses `text` in place of a file's content, as for an unsaved buffer. Undefined goes back to the file. */
  setText(path: string, text: string | undefined): void {
    this.files.setText(resolve(path), text);
  }

  /** @internal Says that `remoteModules` may now have modules that it lacked. */
  forgetMissingModules(): void {
    forgetMissingModules(this.files);
  }
}

/**
 * Loads a root folder, the modules that it calls and its tests. Problems are diagnostics: it does not throw.
 *
 * @example
 * const { config, diagnostics, complete } = loadConfig("infra/prod");
 * for (const node of config) console.log(node.address, node.status);
 */
export function loadConfig(directory: string, options?: LoadOptions): LoadedRoot {
  return new Loader(options).loadConfig(directory);
}

/** Loads one folder, and follows none of its calls. */
export function loadModule(directory: string, options?: LoadOptions): Module {
  return new Loader(options).loadModule(directory);
}

/** What an operation takes for a root: a Root, loaded or not, or the path of its folder. */
export type RootOrPath = string | Root;

/** One root, or several. */
export type RootsOrPaths = RootOrPath | Iterable<RootOrPath>;

/** How an operation opens the roots that are given as paths. A Root keeps the options of its own loader. */
export interface RootOptions extends LoadOptions {
  /** A loader to share with other work. Its own options then decide. */
  readonly loader?: Loader | undefined;
}

/** The roots that an operation was given, in their order. */
export function* rootsOf(inputs: RootsOrPaths, options: RootOptions = {}): Generator<Root> {
  let { loader } = options;
  for (const input of typeof inputs === "string" || "directory" in inputs ? [inputs] : inputs) {
    if (typeof input === "string") {
      loader ??= new Loader(options);
      yield loader.root(input);
    } else yield input;
  }
}

/** The same with their trees. Each is loaded when its turn comes and is not kept, so that many roots fit in memory. */
export function* loadedRootsOf(inputs: RootsOrPaths, options?: RootOptions): Generator<LoadedRoot> {
  for (const root of rootsOf(inputs, options)) yield isLoaded(root) ? root : loadRoot(root);
}

function isLoaded(root: Root): root is LoadedRoot {
  return "config" in root;
}
