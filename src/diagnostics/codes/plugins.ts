import type { CodeTable } from "./entry.js";

export const PLUGIN_CODES = {
  "provider-not-installed": ["warning", "Provider is not installed"],
  "provider-checksum-mismatch": ["error", "Provider package does not match the lock file"],
  "no-matching-provider-version": ["error", "No release of the provider fits"],
  "unsupported-plugin-protocol": ["error", "Provider's plugin protocol is not supported"],
  "invalid-signature": ["error", "Release has no valid signature"],
  "provider-failed": ["error", "Provider gave no schema"],
  "provider-notice": ["warning", "Registry warns about provider"],
  "lock-refused": ["error", "Lock file was not written"],
  "lock-other-registry": ["warning", "Lock file is from the other engine"],
  "lock-platform-dropped": ["warning", "Lock entry loses a platform"],
  "invalid-schemas-file": ["error", "Saved schemas cannot be used"],
  "schema-missing": ["warning", "Provider has no schema to check against"],
  "unknown-resource-type": ["error", "Provider has no such type"],
  "unknown-provider-argument": ["error", "Provider has no such argument"],
  "unknown-provider-block": ["error", "Provider has no such block"],
  "missing-provider-argument": ["error", "Provider needs this argument"],
  "read-only-argument": ["error", "Attribute cannot be set"],
  "wrong-block-count": ["error", "Wrong number of nested blocks"],
  "ignored-object-key": ["warning", "Provider never sees this key"],
  "deprecated-by-provider": ["warning", "Provider has deprecated this"],
} as const satisfies CodeTable;
