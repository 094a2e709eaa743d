import type { CodeTable } from "./entry.js";

export const CHECK_CODES = {} as const satisfies CodeTable;
