import type { CodeTable } from "./entry.js";

export const WORKSPACE_CODES = {} as const satisfies CodeTable;
