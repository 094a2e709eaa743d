import type { CodeTable } from "./entry.js";

export const NAME_CODES = {} as const satisfies CodeTable;
