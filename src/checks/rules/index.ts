import type { Rule } from "../rule.js";
import { BUILT_IN_PROVIDER_RULES } from "../schemas/check-schemas.js";
import {
  legacyStateProvider,
  lockInvalid,
  lockMissingProvider,
  lockOtherRegistry,
  lockUnusedProvider,
  lockVersionMismatch,
  orphanedStateProvider,
} from "./lock-and-state.js";
import { missingMovedBlock } from "./missing-moved-block.js";
import { missingRemoteOutput } from "./missing-remote-output.js";
import { missingModuleArgument, unknownModuleArgument, unpinnedModule } from "./module-calls.js";
import { NAME_RULES } from "./names/index.js";
import {
  providerSourceMismatch,
  unconstrainedProvider,
  undeclaredProvider,
  undefinedProviderConfiguration,
  unusedProvider,
} from "./providers.js";
import { sharedState } from "./shared-state.js";
import { TERRAGRUNT_RULES } from "./terragrunt.js";
import { VALUE_RULES } from "./values/findings.js";
import {
  constraintConflict,
  coreVersionConflict,
  invalidBackendType,
  requiredVersionTooLow,
  unsupportedFeature,
} from "./versions.js";

/** The rules that `check` runs. docs/rules.md describes each. */
export const BUILT_IN_RULES: readonly Rule[] = [
  constraintConflict,
  coreVersionConflict,
  unsupportedFeature,
  requiredVersionTooLow,
  providerSourceMismatch,
  undefinedProviderConfiguration,
  unknownModuleArgument,
  missingModuleArgument,
  invalidBackendType,
  lockInvalid,
  lockMissingProvider,
  lockVersionMismatch,
  lockUnusedProvider,
  lockOtherRegistry,
  undeclaredProvider,
  unconstrainedProvider,
  unusedProvider,
  unpinnedModule,
  legacyStateProvider,
  orphanedStateProvider,
  missingMovedBlock,
  ...BUILT_IN_PROVIDER_RULES,
  ...TERRAGRUNT_RULES,
  sharedState,
  missingRemoteOutput,
  ...NAME_RULES,
  ...VALUE_RULES,
];
