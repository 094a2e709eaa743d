import { AFFECTED_CODES } from "./affected.js";
import { CHECK_CODES } from "./checks.js";
import { CONFIG_CODES } from "./config.js";
import { EDIT_CODES } from "./edits.js";
import { EVALUATION_CODES } from "./evaluation.js";
import { INSTALL_CODES } from "./install.js";
import { LOAD_CODES } from "./load.js";
import { NAME_CODES } from "./names.js";
import { PLUGIN_CODES } from "./plugins.js";
import { PROJECT_CODES } from "./project.js";
import { SYNTAX_CODES } from "./syntax.js";
import { TERRAGRUNT_CODES } from "./terragrunt.js";
import { VALUE_CODES } from "./values.js";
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
  ...PROJECT_CODES,
  ...AFFECTED_CODES,
  ...TERRAGRUNT_CODES,
  ...EDIT_CODES,
  ...NAME_CODES,
  ...VALUE_CODES,
} as const;

/** The stable name of a kind of diagnostic. */
export type Code = keyof typeof CODES;
