export { applyFix, formatFix } from "./apply.js";
export type { Fix } from "./declare-providers.js";
export { planFixes } from "./plan.js";
