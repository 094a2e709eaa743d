import type { CodeTable } from "./entry.js";

export const CONFIG_CODES = {} as const satisfies CodeTable;
