import type { LoadedConfig } from "../config/build-config.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Range } from "../diagnostics/source.js";
import type { EngineName } from "../engines/engines.js";
import type { Deployment } from "./deployments/index.js";
import type { Files } from "./files/files.js";
import type { Loader } from "./loader.js";
import type { FindRemote } from "./modules/remote-modules.js";
import type { Globs } from "./project/globs.js";
import type { Project } from "./project/project.js";
import type { WorkingFolder } from "./working-folder.js";

/** What decided a fact about a root. */
export interface Evidence {
  readonly kind:
    | "option"
    | "project-file"
    | "terragrunt"
    | "version-file"
    | "lock-file"
    | "tofu-file"
    | "code"
    | "own-file"
    | "shared-file"
    | "default";
  /** The file that says so, as an absolute path. */
  readonly file?: string | undefined;
}

/** Another root that must be applied first. */
export interface Dependency {
  readonly directory: string;
  /** Where the dependency is written. */
  readonly range: Range;
}

/** A variable file that the project file gives a root. */
export interface VariableFile {
  readonly file: string;
  readonly range: Range;
}

/** What the project file says of one deployment. */
export interface DeclaredDeployment extends Pick<Deployment, "name" | "workspace"> {
  readonly variableFiles: readonly VariableFile[];
  /** @internal Its share of the root's `reads`. */
  readonly reads: readonly Globs[];
}

/**
 * What gets deployed: a plain folder, a Terragrunt unit or a Terraform Stack. `loader.root(directory)` gives one without
 * parsing its module. All paths are absolute.
 */
export interface Root {
  /** What names the root, with links resolved. */
  readonly directory: string;
  readonly kind: "folder" | "unit" | "stack";
  readonly engine: EngineName;
  readonly engineEvidence: Evidence;
  /** The engine's release, if anything names one exactly. */
  readonly engineVersion: string | undefined;
  readonly engineVersionEvidence: Evidence | undefined;
  /** Where its lock file is, or would be. */
  readonly lockFilePath: string;
  /** Where the engine keeps what it installs: `.terraform`, or `TF_DATA_DIR`. */
  readonly dataDirectory: string;
  /** The workspaces that the project file names. With none, any workspace may be in use. */
  readonly workspaces: readonly string[];
  /** The variable files that the project file gives every deployment. */
  readonly variableFiles: readonly VariableFile[];
  /** @internal What the project file says of each deployment. If it names none, this has one with no name. */
  readonly declared: readonly DeclaredDeployment[];
  /** The ways in which it is planned, by name. A root that is planned in only one way has one, with no name. */
  deployments(): readonly Deployment[];
  /** The roots that the project file or a unit puts first. `Workspace.order` adds those whose state it reads. */
  readonly after: readonly Dependency[];
  /** @internal Why `after` may lack a root. That makes the order of roots incomplete, and no other answer. */
  readonly afterGaps?: readonly Diagnostic[] | undefined;
  /** Further inputs, by the project file. */
  readonly reads: readonly Globs[];
  /** Files whose changes need no plan, by the project file. */
  readonly ignores: readonly Globs[];
  /** @internal For `--since`: the names of the only deployments to look at. */
  readonly reached?: ReadonlySet<string> | undefined;
  /** The project file that applies. If there is none, all its settings are empty. */
  readonly project: Project;
  /** What is wrong with the files that these facts come from. */
  readonly diagnostics: readonly Diagnostic[];
  /** False if one of these facts could not be worked out. */
  readonly complete: boolean;
  /** The loader that it came from, with the options and the environment. */
  readonly loader: Loader;
  /** @internal Reads and writes the file system that the root is in. */
  readonly files: Files;
  /** @internal Where its module's files come from, and the values that its variables get. `find` locates a remote source. */
  assemble(find: FindRemote): WorkingFolder;
}

/** A sign that a folder is deployed, whether or not another module calls it. */
export type RootSign =
  "project-file" | "terragrunt" | "stack" | "backend" | "cloud" | "provider-and-variables" | "provider-and-state";

/** Whether a folder is deployed, as far as the folder itself shows. Without a sign either way, its callers decide. */
export type Role =
  | { readonly kind: "root"; readonly sign: RootSign }
  | { readonly kind: "library"; readonly sign: "project-file" | "modules-folder" | "configuration-aliases" }
  | { readonly kind: "undecided" };

/** A root with its tree. Its `diagnostics` and `complete` cover both. */
export interface LoadedRoot extends Root, LoadedConfig {
  readonly role: Role;
  readonly workingFolder: WorkingFolder;
  /** The deployment whose inputs and workspace the tree has. Undefined if it has only what was given. */
  readonly deployment: Deployment | undefined;
}

/** What names a root and its engine in a result that outlives its tree. */
export type RootIdentity = Pick<
  Root,
  "directory" | "engine" | "engineEvidence" | "engineVersion" | "engineVersionEvidence"
>;

export function identityOf(root: RootIdentity): RootIdentity {
  const { directory, engine, engineEvidence, engineVersion, engineVersionEvidence } = root;
  return { directory, engine, engineEvidence, engineVersion, engineVersionEvidence };
}
