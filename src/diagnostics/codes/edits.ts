import type { CodeTable } from "./entry.js";

export const EDIT_CODES = {} as const satisfies CodeTable;
