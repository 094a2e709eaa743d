import type { CodeTable } from "./entry.js";

export const EDIT_CODES = {
  "write-failed": ["error", "Edits could not be written"],
  "root-may-follow": ["warning", "Root that was not upgraded may follow"],
  "release-not-confirmed": ["warning", "Releases of the provider cannot be listed"],
  "ambiguous-provider-name": ["warning", "Name stands for several providers"],
} as const satisfies CodeTable;
