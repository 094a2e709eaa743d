import type { CodeTable } from "./entry.js";

export const TERRAGRUNT_CODES = {} as const satisfies CodeTable;
