export { type ResolvedProvider, resolveProvider } from "./inheritance.js";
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
} from "./requirements.js";
