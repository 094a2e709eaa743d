import type { ModuleSource } from "../addresses/module-source.js";
import { type Diagnostic, hasErrors, tidyDiagnostics } from "../diagnostics/diagnostic.js";
import type { Constraints } from "../versions/constraints.js";
import type { ModuleCall } from "./blocks/module-call.js";
import type { Config, ModuleStatus } from "./config.js";
import type { Module } from "./module.js";
import { allowingForNewerRelease } from "./rules/release.js";
import type { RootInputs } from "./scope/variables.js";
import type { TestFile } from "./test-files/test-file.js";
import { TreeBuilder } from "./tree-builder.js";

/** A call for which `buildConfig` needs a module. */
export interface ModuleRequest {
  /** The caller. For the module of a test run, it is the root under test. */
  readonly parent: Config;
  readonly call: ModuleCall;
  /** The `address` and `key` that the new node will have. */
  readonly address: string;
  readonly key: string;
  readonly source: ModuleSource;
  readonly versionConstraints: Constraints | undefined;
}

/** A walker's answer: the module, or the reason why there is none. */
export type ModuleAnswer =
  | { readonly module: Module; readonly version?: string | undefined }
  | { readonly status: Exclude<ModuleStatus, "loaded">; readonly diagnostics?: readonly Diagnostic[] };

/** Finds the module that a call names. */
export type ModuleWalker = (request: ModuleRequest) => ModuleAnswer;

/** What `buildConfig` can be told besides the modules. */
export interface BuildOptions extends RootInputs {
  readonly tests?: readonly TestFile[];
  /** True if `TF_ENCRYPTION` adds to the `encryption` block, which then need not be whole. */
  readonly externalEncryption?: boolean;
  /** @internal A tree of the same module that needs no inputs. It is copied, and only the inputs are checked. */
  readonly sameTree?: Config | undefined;
  /** Problems that were found while gathering these options. */
  readonly diagnostics?: readonly Diagnostic[];
}

/** A tree, as complete as its input allows, and all that is wrong with it. */
export interface LoadedConfig {
  readonly config: Config;
  readonly diagnostics: readonly Diagnostic[];
  /** No diagnostic is an error. */
  readonly valid: boolean;
  /** Every module was read in full, and every value that loading needs was worked out. */
  readonly complete: boolean;
}

/** Walks the calls of a root module into a tree. A module that cannot be loaded stays in it, marked by its `status`. */
export function buildConfig(rootModule: Module, walker: ModuleWalker, options: BuildOptions = {}): LoadedConfig {
  const builder = new TreeBuilder(rootModule, walker, options);
  const config = builder.build();
  const found = tidyDiagnostics(builder.diagnostics);
  const diagnostics = found.map((item) => allowingForNewerRelease(item, config, options.engineVersion));
  // What a newer release has and tftree lacks was passed over.
  const isGap = (item: Diagnostic, index: number): boolean =>
    item !== found[index] || item.code === "unevaluated-function" || item.code === "unknown-input";
  const complete = config.complete && !diagnostics.some(isGap);
  return { config, diagnostics, valid: !hasErrors(diagnostics), complete };
}
