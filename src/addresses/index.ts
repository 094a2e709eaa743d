export type { EngineName } from "./host.js";
export { parseAddress } from "./module-path.js";
export { type ModuleSource, parseModuleSource } from "./module-source.js";
export { Provider, parseProviderSource } from "./provider.js";
export type { ResourceAddress, ResourceMode } from "./resource.js";
export type { InstanceKey, ModuleStep, Target } from "./target.js";
