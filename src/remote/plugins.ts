// "tftree/plugins": provider packages and their schemas.
//
// `sources/` finds a release where `init` would, in a registry or a mirror, and checks its signature. `ProviderFetcher`
// downloads and hashes it. `lock/` writes those hashes, and `installProviders` places only packages that match them.
// `SchemaReader` starts such a package, asks for its schema over gRPC, and caches the answer by the package's hash.

export { checkSchemas } from "../checks/schemas/check-schemas.js";
export type * from "../config/schemas/schema-types.js";
export { currentPlatform } from "./machine.js";
export { type InstalledProvider, type InstallProvidersResult, installProviders } from "./providers/install.js";
export { lockProviders, planLocks } from "./providers/lock/lock.js";
export type { LockChange, Pin } from "./providers/lock/lock-text.js";
export type { LockedProvider, LockOptions, LockPlan, LockResult } from "./providers/lock/planner.js";
export {
  type FoundPackages,
  findPackages,
  type PackageQuery,
  type PackageSelection,
  PackageSet,
  type ProviderPackage,
} from "./providers/packages/discovery.js";
export type { ProviderFetchOptions } from "./providers/packages/fetcher.js";
export { hashFolder, hashZipContent, hashZipFile } from "./providers/packages/hashes.js";
export { PackageVerifier } from "./providers/packages/verify.js";
export type { LocalPackage } from "./providers/sources/layout.js";
export {
  type AskOptions,
  askForSchema,
  PluginError,
  type PluginInfo,
  type Protocol,
  type ProviderPlugin,
} from "./schemas/plugin.js";
export { readSchemas, type SchemaOptions, SchemaReader, type SchemasResult } from "./schemas/reader.js";
export { formatSchemas, parseSchemas, type SchemaFormat } from "./schemas/saved.js";
