export type { EngineName } from "./host.js";
export { type ModuleSource, parseModuleSource } from "./module-source.js";
export { Provider, parseProviderSource } from "./provider.js";
