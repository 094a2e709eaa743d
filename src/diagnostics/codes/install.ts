import type { CodeTable } from "./entry.js";

export const INSTALL_CODES = {
  "invalid-cli-config": ["warning", "CLI configuration is ignored"],
  "credentials-helper-failed": ["warning", "Credentials helper gave no token"],
  "discovery-failed": ["error", "Host cannot be used as a registry"],
  "download-failed": ["error", "Download failed"],
  "not-in-registry": ["error", "Registry has no such entry"],
  "no-matching-module-version": ["error", "No release of the module fits"],
  "not-in-cache": ["error", "Not available offline"],
  "unsupported-source": ["error", "Source needs the engine"],
  "checksum-mismatch": ["error", "Download has the wrong checksum"],
  "invalid-package": ["error", "Package cannot be used"],
  "unsafe-package": ["error", "Path leads out of its package"],
  "package-link-dropped": ["warning", "Link is left out of its package"],
  "package-too-large": ["error", "Package is too large"],
  "install-failed": ["error", "Files cannot be written"],
  "module-not-upgraded": ["warning", "Module is not upgraded"],
  "module-folder-taken": ["warning", "Module's folder holds something else"],
} as const satisfies CodeTable;
