import type { VariableInput } from "../config/scope/variables.js";
import type { Diagnostic } from "../diagnostics/diagnostic.js";
import type { Range, Source } from "../diagnostics/source.js";
import type { Value } from "../hcl/values/value.js";
import type { VariableOption } from "./deployments/variable-inputs.js";
import type { RemoteRequest } from "./modules/remote-modules.js";

/**
 * What stands under a file's name: the real path of another file, generated text, or nothing if the file is removed.
 */
export type LaidFile = string | Source | undefined;

/** Files that are laid over real folders, in memory. */
export interface Overlay {
  /** What is laid into a folder, by file name. Undefined if the folder is as it is on disk. */
  laidOver(folder: string): ReadonlyMap<string, LaidFile> | undefined;
  /** True if a hook runs first, which may make a file that does not exist yet. */
  readonly mayGainFiles?: boolean | undefined;
  /** What stands at a path, which may be that path itself. */
  locate(path: string): LaidFile;
  /** Why the module in a folder may hold more than its files show. With any of them, that module is incomplete. */
  gapsIn(folder: string): readonly Diagnostic[];
}

/** The remote source of a Terragrunt unit. */
export interface RemoteRootSource {
  /** Its `source` is the package alone, and its `sourceRange` the expression that names it. */
  readonly request: RemoteRequest;
  /** The module's folder in the package, or `""`. */
  readonly subdirectory: string;
  /** The version of a registry module that was found. */
  readonly version: string | undefined;
}

/** A `-var` or `-var-file` whose content is not known. It may replace any value that comes before it. */
export interface UnknownVariables {
  readonly unknown: true;
}

/** A command that a wrapper runs for a root, such as a Terragrunt hook. tftree never starts it. */
export interface CommandLine {
  /** A list of the program and its arguments. */
  readonly words: Value;
  /** Where it runs, if not in the working folder: an absolute path, or the value of a setting such as `working_dir`. */
  readonly directory?: Value | string | undefined;
  readonly range: Range | undefined;
}

/** The folder in which the engine would run, and what is passed to it there. For a plain root it is the root's own. */
export interface WorkingFolder {
  /** The real folder of the root module. */
  readonly directory: string;
  /** If only a part of the repository is copied for the engine, its top. No local call may lead out of it. */
  readonly top?: string | undefined;
  /** @internal Where a wrapper names the root module, as a `module` block would. */
  readonly call?: Range | undefined;
  /** @internal Where the root module comes from, if that is remote. */
  readonly source?: RemoteRootSource | undefined;
  /** @internal */
  readonly overlay?: Overlay | undefined;
  /** @internal Values that `TF_VAR_*` beats. */
  readonly defaults?: ReadonlyMap<string, VariableInput> | undefined;
  /** @internal Values that beat `TF_VAR_*`, and that the automatic tfvars files beat. */
  readonly environment?: ReadonlyMap<string, VariableInput> | undefined;
  /** @internal Values that beat the automatic tfvars files, and that the project file and the user's options beat. */
  readonly variables?: readonly (VariableOption | Source | UnknownVariables)[] | undefined;
  /** @internal True if further values are passed whose names are not known, so that no default can be relied on. */
  readonly hasUnknownInputs?: boolean | undefined;
  /** @internal Why those are unknown, for an answer that turns out to need them. */
  readonly inputsGap?: Diagnostic | undefined;
  /** @internal The backend whose settings are passed to `init`, if any are. */
  readonly backend?: { readonly type: string; readonly config: Value } | undefined;
  /** @internal The real paths of the files and folders that it was put together from, also of those that were missing. */
  readonly reads?: readonly string[] | undefined;
  /** @internal A change to a file that one of them names may change the plan. */
  readonly commands?: readonly CommandLine[] | undefined;
  /** Those of `reads` that only its Terragrunt stacks read. They may change without changing this unit. */
  readonly stackReads?: readonly string[] | undefined;
  readonly diagnostics?: readonly Diagnostic[] | undefined;
  /** False if some of its files are not known. */
  readonly complete?: boolean | undefined;
}
