// From syntax to a tree of modules. `parseFile` decodes a File, with one decoder for each type of block (blocks/).
// `buildModule` merges a folder's Files and applies overrides, and `buildConfig` follows the calls. rules/ has the errors
// that span blocks or modules, and releases/ what an older release lacks. scope/ says what each name means, and walk/
// how the engine reads each argument.

export type { Action, ActionTrigger } from "./blocks/action.js";
export type { Check } from "./blocks/check.js";
export type { Condition } from "./blocks/condition.js";
export type { Encryption, EncryptionTarget } from "./blocks/encryption.js";
export type { Import } from "./blocks/import.js";
export type { Lifecycle } from "./blocks/lifecycle.js";
export type { ModuleCall, PassedProvider } from "./blocks/module-call.js";
export type { Local, Output } from "./blocks/named-values.js";
export type { ProviderBlock } from "./blocks/provider.js";
export type { ProviderReference } from "./blocks/provider-reference.js";
export type { Provisioner } from "./blocks/provisioner.js";
export type { Moved, Removed } from "./blocks/refactoring.js";
export type { RequiredProvider, RequiredProvidersBlock } from "./blocks/required-providers.js";
export type { Resource } from "./blocks/resource.js";
export type { Backend, ProviderMeta, Settings } from "./blocks/settings.js";
export type { Variable } from "./blocks/variable.js";
export type { ProviderConstraints, WrittenConstraints } from "./blocks/version-constraint.js";
export {
  type BuildOptions,
  buildConfig,
  type LoadedConfig,
  type ModuleAnswer,
  type ModuleRequest,
  type ModuleWalker,
} from "./build-config.js";
export { Config, type ConfigOrRoot, type ModuleStatus, type TestConfig } from "./config.js";
export type { Declaration } from "./decoder.js";
export { type File, parseFile } from "./file.js";
export { buildModule, type Module, type ModuleOptions, type ProviderConfiguration } from "./module.js";
export type { ByName } from "./schemas/schema-types.js";
export { type FunctionOptions, standardFunctions } from "./scope/tree.js";
export type { TestRun } from "./test-files/run.js";
export type { TestFile } from "./test-files/test-file.js";
export type { ModulePart, PartModels } from "./walk/parts.js";
export type { ArgumentRole } from "./walk/places.js";
export { expressionsAt, type Site } from "./walk/sites.js";
export { type Visitor, walkModule } from "./walk/walk-module.js";
