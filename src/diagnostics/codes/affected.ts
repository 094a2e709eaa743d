import type { CodeTable } from "./entry.js";

export const AFFECTED_CODES = {} as const satisfies CodeTable;
