export type { ModuleCall } from "./blocks/module-call.js";
export type { Output } from "./blocks/output.js";
export type { RequiredProvider } from "./blocks/required-providers.js";
export type { Resource } from "./blocks/resource.js";
export type { Variable } from "./blocks/variable.js";
export { type File, parseFile } from "./file.js";
export { buildModule, type Module, type ProviderConfiguration } from "./module.js";
