import type { CodeTable } from "./entry.js";

export const PROJECT_CODES = {} as const satisfies CodeTable;
