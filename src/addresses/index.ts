export type { ModuleSource, RegistrySource } from "./module-source.js";
export type { AbsoluteProviderAddress, LocalProviderAddress } from "./provider.js";
export { Provider, parseProviderSource } from "./provider.js";
export type { RemoteSource } from "./remote-source.js";
export type { LocalSource } from "./source-text.js";
export type { InstanceKey, ModuleStep, ResourceAddress, ResourceMode, Target } from "./target.js";
export { parseAddress } from "./target.js";
