import type { CodeTable } from "./entry.js";

export const EVALUATION_CODES = {} as const satisfies CodeTable;
