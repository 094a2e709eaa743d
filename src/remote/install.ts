// "tftree/install": remote modules and upgrades.
//
// Loading never waits for the network. `resolveRoot` loads a tree, fetches all that it lacked through `Packages` into the
// user's cache, and loads again. `installModules` then copies the packages into `.terraform/modules`, and a `ModuleCache`
// lets a loader read them where they are. `registry/` has HTTP and credentials, and `archives/` unpacks.
export type { PackageLimits } from "./archives/unpacker.js";
export { InstallError } from "./failure.js";
export type {
  Fetcher,
  ModuleCacheOptions,
  ModuleFetchOptions,
  RemoteModule,
  RemoteRootOptions,
} from "./modules/downloads.js";
export { type FetchedModule, type FetchModuleOptions, fetchModule } from "./modules/fetch-module.js";
export type { GitRef } from "./modules/git/source.js";
export { type InstalledModule, type InstalledRoot, type InstallOptions, installModules } from "./modules/install.js";
export { type GitRefs, ModuleCache } from "./modules/module-cache.js";
export type { NetworkOptions } from "./registry/options.js";
export * from "./upgrades/index.js";
