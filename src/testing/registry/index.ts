export { type PackageFiles, tarballOf, zipOf } from "./archives.js";
export type { Reply } from "./catalogue.js";
export type { ProviderRelease } from "./provider-release.js";
export {
  type Interceptor,
  type LoggedRequest,
  type LoopbackRegistry,
  type RegistryOptions,
  startRegistry,
} from "./registry.js";
