export type { LocalSource } from "./local-source.js";
export { parseAddress } from "./module-path.js";
export type { ModuleSource } from "./module-source.js";
export { Provider, parseProviderSource } from "./provider.js";
export type { AbsoluteProviderAddress, LocalProviderAddress } from "./provider-configuration.js";
export type { RegistrySource } from "./registry-source.js";
export type { RemoteSource } from "./remote-source.js";
export type { ResourceAddress, ResourceMode } from "./resource.js";
export type { InstanceKey, ModuleStep, Target } from "./target.js";
