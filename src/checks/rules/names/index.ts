import type { Rule } from "../../rule.js";

export const NAME_RULES: readonly Rule[] = [];
