import type { CodeTable } from "./entry.js";

export const VALUE_CODES = {} as const satisfies CodeTable;
