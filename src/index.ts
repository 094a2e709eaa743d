// Syntax

// Versions and addresses
export type { EngineName } from "./addresses/host.js";
export { type ModuleSource, parseModuleSource } from "./addresses/module-source.js";
export { Provider, parseProviderSource } from "./addresses/provider.js";
// Checks
export * from "./checks/index.js";
// File, Module and Config
export type { ModuleCall } from "./config/blocks/module-call.js";
export type { Output } from "./config/blocks/output.js";
export type { RequiredProvider } from "./config/blocks/required-providers.js";
export type { Resource } from "./config/blocks/resource.js";
export type { Variable } from "./config/blocks/variable.js";
export {
  type BuildOptions,
  buildConfig,
  type LoadedConfig,
  type ModuleAnswer,
  type ModuleRequest,
  type ModuleWalker,
} from "./config/build-config.js";
export { Config, type ModuleStatus } from "./config/config.js";
export { type File, parseFile } from "./config/file.js";
export { buildModule, type Module, type ProviderConfiguration } from "./config/module.js";
export type { Code, Severity } from "./diagnostics/codes/index.js";
export { type Diagnostic, type Related, type Report, reportTo } from "./diagnostics/diagnostic.js";
export { Problem } from "./diagnostics/problem.js";
export { type Position, type Range, Source, textOf } from "./diagnostics/source.js";
// Values
export { evaluate, type Scope } from "./hcl/evaluation/evaluate.js";
export { readTypeConstraint } from "./hcl/evaluation/type-constraint.js";
export { standardFunctions } from "./hcl/functions/index.js";
export { parseExpression } from "./hcl/parse.js";
export { parseBody } from "./hcl/parse-body.js";
export { callsIn, type Reference, referencesIn } from "./hcl/references.js";
export { readBody, type Schema } from "./hcl/schema.js";
export type { Attribute, Block, Body, Expression } from "./hcl/syntax.js";
export { createBudget } from "./hcl/values/budget.js";
export { convert } from "./hcl/values/convert.js";
export { formatType, type Type } from "./hcl/values/type.js";
export { fromPlain, isSensitive, toJsonText, toPlain, type Value } from "./hcl/values/value.js";
export { walkExpression } from "./hcl/walk.js";

// Loading
export type { FileSystem } from "./load/file-system.js";
export { type LoadedRoot, Loader, type LoadOptions, loadConfig, loadModule } from "./load/loader.js";
export { MemoryFileSystem } from "./load/memory-file-system.js";
// Reports
export { type CheckFormat, formatCheck } from "./reports/check.js";
export { formatDiagnostic, formatRange } from "./reports/diagnostics-text.js";
export * from "./reports/exports.js";
// Requirements
export { type ResolvedProvider, resolveProvider } from "./requirements/inheritance.js";
export {
  coreRequirement,
  mergeRequirements,
  type Origin,
  ownRequirements,
  type ProviderRequirement,
  providerRequirements,
  providerTypes,
  type Requirements,
  requirementsByModule,
  type VersionRequirement,
} from "./requirements/requirements.js";
export { Constraints } from "./versions/constraints.js";
// Monorepos
export * from "./workspace/index.js";
