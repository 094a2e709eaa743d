import type { CodeTable } from "./entry.js";

export const CHECK_CODES = {
  // Versions and wiring
  "constraint-conflict": ["error", "No provider version meets all constraints"],
  "core-version-conflict": ["error", "No engine version meets all constraints"],
  "required-version-too-low": ["warning", "required_version admits a release that cannot run the module"],
  "provider-source-mismatch": ["error", "Module falls back to another provider of the same name"],
  "undefined-provider-configuration": ["error", "Provider configuration is not defined"],
  "unknown-module-output": ["error", "Module has no such output"],
  // The lock file
  "lock-invalid": ["error", "Lock file is malformed"],
  "lock-missing-provider": ["error", "Provider is not in the lock file"],
  "lock-version-mismatch": ["error", "Locked version is ruled out"],
  "lock-unused-provider": ["warning", "Locked provider is not needed"],
  // Style
  "undeclared-provider": ["warning", "Provider is not declared"],
  "unconstrained-provider": ["warning", "Provider has no version constraint"],
  "unused-provider": ["warning", "Provider is declared but not used"],
  "unpinned-module": ["warning", "Module has no version"],
  // Changes
  "missing-moved-block": ["warning", "Renamed resource would be destroyed"],
  // The check itself
  "unknown-rule": ["warning", "Project file names no known rule"],
  "rule-failed": ["error", "Rule could not run"],
  "no-baseline": ["error", "Earlier commit cannot be read"],
  // State
  "invalid-state": ["error", "State cannot be read"],
  "encrypted-state": ["warning", "State is encrypted"],
  "legacy-state-provider": ["warning", "State names a provider with no namespace"],
  "orphaned-state-provider": ["warning", "State names a provider configuration that is gone"],
} as const satisfies CodeTable;
