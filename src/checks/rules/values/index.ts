import type { Rule } from "../../rule.js";

export const VALUE_RULES: readonly Rule[] = [];
