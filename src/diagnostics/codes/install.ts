import type { CodeTable } from "./entry.js";

export const INSTALL_CODES = {} as const satisfies CodeTable;
