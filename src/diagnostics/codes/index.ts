import { CHECK_CODES } from "./checks.js";
import { CONFIG_CODES } from "./config.js";
import { EVALUATION_CODES } from "./evaluation.js";
import { INSTALL_CODES } from "./install.js";
import { LOAD_CODES } from "./load.js";
import { PLUGIN_CODES } from "./plugins.js";
import { SYNTAX_CODES } from "./syntax.js";
import { WORKSPACE_CODES } from "./workspace.js";

export type { Severity } from "./entry.js";

/** Every diagnostic code, with its severity and summary. */
export const CODES = {
  ...SYNTAX_CODES,
  ...EVALUATION_CODES,
  ...CONFIG_CODES,
  ...LOAD_CODES,
  ...WORKSPACE_CODES,
  ...INSTALL_CODES,
  ...PLUGIN_CODES,
  ...CHECK_CODES,
} as const;

/** The stable name of a kind of diagnostic. */
export type Code = keyof typeof CODES;
