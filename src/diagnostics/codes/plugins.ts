import type { CodeTable } from "./entry.js";

export const PLUGIN_CODES = {} as const satisfies CodeTable;
