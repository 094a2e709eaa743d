import type { CodeTable } from "./entry.js";

export const LOAD_CODES = {} as const satisfies CodeTable;
