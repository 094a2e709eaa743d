import type { Rule } from "../rule.js";
import { BUILT_IN_PROVIDER_RULES } from "../schemas/check-schemas.js";
import { constraintConflict } from "./constraint-conflict.js";
import { coreVersionConflict } from "./core-version-conflict.js";
import { invalidBackendType } from "./invalid-backend-type.js";
import { legacyStateProvider } from "./legacy-state-provider.js";
import { lockInvalid } from "./lock-invalid.js";
import { lockMissingProvider } from "./lock-missing-provider.js";
import { lockOtherRegistry } from "./lock-other-registry.js";
import { lockUnusedProvider } from "./lock-unused-provider.js";
import { lockVersionMismatch } from "./lock-version-mismatch.js";
import { missingModuleArgument } from "./missing-module-argument.js";
import { missingMovedBlock } from "./missing-moved-block.js";
import { missingRemoteOutput } from "./missing-remote-output.js";
import { NAME_RULES } from "./names/index.js";
import { orphanedStateProvider } from "./orphaned-state-provider.js";
import { providerSourceMismatch } from "./provider-source-mismatch.js";
import { requiredVersionTooLow } from "./required-version-too-low.js";
import { sharedState } from "./shared-state.js";
import { TERRAGRUNT_RULES } from "./terragrunt.js";
import { unconstrainedProvider } from "./unconstrained-provider.js";
import { undeclaredProvider } from "./undeclared-provider.js";
import { undefinedProviderConfiguration } from "./undefined-provider-configuration.js";
import { unknownModuleArgument } from "./unknown-module-argument.js";
import { unpinnedModule } from "./unpinned-module.js";
import { unsupportedFeature } from "./unsupported-feature.js";
import { unusedProvider } from "./unused-provider.js";
import { VALUE_RULES } from "./values/index.js";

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
