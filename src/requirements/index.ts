export { type ResolvedProvider, resolveProvider } from "./inheritance.js";
export type { Need } from "./needs.js";
export {
  coreRequirement,
  mergeRequirements,
  type Origin,
  ownRequirements,
  type ProviderRequirement,
  providerRequirements,
  providerTypes,
  type RequirementOptions,
  type Requirements,
  requirementsByModule,
  type VersionRequirement,
  type VersionRequirementJson,
} from "./requirements.js";
